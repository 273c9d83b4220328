//! Everything that is heard: sounds, speech and the microphone.
//!
//! `conductor` decides what comes next, as plain values. `performer` does one such thing at a time, so nothing
//! talks over anything else, and the microphone is never open while we make a sound.

mod check;
mod clip;
mod companion;
mod conductor;
mod earcons;
mod performer;
mod platform;
pub mod recognition;

pub use self::check::check;
pub use self::companion::{is_needed_for, run};
pub use self::performer::try_microphone;
pub use self::platform::has_screen_reader;
