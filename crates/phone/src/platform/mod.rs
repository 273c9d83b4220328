//! Keeping the machine from falling asleep from idleness. The screen may still lock, and the lid still works.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use self::unix::Wakefulness;
#[cfg(windows)]
pub use self::windows::Wakefulness;
