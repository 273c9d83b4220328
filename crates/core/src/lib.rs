//! Beckon's types and rules. Nothing here does I/O or reads a clock.

pub mod action;
pub mod alert;
pub mod answer;
mod attention;
pub mod board;
pub mod check;
pub mod decision;
pub mod event;
pub mod html;
pub mod ids;
pub mod keys;
pub mod mirror;
pub mod presence;
pub mod request;
pub mod session;
pub mod settings;
pub mod speech;
pub mod summary;
pub mod text;
pub mod tier;
pub mod time;
pub mod view;
pub mod wording;
