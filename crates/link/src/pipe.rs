//! The program that reaches another machine, and why it failed if it did.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use beckon_core::settings::links::Machine;
use beckon_core::text::{one_line, sentence};
use beckon_protocol::environment::Variables;
use beckon_protocol::messages::to_line;

use crate::wire::{self, Down, PROTOCOL, Up};

pub const HELLO_PATIENCE: Duration = Duration::from_secs(20);
pub const NO_HELLO: &str = "It did not answer in time.";
const COMPLAINT_BYTES: u64 = 1 << 14;
const COMMAND_NOT_FOUND: i32 = 127;

/// Nothing may prompt, since nobody would see it, and nothing of this machine's is forwarded.
#[rustfmt::skip]
const SSH: &[&str] = &[
    "ssh", "-T", "-a", "-x", "-o", "BatchMode=yes", "-o", "ClearAllForwardings=yes", "-o", "RemoteCommand=none",
    "-o", "ConnectTimeout=15", "-o", "ServerAliveInterval=15", "-o", "ServerAliveCountMax=2", "--",
];
/// A command that ssh runs gets a bare PATH.
const FIND_BECKON: &str = r#"sh -c 'PATH="$PATH:$HOME/.cargo/bin:$HOME/.local/bin:/opt/homebrew/bin:/usr/local/bin" exec beckon "$@"' sh"#;

pub enum Heard {
    Message(Up),
    /// The last, with the program's complaint.
    Closed(String),
}

/// The program ends when this is dropped.
pub struct Pipe {
    child: Child,
    lines: Sender<Vec<u8>>,
}

/// Through `command` if it has any words, else through ssh. `program` is the path of the `beckon` there.
pub fn machine(name: &str, command: &[String], program: Option<&str>) -> Machine {
    let names_beckon =
        command.last().is_some_and(|last| Path::new(last).file_stem().is_some_and(|stem| stem == "beckon"));
    let words: Vec<&str> = match command {
        [] => [SSH, &[name, program.unwrap_or(FIND_BECKON)]].concat(),
        _ => command
            .iter()
            .map(String::as_str)
            .chain(program.or((!names_beckon).then_some("beckon")))
            .collect(),
    };
    Machine {
        name: name.to_owned(),
        command: words.into_iter().chain(["companion", "bridge"]).map(Into::into).collect(),
    }
}

/// Connects once, and hangs up.
pub fn try_out(machine: &Machine) -> Result<(), String> {
    let (sender, heard) = mpsc::channel();
    let mut pipe = Pipe::open(machine, &Variables::new(), move |message| drop(sender.send(message)))?;
    loop {
        match heard.recv_timeout(HELLO_PATIENCE).map_err(|_| NO_HELLO)? {
            Heard::Message(Up::Hello { protocol, version }) => check_version(protocol, &version)?,
            Heard::Message(Up::Synced) => return Ok(()),
            Heard::Message(_) => {}
            Heard::Closed(complaint) => return Err(pipe.explain(&complaint)),
        }
    }
}

pub fn check_version(protocol: u32, version: &str) -> Result<(), String> {
    let (theirs, ours) = (one_line(version, 20), env!("CARGO_PKG_VERSION"));
    let mismatch = || {
        format!("It has Beckon {theirs}, which cannot link with {ours}. Install the same version on both.")
    };
    (protocol == PROTOCOL).then_some(()).ok_or_else(mismatch)
}

impl Pipe {
    pub fn open(
        machine: &Machine,
        variables: &Variables,
        hear: impl Fn(Heard) + Send + 'static,
    ) -> Result<Pipe, String> {
        let (program, arguments) = machine.command.split_first().ok_or("Its command is empty.")?;
        let mut command = Command::new(program);
        command
            .args(arguments)
            .envs(variables)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child =
            command.spawn().map_err(|error| format!("{program} could not be started: {error}."))?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut stdin, stdout), mut stderr) = pipes.expect("they are piped");
        let (lines, unwritten) = mpsc::channel::<Vec<u8>>();
        std::thread::spawn(move || unwritten.iter().try_for_each(|line| stdin.write_all(&line)));
        let (complain, complaint) = mpsc::channel();
        std::thread::spawn(move || {
            let _ =
                complain.send(io::read_to_string(stderr.by_ref().take(COMPLAINT_BYTES)).unwrap_or_default());
            io::copy(&mut stderr, &mut io::sink())
        });
        std::thread::spawn(move || {
            wire::messages(stdout).map(Heard::Message).for_each(&hear);
            hear(Heard::Closed(complaint.recv_timeout(Duration::from_millis(300)).unwrap_or_default()));
        });
        Ok(Pipe { child, lines })
    }

    pub fn send(&self, message: &Down) {
        to_line(message).into_iter().for_each(|line| drop(self.lines.send(line)));
    }

    /// Once it has closed.
    pub fn explain(&mut self, complaint: &str) -> String {
        let _ = self.child.kill();
        let last = sentence(&one_line(
            complaint.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default(),
            200,
        ));
        let code = self.child.wait().ok().and_then(|status| status.code());
        match () {
            () if code == Some(COMMAND_NOT_FOUND) || last.contains("beckon: not found") => {
                "Beckon is not installed there. Install it, or give its path with --program.".to_owned()
            }
            () if last.contains("Permission denied") || last.contains("Host key verification") => {
                format!("{last} Make plain ssh to it work without a prompt, with a key or an ssh-agent.")
            }
            () if last.is_empty() => "The connection closed.".to_owned(),
            () => last,
        }
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
