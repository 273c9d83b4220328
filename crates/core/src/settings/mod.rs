//! Everything that a user can set, with its default.

pub mod risk;
