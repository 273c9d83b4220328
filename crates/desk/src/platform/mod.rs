//! Each system's windows, presence and notifications, behind the same names.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(unix)]
mod unix;

#[cfg(target_os = "linux")]
pub use self::linux::*;
#[cfg(unix)]
pub use self::unix::*;
