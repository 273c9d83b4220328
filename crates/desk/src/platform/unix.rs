//! Terminals on Linux and macOS.

use std::fs::OpenOptions;
use std::io::{self, IsTerminal, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_millis(250);
const RETRY: Duration = Duration::from_millis(5);

/// A terminal is busy while the agent draws its dialog, but may also be paused for good.
pub fn write_to_terminal(terminal: &Path, text: &str) -> io::Result<()> {
    let mut file =
        OpenOptions::new().write(true).custom_flags(libc::O_NOCTTY | libc::O_NONBLOCK).open(terminal)?;
    if !file.is_terminal() {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let (began, mut rest) = (Instant::now(), text.as_bytes());
    while !rest.is_empty() {
        match file.write(rest) {
            Err(busy) if busy.kind() == io::ErrorKind::WouldBlock && began.elapsed() < PATIENCE => {
                std::thread::sleep(RETRY)
            }
            written => rest = &rest[written?..],
        }
    }
    Ok(())
}
