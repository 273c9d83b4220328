//! Beckon's types and rules. Nothing here does I/O or reads a clock.

pub mod action;
pub mod settings;
pub mod text;
pub mod tier;
