//! A surface's copy of the board, kept current from events.

use crate::decision::Decision;
use crate::event::{Event, Snapshot};
use crate::ids::{DecisionId, SessionId};
use crate::session::Session;

impl Snapshot {
    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Snapshot(snapshot) => self.clone_from(snapshot),
            Event::Session { session } => upsert(&mut self.sessions, session, |known| &known.facts.id),
            Event::SessionEnded { id } => self.sessions.retain(|known| known.facts.id != *id),
            Event::Asked { decision } | Event::Changed { decision } => {
                upsert(&mut self.decisions, decision, |known| &known.id);
            }
            Event::Resolved(resolution) => self.decisions.retain(|known| known.id != resolution.id),
            Event::Alert { alert } => upsert(&mut self.alerts, alert, |known| &known.id),
            Event::AlertEnded { id } => self.alerts.retain(|known| known.id != *id),
            Event::Muted { muted } => self.muted = *muted,
            Event::Keyboard { keyboard } => self.keyboard.clone_from(keyboard),
            Event::Listening { listening } => self.listening.clone_from(listening),
            _ => {}
        }
    }

    pub fn session(&self, id: &SessionId) -> Option<&Session> {
        self.sessions.iter().find(|session| session.facts.id == *id)
    }

    /// Whoever needs the user first, and among equals whoever has waited longest.
    pub fn sessions_by_need(&self) -> Vec<&Session> {
        let mut sessions: Vec<&Session> = self.sessions.iter().collect();
        sessions.sort_by_key(|session| (session.state.rank(), session.since));
        sessions
    }

    pub fn decision(&self, id: &DecisionId) -> Option<&Decision> {
        self.decisions.iter().find(|decision| decision.id == *id)
    }
}

fn upsert<T: Clone, K: PartialEq>(items: &mut Vec<T>, item: &T, key: impl Fn(&T) -> &K) {
    match items.iter_mut().find(|known| key(known) == key(item)) {
        Some(known) => known.clone_from(item),
        None => items.push(item.clone()),
    }
}
