//! Which window and pane a session is in.

mod editor;
mod matching;
mod reveal;
mod tmux;

use std::collections::HashMap;

use beckon_core::presence::Focus;
use beckon_core::session::SessionFacts;
use beckon_protocol::process::{self, ProcessInfo};

pub use self::editor::Editor;
pub use self::reveal::reveal;
use crate::platform;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WindowId(pub u64);

/// Another program's window.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Window {
    pub id: WindowId,
    pub pid: Option<u32>,
    /// The system's name for its program.
    pub program: String,
    pub title: String,
}

/// A session's ancestry, read while its agent lives so that the way back outlasts it.
#[derive(Debug, Clone)]
pub struct Trail {
    pub facts: SessionFacts,
    /// The agent first. Empty where there is no usable process.
    lineage: Vec<ProcessInfo>,
}

/// The desktop at one moment, for judging any number of sessions.
pub struct Survey {
    windows: Vec<Window>,
    active: Option<WindowId>,
    tmux_servers: HashMap<String, Option<tmux::Server>>,
}

impl Trail {
    pub fn of(facts: &SessionFacts) -> Trail {
        let agent = facts.place.process.filter(|agent| process::is_alive(*agent));
        Trail {
            facts: facts.clone(),
            lineage: agent.into_iter().flat_map(|agent| process::lineage(agent.pid)).collect(),
        }
    }

    /// An editor or terminal started from a pane inherits its variables, but is not in it.
    fn pane(&self, windows: &[Window]) -> Option<tmux::Pane> {
        let pane = tmux::Pane::named_by(&self.facts.place.variables)?;
        let server_at = self.lineage.iter().position(|ancestor| ancestor.process.pid == pane.server_pid)?;
        matching::owned_by(&self.lineage[..server_at], windows).is_empty().then_some(pane)
    }
}

impl Survey {
    pub fn new(windows: Vec<Window>, active: Option<WindowId>) -> Survey {
        Survey { windows, active, tmux_servers: HashMap::new() }
    }

    /// `Here` holds back an alert, so any doubt gives `Unknown`.
    pub fn focus(&mut self, trail: &Trail) -> Focus {
        let Some(pane) = trail.pane(&self.windows) else {
            return self.focus_of(&trail.lineage, &trail.facts);
        };
        let server = self.tmux_servers.entry(pane.socket.clone()).or_insert_with(|| pane.ask_server());
        // With nobody attached, the pane may be read in ways that we cannot see.
        let Some(viewers) =
            server.as_ref().filter(|server| server.has_clients()).map(|server| server.clients_showing(&pane))
        else {
            return Focus::Unknown;
        };
        let through =
            |client: &u32| self.focus_of(&process::lineage(*client).collect::<Vec<_>>(), &trail.facts);
        let found: Vec<Focus> = viewers.iter().map(through).collect();
        [Focus::Here, Focus::Unknown]
            .into_iter()
            .find(|focus| found.contains(focus))
            .unwrap_or(Focus::Elsewhere)
    }

    fn focus_of(&self, lineage: &[ProcessInfo], facts: &SessionFacts) -> Focus {
        let owned = matching::owned_by(lineage, &self.windows);
        let likely = matching::narrow(&owned, facts);
        match likely[..] {
            [] => Focus::Unknown,
            _ if likely.iter().all(|window| Some(window.id) != self.active) => Focus::Elsewhere,
            [window] if matching::names_session(window, facts) => Focus::Here,
            [window] if !platform::has_tabs(window, owned.len()) => Focus::Here,
            _ => Focus::Unknown,
        }
    }
}
