//! speech-dispatcher, the service that Orca uses too, over its line protocol (SSIP).

use std::env;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Once;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use beckon_core::settings::speech::SpeechSettings;
use beckon_protocol::children::{PATIENCE, output_of};

use crate::performer::Stop;
use crate::platform::GLANCE;

const ENDED: &str = "702 ";
const CANCELLED: &str = "703 ";
/// For each byte of text. A service that has hung never says that it has finished.
const SLOWEST_SPEECH: Duration = Duration::from_millis(250);

pub struct Dispatcher {
    socket: BufReader<UnixStream>,
    gives_up: Instant,
}

impl Dispatcher {
    pub fn connect() -> Result<Dispatcher> {
        static START: Once = Once::new();
        let named = env::var("SPEECHD_ADDRESS")
            .ok()
            .and_then(|address| address.strip_prefix("unix_socket:").map(PathBuf::from));
        let usual = || {
            env::var_os("XDG_RUNTIME_DIR")
                .map(|folder| PathBuf::from(folder).join("speech-dispatcher/speechd.sock"))
        };
        let path = named.or_else(usual).context("no address")?;
        // Every client starts it on demand, and it leaves when idle.
        let socket = UnixStream::connect(&path).or_else(|_| {
            START.call_once(|| {
                drop(output_of(
                    Command::new("speech-dispatcher").args(["--spawn", "--socket-path"]).arg(&path),
                ))
            });
            UnixStream::connect(&path)
        })?;
        socket.set_read_timeout(Some(2 * PATIENCE))?;
        let mut dispatcher = Dispatcher { socket: BufReader::new(socket), gives_up: Instant::now() };
        dispatcher.command("SET self CLIENT_NAME user:beckon:main")?;
        Ok(dispatcher)
    }

    /// `text` is one line.
    pub fn begin(&mut self, text: &str, settings: &SpeechSettings) -> Result<()> {
        // Its scale runs from -100 to 100, which its voices take as about half and three times their usual speed.
        let percent = i64::from(settings.rate.0) - 100;
        let rate = if percent < 0 { 2 * percent } else { percent / 2 };
        if rate != 0 {
            self.command(&format!("SET self RATE {}", rate.clamp(-100, 100)))?;
        }
        if let voice @ [_, ..] = &settings.voice.split_whitespace().collect::<Vec<_>>()[..] {
            self.command(&format!("SET self SYNTHESIS_VOICE {}", voice.join(" ")))?;
        }
        for command in [
            "SET self PRIORITY message",
            "SET self NOTIFICATION end on",
            "SET self NOTIFICATION cancel on",
            "SPEAK",
        ] {
            self.command(command)?;
        }
        self.gives_up = Instant::now() + 2 * PATIENCE + SLOWEST_SPEECH * text.len() as u32;
        // The space keeps a text of one dot from being the end mark.
        self.command(&format!(" {text}\r\n."))
    }

    pub fn finish(&mut self, stop: &Stop) -> Result<()> {
        self.socket.get_ref().set_read_timeout(Some(GLANCE))?;
        let (mut line, mut is_cancelled) = (String::new(), false);
        while !(line.starts_with(ENDED) || line.starts_with(CANCELLED)) {
            if line.ends_with('\n') {
                line.clear();
            }
            if stop.is_set() && !std::mem::replace(&mut is_cancelled, true) {
                self.socket.get_mut().write_all(b"CANCEL self\r\n")?;
                self.gives_up = Instant::now() + PATIENCE / 4;
            }
            match self.socket.read_line(&mut line) {
                Err(error) if error.kind() == ErrorKind::WouldBlock && Instant::now() < self.gives_up => {}
                Ok(1..) => {}
                _ if is_cancelled => break,
                _ => anyhow::bail!("speech-dispatcher stopped answering. Try `spd-say test`"),
            }
        }
        Ok(())
    }

    fn command(&mut self, command: &str) -> Result<()> {
        self.socket.get_mut().write_all(format!("{command}\r\n").as_bytes())?;
        loop {
            let mut line = String::new();
            ensure!(self.socket.read_line(&mut line)? > 0 && line.starts_with('2'), "refused");
            if line.as_bytes().get(3) == Some(&b' ') {
                return Ok(());
            }
        }
    }
}
