//! Asking other programs without letting one that hangs hold up an alert.

use std::io;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

pub const PATIENCE: Duration = Duration::from_secs(2);

/// None if `work` is not done in time.
pub fn within<T: Send + 'static>(limit: Duration, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (done, result) = mpsc::channel();
    std::thread::spawn(move || done.send(work()).is_ok());
    result.recv_timeout(limit).ok()
}

/// What a program prints, if it starts and ends in time.
pub fn output_of(command: &mut Command) -> Option<String> {
    output_within(PATIENCE, command)
}

pub fn output_within(limit: Duration, command: &mut Command) -> Option<String> {
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let stdout = child.stdout.take()?;
    let output = within(limit, move || io::read_to_string(stdout).ok()).flatten();
    let _ = child.kill();
    let _ = child.wait();
    output
}

/// Starts a program that may run for as long as it likes.
pub fn launch(command: &mut Command) -> io::Result<()> {
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}
