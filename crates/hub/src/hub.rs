//! The hub's state, and the path from the board's outputs to everyone else.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use beckon_core::board::{Board, Input, Output};
use beckon_core::event::Event;
use beckon_core::ids::{ClientId, DecisionId, SessionId};
use beckon_core::request::{AgentEvent, CallNews};
use beckon_core::session::SessionFacts;
use beckon_protocol::log;
use beckon_protocol::messages::{FromHub, Response, ToHub};
use beckon_protocol::paths::Paths;
use beckon_protocol::settings;
use beckon_protocol::version::Build;
use beckon_protocol::watcher::Watcher;
use tokio::sync::mpsc;

use crate::clients::Clients;
use crate::clock::Clock;
use crate::companions::{Companion, Companions};
use crate::connection::Link;
use crate::deaths::Deaths;
use crate::editors::Editors;
use crate::errands::Errands;
use crate::guard::Guard;
use crate::ledger::Ledger;
use crate::rating::{self, Requests};
use crate::saved::{self, SettingsFile};

pub type Inbox = mpsc::UnboundedSender<Message>;

pub enum Message {
    Connected(ClientId, Link),
    Line(ClientId, Vec<u8>),
    Closed(ClientId),
    /// The end of a call that ran on another thread.
    Responded {
        client: ClientId,
        id: u64,
        result: Result<Response, String>,
    },
    /// This agent's watcher has news from another thread.
    Wake(&'static str),
    CompanionExited {
        pid: u32,
        crashed: bool,
    },
}

pub enum Ending {
    Stopped,
    /// `unread` is the newer binary's own message, which its hub should get.
    Replaced {
        by: Build,
        unread: Vec<u8>,
    },
}

pub struct Hub {
    pub paths: Paths,
    pub build: Build,
    pub clock: Clock,
    pub board: Board,
    pub clients: Clients,
    pub watchers: Vec<Box<dyn Watcher>>,
    pub companions: Companions,
    pub editors: Editors,
    pub errands: Errands,
    pub ledger: Ledger,
    pub guard: Guard,
    pub requests: Requests,
    /// The hook or driver that waits for each answer.
    pub waiters: HashMap<DecisionId, ClientId>,
    pub drivers: HashMap<SessionId, ClientId>,
    pub inbox: Inbox,
    settings_file: SettingsFile,
    deaths: Deaths,
}

impl Hub {
    pub fn new(
        paths: Paths,
        build: Build,
        watchers: Vec<Box<dyn Watcher>>,
        companions: Vec<Companion>,
        inbox: Inbox,
    ) -> Hub {
        let mut hub = Hub {
            companions: Companions::new(companions, paths.clone(), build.path.clone(), inbox.clone()),
            settings_file: SettingsFile::new(paths.settings_file()),
            paths,
            build,
            clock: Clock::start(),
            board: Board::default(),
            clients: Clients::default(),
            watchers,
            editors: Editors::default(),
            errands: Errands::default(),
            ledger: Ledger::default(),
            guard: Guard::default(),
            requests: Requests::default(),
            waiters: HashMap::new(),
            drivers: HashMap::new(),
            inbox,
            deaths: Deaths::default(),
        };
        hub.log(format!("started, version {}, pid {}", hub.build.version, std::process::id()));
        hub.reload_settings();
        hub.apply(Input::Mute(saved::load_mute(&hub.paths)));
        for watcher in &mut hub.watchers {
            let (inbox, agent) = (hub.inbox.clone(), watcher.agent());
            watcher.start(Arc::new(move || drop(inbox.send(Message::Wake(agent)))));
        }
        hub
    }

    pub fn handle(&mut self, message: Message) -> Option<Ending> {
        match message {
            Message::Connected(client, link) => self.clients.add(client, link),
            Message::Line(client, line) => return self.on_line(client, line),
            Message::Closed(client) => self.on_closed(client),
            Message::Responded { client, id, result } => {
                self.clients.send(client, &FromHub::Response { id, result })
            }
            Message::Wake(agent) => self.with_watcher(agent, |watcher, findings| watcher.poll(findings)),
            Message::CompanionExited { pid, crashed } => {
                // It may have left because of a hand edit, and would leave again each time that it was started.
                self.reload_settings();
                let is_needed = self.board.has_decisions();
                self.companions.on_exit(pid, crashed, is_needed, self.board.settings());
            }
        }
        None
    }

    pub fn next_deadline(&self) -> Option<Instant> {
        let polls = self.watchers.iter().filter_map(|watcher| watcher.next_poll());
        let deadline = polls.chain(self.board.next_deadline()).chain(self.deaths.next_look).min()?;
        Some(self.clock.instant(deadline))
    }

    pub fn tick(&mut self) {
        let now = self.clock.elapsed();
        self.poll_watchers(now);
        if self.deaths.next_look.is_some_and(|due| due <= now) {
            self.sweep();
        }
        self.apply(Input::Tick);
    }

    pub async fn say_farewell(&mut self, ending: &Ending) {
        match ending {
            Ending::Stopped => {
                self.log("stopped by the user");
                self.clients.send_to_all(&FromHub::Stopped);
            }
            Ending::Replaced { by, .. } => {
                self.log(format!("replaced by {}, version {}", by.path.display(), by.version))
            }
        }
        self.clients.flush().await;
    }

    pub fn add_session(&mut self, facts: SessionFacts) {
        self.guard.add_agent(facts.place.process);
        self.find_owner(&facts);
        self.apply(Input::Session(facts));
    }

    pub fn on_agent_event(&mut self, session: SessionId, event: AgentEvent) {
        if !matches!(event, AgentEvent::Working | AgentEvent::Stored | AgentEvent::Call(_)) {
            self.reload_settings();
        }
        let ratings = match (&event, self.board.session(&session)) {
            (AgentEvent::Asked(request), Some(known)) => {
                self.requests.rate(request, known, &self.paths, self.board.settings())
            }
            (AgentEvent::Call(CallNews::Began { action, cwd, .. }), Some(known)) => {
                rating::of_call(action, cwd, known, &self.paths, self.board.settings())
            }
            _ => Default::default(),
        };
        let asked = if let AgentEvent::Asked(request) = &event { Some(request.id.clone()) } else { None };
        self.apply(Input::Agent { session, event, ratings });
        if let Some(refused) = asked.filter(|id| !self.board.is_waiting(id)) {
            self.requests.forget(&refused);
        }
    }

    pub fn apply(&mut self, input: Input) {
        let mut outputs = Vec::new();
        self.board.apply(input, self.clock.now(), &mut outputs);
        self.dispatch(outputs);
    }

    pub fn dispatch(&mut self, outputs: Vec<Output>) {
        let now = self.clock.elapsed();
        for output in outputs {
            for watcher in &mut self.watchers {
                watcher.on_output(&output, now);
            }
            match output {
                Output::Event(event) => self.publish(event, now),
                Output::Deliver { decision, reply } => {
                    self.end_wait(&decision.clone(), &FromHub::Deliver { decision, reply });
                }
                Output::Release { decision } => self.release(decision),
                Output::Record(record) => self.keep_turn(record),
                Output::Note(note) => self.log(note),
            }
        }
    }

    pub fn release(&mut self, decision: DecisionId) {
        self.end_wait(&decision.clone(), &FromHub::Release { decision });
    }

    /// Ends the sessions whose agent has died.
    pub fn sweep(&mut self) {
        // A driver reports on its own agent, and may start another.
        let watched = self.board.sessions().filter(|session| !self.drivers.contains_key(&session.facts.id));
        for session in self.deaths.look(watched, self.clock.elapsed()) {
            self.on_agent_event(session, AgentEvent::Died);
        }
    }

    pub fn reload_settings(&mut self) {
        if !self.settings_file.has_changed() {
            return;
        }
        if let Err(error) = settings::keep_as_last_good(&self.paths) {
            self.log(format!("settings: {error}"));
        }
        self.apply(Input::Settings(Box::new(settings::in_force(&self.paths))));
    }

    pub fn log(&self, message: impl std::fmt::Display) {
        log::write(&self.paths, "hub", message);
    }

    fn on_line(&mut self, client: ClientId, line: Vec<u8>) -> Option<Ending> {
        match serde_json::from_slice(&line) {
            Ok(ToHub::Hello(hello)) if hello.build.replaces(&self.build) => {
                return Some(Ending::Replaced { by: hello.build, unread: Vec::new() });
            }
            Ok(ToHub::Hook { hello, report }) if hello.build.replaces(&self.build) => {
                // A hook that waits finds the new hub by itself; one that has exited cannot.
                let unread = if report.waits_for.is_some() { Vec::new() } else { line };
                return Some(Ending::Replaced { by: hello.build, unread });
            }
            Ok(ToHub::Hello(hello)) => {
                self.clients.get(client)?.desktop = hello.desktop;
                self.clients.send(client, &FromHub::Welcome);
            }
            Ok(ToHub::Hook { hello, report }) => {
                drop(line);
                self.companions.learn_desktop(hello.desktop);
                self.on_hook(client, &report);
            }
            Ok(ToHub::Call { id, call }) => return self.on_call(client, id, call),
            // The parser's message could quote a command.
            Err(_) => self.log("ignored a message that this version cannot read"),
        }
        None
    }

    fn on_closed(&mut self, id: ClientId) {
        let Some(client) = self.clients.remove(id) else { return };
        if let Some((agent, decision)) = &client.waits_for {
            self.on_hook_gone(id, agent, decision);
        }
        self.abandon_errands(id);
        self.on_window(id, None);
        for session in client.drives {
            if self.drivers.get(&session) == Some(&id) {
                self.on_agent_event(session, AgentEvent::Ended);
            }
        }
        if client.reports_presence {
            self.apply(Input::PresenceLost);
        }
        if client.lineage.is_some() {
            self.apply(Input::ClientLeft(id));
        }
    }

    fn publish(&mut self, event: Box<Event>, now: Duration) {
        match &*event {
            Event::Resolved(resolution) => self.requests.forget(&resolution.id),
            Event::SessionEnded { id } => {
                self.editors.forget_session(id);
                if let Some(driver) = self.drivers.remove(id).and_then(|driver| self.clients.get(driver)) {
                    driver.drives.remove(id);
                }
            }
            Event::Reveal { session } if session.facts.host.is_some() => {
                let link = self.drivers.get(&session.facts.id);
                link.into_iter().for_each(|link| self.clients.send(*link, &FromHub::Event(event.clone())));
            }
            Event::Session { session } if session.state.is_active() => self.deaths.keep_looking(now),
            _ => {}
        }
        self.companions.on_event(&event, self.board.settings());
        let only_to: Vec<ClientId> = match &*event {
            Event::Audio { .. } | Event::Notify { .. } | Event::Open { .. } => {
                self.companions.clients().collect()
            }
            Event::Whereabouts { session, .. } => self.drivers.get(session).copied().into_iter().collect(),
            Event::Dictated { to, .. } => vec![*to],
            _ => return self.clients.broadcast(&FromHub::Event(event)),
        };
        let message = FromHub::Event(event);
        for client in only_to {
            self.clients.send(client, &message);
        }
    }

    fn end_wait(&mut self, decision: &DecisionId, message: &FromHub) {
        if let Some(client) = self.waiters.remove(decision) {
            self.clients.send(client, message);
        }
    }
}
