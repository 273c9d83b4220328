//! Each system's speaker, microphone, voice and screen readers, behind the same names.

#[cfg(not(target_os = "linux"))]
mod devices;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(unix)]
mod talker;
#[cfg(windows)]
mod windows;

#[cfg(not(target_os = "linux"))]
pub use self::devices::*;
#[cfg(target_os = "linux")]
pub use self::linux::*;
#[cfg(target_os = "macos")]
pub use self::macos::*;
#[cfg(windows)]
pub use self::windows::*;

/// How often a wait looks at its stop flag.
const GLANCE: std::time::Duration = std::time::Duration::from_millis(10);
