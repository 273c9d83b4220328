//! What an editor's window talks to, over its standard streams. It gets finished words, and so needs no rules.

pub mod messages;
mod status;

use std::collections::HashMap;
use std::io::{self, BufRead, Write};
use std::sync::mpsc;

use anyhow::Result;
use beckon_core::answer::{Answer, Via};
use beckon_core::event::{Event, Snapshot};
use beckon_core::ids::SessionId;
use beckon_core::view::BoardView;
use beckon_protocol::client::{self, Hub, Incoming};
use beckon_protocol::follower::{AfterStop, Follower};
use beckon_protocol::messages::{Call, EditorWindow, to_line};
use beckon_protocol::paths::Paths;
use serde_json::{Value, json};

use self::messages::{EditorCall, EditorEvent, EditorRequest, Evidence, Hooks};

enum Input {
    Hub(Incoming),
    Request(EditorRequest),
    Closed,
}

struct Bridge {
    hub: Follower,
    board: Snapshot,
    /// This window's sessions, each with its terminal.
    own: HashMap<SessionId, Option<u32>>,
    window: Option<EditorWindow>,
    hooks: fn(Option<&str>) -> Hooks,
    is_stale: bool,
}

/// `hooks` says where Beckon is set up, given the project's folder.
pub fn run(paths: &Paths, hooks: fn(Option<&str>) -> Hooks) -> Result<()> {
    let (sender, inputs) = mpsc::channel();
    let from_hub = sender.clone();
    let hub = Follower::start(paths, AfterStop::WaitForIt, move |incoming| {
        drop(from_hub.send(Input::Hub(incoming)))
    })?;
    std::thread::spawn(move || {
        let requests = io::stdin()
            .lock()
            .lines()
            .map_while(Result::ok)
            .filter_map(|line| serde_json::from_str(&line).ok());
        requests.map(Input::Request).chain([Input::Closed]).try_for_each(|input| sender.send(input).ok())
    });
    let mut bridge =
        Bridge { hub, board: Snapshot::default(), own: HashMap::new(), window: None, hooks, is_stale: false };
    for first in &inputs {
        // A burst of events makes one new board.
        for input in std::iter::once(first).chain(inputs.try_iter()) {
            match input {
                Input::Hub(Incoming::Event(event)) => bridge.on_event(*event)?,
                Input::Hub(Incoming::Closed { .. }) => bridge.send(&EditorEvent::Offline)?,
                Input::Hub(_) => {}
                Input::Request(EditorRequest { id, call }) => {
                    let result = bridge.respond(call).map_err(|error| error.to_string());
                    bridge.send(&EditorEvent::Response { id, result })?;
                }
                Input::Closed => return Ok(()),
            }
        }
        bridge.catch_up()?;
    }
    Ok(())
}

impl Bridge {
    fn on_event(&mut self, event: Event) -> Result<()> {
        let is_new_alert = matches!(&event, Event::Alert { alert } if self.board.alerts.iter().all(|known| known.id != alert.id));
        self.board.apply(&event);
        self.is_stale |= event.changes_view() || matches!(event, Event::Ownership { .. });
        match event {
            Event::Snapshot(_) => {
                self.own.clear();
                self.window.iter().for_each(|window| self.hub.send(Call::Window(window.clone())));
            }
            Event::Ownership { session, is_own: true, terminal } => self.own.extend([(session, terminal)]),
            Event::Ownership { session, .. } | Event::SessionEnded { id: session } => {
                self.own.remove(&session);
            }
            Event::Alert { alert }
                if is_new_alert && self.tells_of(&alert.session, alert.decision.is_some()) =>
            {
                let (is_urgent, line) = (alert.is_urgent(), alert.words.line());
                self.send(&EditorEvent::Alert {
                    session: alert.session,
                    decision: alert.decision,
                    line,
                    is_urgent,
                })?;
            }
            Event::Confirming { id, choice, words }
                if self.board.decision(&id).is_some_and(|asked| self.own.contains_key(&asked.session)) =>
            {
                self.send(&EditorEvent::Confirming { decision: id, choice, words })?;
            }
            Event::Reveal { session } if self.own.contains_key(&session.facts.id) => {
                self.send(&EditorEvent::Reveal {
                    terminal: self.own[&session.facts.id],
                    title: session.facts.title,
                })?;
            }
            _ => {}
        }
        Ok(())
    }

    /// A remote window has no desk to show a card, so whichever is in front speaks for the others.
    fn tells_of(&self, session: &SessionId, is_decision: bool) -> bool {
        let (is_own, window) = (self.own.contains_key(session), self.window.as_ref());
        match window.filter(|window| window.is_remote) {
            Some(window) => is_own || window.is_focused,
            None => is_own && is_decision,
        }
    }

    fn respond(&mut self, call: EditorCall) -> Result<Value, client::Error> {
        match call {
            EditorCall::Window { window } => self.hub.send(Call::Window(self.window.insert(window).clone())),
            EditorCall::Answer { decision, picks, step } => {
                return Ok(json!(self.hub.answer(Answer { decision, picks, step, via: Via::Editor })?));
            }
            EditorCall::Details { decision } => return Ok(json!(Evidence::of(self.hub.details(decision)?))),
            EditorCall::Attend { decision, attending } => self.hub.send(Call::Attend { decision, attending }),
            EditorCall::GoTo { session } => self.hub.send(Call::GoTo(session)),
            EditorCall::Hooks { folder } => return Ok(json!((self.hooks)(folder.as_deref()))),
        }
        Ok(Value::Null)
    }

    /// The window has the board that an event is about before it has the event.
    fn send(&mut self, event: &EditorEvent) -> Result<()> {
        self.catch_up()?;
        Ok(io::stdout().write_all(&to_line(event)?)?)
    }

    fn catch_up(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.is_stale) {
            return Ok(());
        }
        let mut board = BoardView::of(&self.board, |_| true);
        board.sessions.sort_by_key(|session| !self.own.contains_key(&session.id));
        let own: Vec<SessionId> = self.own.keys().cloned().collect();
        let status = status::of(&board, |session| self.own.contains_key(session));
        self.send(&EditorEvent::Board { board, own, status })
    }
}
