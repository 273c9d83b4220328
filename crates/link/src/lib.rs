//! Sessions on other machines. The `bridge` runs there and the `links` process here, with a pipe between them.
//!
//! Only what `wire` can say crosses it, and nothing that comes up it is trusted.

pub mod bridge;
mod companion;
mod link;
pub mod login;
mod pipe;
mod platform;
mod wire;

pub use self::companion::{is_needed_for, run};
pub use self::pipe::{machine, try_out};
