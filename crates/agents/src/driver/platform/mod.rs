//! Starting an agent so that it ends with us, however we end.
//!
//! `spawn` gives the child, a `Leash` whose closing ends it, and a `Sweeper` for what it leaves when it exits.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use self::unix::*;
#[cfg(windows)]
pub use self::windows::*;
