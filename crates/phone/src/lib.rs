//! The phone: one web page for every session, served by a child of the hub for as long as the phone is on.

mod address;
pub mod api;
mod certificate;
mod companion;
pub mod dictation;
mod door;
mod listener;
mod page;
mod pairing;
mod platform;
pub mod push;
mod shared;

pub use self::address::{Address, free_port, outside_address};
pub use self::companion::{is_needed_for, run};
