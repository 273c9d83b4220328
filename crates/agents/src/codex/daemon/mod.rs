//! The watcher: a second client of the daemon behind plain `codex`, with hooks for whatever that does not cover.

mod connection;
mod sessions;
mod window;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use beckon_core::board::Output;
use beckon_core::event::Event;
use beckon_core::ids::{DecisionId, SessionId};
use beckon_protocol::errand::ChatOrder;
use beckon_protocol::messages::HookReport;
use beckon_protocol::watcher::{Finding, Findings, Wake, Watcher};

use self::connection::{Connection, Heard};
use self::sessions::Sessions;
use super::hook::{Report, read_sign};
use super::{ID, NAME, daemon_socket};
use crate::plain;

/// After these tries, each twice as late as the last, only a hook makes us look again.
const FIRST_RETRY: Duration = Duration::from_millis(250);
const RETRIES: u32 = 8;

pub struct Watch {
    hooked: plain::Sessions,
    /// By socket. There is one for each `CODEX_HOME`.
    daemons: HashMap<PathBuf, Daemon>,
    wake: Option<Wake>,
}

#[derive(Default)]
struct Daemon {
    connection: Option<Connection>,
    sessions: Sessions,
    /// How many tries have failed since one last worked, if one ever has.
    failures: Option<u32>,
    next_try: Option<Duration>,
    /// Reports from its hooks while a try is under way, which matter only if that fails.
    held_back: Vec<plain::Report>,
}

impl Watch {
    pub fn new() -> Watch {
        Watch { hooked: plain::Sessions::new((ID, NAME), read_sign), daemons: HashMap::new(), wake: None }
    }

    fn join(&mut self, socket: PathBuf) -> &mut Daemon {
        let daemon = self.daemons.entry(socket.clone()).or_default();
        if daemon.connection.is_none() {
            daemon.sessions.home = socket.ancestors().nth(2).unwrap_or(&socket).to_owned();
            (daemon.connection, daemon.next_try) =
                (self.wake.clone().map(|wake| Connection::open(socket, wake)), None);
        }
        daemon
    }
}

impl Watcher for Watch {
    fn agent(&self) -> &'static str {
        ID
    }

    fn start(&mut self, wake: Wake) {
        self.wake = Some(wake);
        Some(daemon_socket()).filter(|socket| socket.exists()).map(|socket| self.join(socket));
    }

    fn on_order(&mut self, session: &SessionId, order: &ChatOrder) -> Result<(), String> {
        let daemon = self.daemons.values_mut().find(|daemon| daemon.sessions.has(session));
        let daemon = daemon.ok_or("That session takes no prompts.")?;
        let outcome = daemon.sessions.on_order(session, order);
        daemon.flush();
        outcome
    }

    fn on_hook(&mut self, hook: &HookReport, findings: &mut Findings) {
        let Some(Report { daemon, report }) = plain::read_report(hook, findings) else { return };
        let Some((socket, process)) = daemon else { return self.hooked.on_report(report, findings) };
        findings.push(Finding::Server(process));
        let daemon = self.join(socket);
        if report.happening == plain::Happening::Prompted {
            daemon.sessions.on_prompted(&report.session);
        }
        if !daemon.sessions.is_joined {
            daemon.held_back.push(report);
        }
    }

    fn on_hook_gone(&mut self, decision: &DecisionId, findings: &mut Findings) {
        self.hooked.on_hook_gone(decision, findings);
    }

    fn on_output(&mut self, output: &Output, now: Duration) {
        self.hooked.on_output(output, now);
        for daemon in self.daemons.values_mut() {
            match output {
                Output::Deliver { decision, reply } => daemon.sessions.answer(decision, reply),
                Output::Event(event) => {
                    let Event::SessionEnded { id } = &**event else { continue };
                    daemon.sessions.leave(id);
                }
                _ => {}
            }
            daemon.flush();
        }
    }

    fn next_poll(&self) -> Option<Duration> {
        self.daemons.values().filter_map(|daemon| daemon.next_try).chain(self.hooked.next_poll()).min()
    }

    fn poll(&mut self, findings: &mut Findings) {
        self.hooked.poll(findings);
        let due =
            self.daemons.iter().filter(|(_, daemon)| daemon.next_try.is_some_and(|due| due <= findings.now));
        for socket in due.map(|(socket, _)| socket.clone()).collect::<Vec<_>>() {
            self.join(socket);
        }
        for daemon in self.daemons.values_mut() {
            daemon.listen(findings).into_iter().for_each(|report| self.hooked.on_report(report, findings));
        }
    }
}

impl Daemon {
    /// Returns the reports that hooks alone must now stand for.
    fn listen(&mut self, findings: &mut Findings) -> Vec<plain::Report> {
        while let Some(heard) =
            self.connection.as_ref().and_then(|connection| connection.heard.try_recv().ok())
        {
            let is_usable = match heard {
                Heard::Opened => self.sessions.greet(findings),
                Heard::Message(message) => self.sessions.receive(message, findings),
                Heard::Closed => false,
            };
            self.flush();
            if self.sessions.is_joined {
                (self.failures, self.held_back) = (Some(0), Vec::new());
            }
            if !is_usable {
                self.lose(findings);
                return std::mem::take(&mut self.held_back);
            }
        }
        Vec::new()
    }

    fn lose(&mut self, findings: &mut Findings) {
        std::mem::take(&mut self.sessions).end_all(findings);
        let tries = self.failures.filter(|failures| *failures < RETRIES);
        self.next_try = tries.map(|failures| findings.now + FIRST_RETRY * (1 << failures));
        (self.connection, self.failures) = (None, tries.map(|failures| failures + 1));
    }

    fn flush(&mut self) {
        for message in self.sessions.unsent.drain(..) {
            self.connection.iter().for_each(|connection| connection.send(message.clone()));
        }
    }
}
