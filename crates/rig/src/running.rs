//! A child process whose output is collected as it comes.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use serde_json::Value;

use crate::wait::wait_showing;

/// Killed when dropped.
pub struct Running {
    child: Child,
    description: String,
    stdout: Collected,
    stderr: Collected,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outcome {
    /// None if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Running {
    /// Its stdin stays open until [`Running::close_stdin`] or [`Running::finish`].
    #[track_caller]
    pub fn start(command: &mut Command) -> Running {
        let description = format!("{:?} {:?}", command.get_program(), command.get_args().collect::<Vec<_>>());
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = spawned.unwrap_or_else(|error| panic!("Could not start {description}: {error}"));
        let stdout = Collected::from(child.stdout.take().unwrap());
        let stderr = Collected::from(child.stderr.take().unwrap());
        Running { child, description, stdout, stderr }
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// A program may exit without reading all of this.
    pub fn write(&mut self, input: impl AsRef<[u8]>) -> &mut Running {
        let _ = self.child.stdin.as_mut().expect("stdin is still open").write_all(input.as_ref());
        self
    }

    pub fn close_stdin(&mut self) -> &mut Running {
        self.child.stdin = None;
        self
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    /// All that it has printed so far.
    pub fn stdout(&self) -> String {
        self.stdout.text()
    }

    pub fn stderr(&self) -> String {
        self.stderr.text()
    }

    #[track_caller]
    pub fn wait_for_text(&self, text: &str) {
        wait_showing(&format!("{} to print {text:?}", self.description), || {
            if self.stdout().contains(text) { Ok(()) } else { Err(self.output_so_far()) }
        });
    }

    /// Waits for the exit, and for every process that inherited its output to close that. Stdin stays as it is.
    #[track_caller]
    pub fn wait(&mut self) -> Outcome {
        let status = wait_showing(&format!("{} to exit and close its output", self.description), || {
            let status = self.child.try_wait().unwrap();
            let is_closed = self.stdout.reader.is_finished() && self.stderr.reader.is_finished();
            status.filter(|_| is_closed).ok_or_else(|| self.output_so_far())
        });
        Outcome { code: status.code(), stdout: self.stdout(), stderr: self.stderr() }
    }

    #[track_caller]
    pub fn finish(&mut self) -> Outcome {
        self.close_stdin().wait()
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    fn output_so_far(&self) -> String {
        format!("stdout:\n{}\nstderr:\n{}", self.stdout(), self.stderr())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Outcome {
    /// The stdout of a success.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// The stderr of a failure.
    #[track_caller]
    pub fn failed(self) -> String {
        assert!(self.code.is_some_and(|code| code != 0), "It should have failed: {self:?}");
        self.stderr
    }

    #[track_caller]
    pub fn json(self) -> Value {
        let stdout = self.ok();
        serde_json::from_str(&stdout).unwrap_or_else(|error| panic!("{error} in {stdout:?}"))
    }

    /// As a hook that has no answer must be.
    #[track_caller]
    pub fn assert_silent(&self) {
        assert_eq!((self.code, &*self.stdout, &*self.stderr), (Some(0), "", ""));
    }
}

/// `name` is such as "TERM" or "STOP".
#[track_caller]
pub fn signal(pid: u32, name: &str) {
    Running::start(Command::new("sh").args(["-c", &format!("kill -s {name} {pid}")])).finish().ok();
}

struct Collected {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Collected {
    fn from(mut stream: impl Read + Send + 'static) -> Collected {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let shared = bytes.clone();
        let reader = std::thread::spawn(move || {
            let mut chunk = [0; 8192];
            while let Ok(length @ 1..) = stream.read(&mut chunk) {
                shared.lock().unwrap().extend_from_slice(&chunk[..length]);
            }
        });
        Collected { bytes, reader }
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes.lock().unwrap()).into_owned()
    }
}
