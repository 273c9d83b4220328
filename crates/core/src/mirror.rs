//! A surface's copy of the board, kept current from events.

use std::collections::HashMap;

use crate::decision::Decision;
use crate::event::{Event, Snapshot};
use crate::ids::{DecisionId, SessionId};
use crate::session::Session;
use crate::wording;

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
    fn sessions_by_need(&self) -> Vec<&Session> {
        let mut sessions: Vec<&Session> = self.sessions.iter().collect();
        sessions.sort_by_key(|session| (session.state.rank(), session.since));
        sessions
    }

    /// By machine and project, each group where its neediest session would be.
    pub fn groups(&self) -> Vec<(String, Vec<&Session>)> {
        let (mut groups, mut places) = (Vec::new(), HashMap::new());
        for session in self.sessions_by_need() {
            let host = session.facts.host.as_deref();
            let index = *places.entry((host, &session.facts.folder)).or_insert_with(|| {
                groups.push((wording::place(&session.project, host), Vec::new()));
                groups.len() - 1
            });
            groups[index].1.push(session);
        }
        groups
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
