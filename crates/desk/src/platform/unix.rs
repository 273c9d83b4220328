//! Terminals on Linux and macOS.

use std::fs::OpenOptions;
use std::io::{self, IsTerminal, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

/// Never waits, since a terminal can be paused.
pub fn write_to_terminal(terminal: &Path, text: &str) -> io::Result<()> {
    let mut file =
        OpenOptions::new().write(true).custom_flags(libc::O_NOCTTY | libc::O_NONBLOCK).open(terminal)?;
    if file.is_terminal() { file.write_all(text.as_bytes()) } else { Err(io::ErrorKind::Unsupported.into()) }
}
