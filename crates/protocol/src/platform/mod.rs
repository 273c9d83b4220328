//! Sockets, private files and processes on each system.

#[cfg(not(target_os = "linux"))]
mod process_table;
#[cfg(target_os = "linux")]
mod procfs;
#[cfg(target_os = "linux")]
pub mod session_bus;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(not(target_os = "linux"))]
pub use self::process_table::*;
#[cfg(target_os = "linux")]
pub use self::procfs::*;
#[cfg(unix)]
pub use self::unix::*;
#[cfg(windows)]
pub use self::windows::*;
