//! When a locked phone is told: at once if the user is away, else once something has gone unanswered for a while.
//!
//! This is kept apart from the alert on screen, since "finished" closes there after seconds whether or not it was seen.

use std::collections::HashMap;
use std::time::Duration;

use super::user::User;
use crate::alert::Alert;
use crate::board::Turn;
use crate::event::{Event, Push};
use crate::ids::{AlertId, SessionId};
use crate::settings::Settings;
use crate::time::Deadlines;

/// Input this recent means that somebody was there to see a notice.
const AT_THE_DESK: Duration = Duration::from_secs(15);

#[derive(Debug, Default)]
pub(super) struct Pushes {
    /// Until each is sent. A session has at most one notice.
    due: HashMap<AlertId, Alert>,
    notices: HashMap<SessionId, AlertId>,
    /// Decisions that have been pushed, to be withdrawn when they end.
    sent: Vec<AlertId>,
    deadlines: Deadlines<AlertId>,
}

impl Pushes {
    pub fn raise(&mut self, alert: &Alert, settings: &Settings, turn: &Turn) {
        // A risky notice is pushed whatever the session does next.
        if alert.decision.is_none() && alert.tier.is_none() {
            self.notices.insert(alert.session.clone(), alert.id.clone());
        }
        self.deadlines.set(&alert.id, Some(turn.now.elapsed + settings.phone.push_seconds.duration()));
        self.due.insert(alert.id.clone(), alert.clone());
    }

    /// A focused window alone is no sign that anybody is there.
    pub fn observe(&mut self, user: &User, settings: &Settings, turn: &mut Turn) {
        if user.is_away(settings, turn.now) {
            self.due.keys().cloned().collect::<Vec<_>>().iter().for_each(|id| self.send(id, turn));
        } else if user.idle(turn.now).is_some_and(|idle| idle < AT_THE_DESK) {
            self.notices.values().cloned().collect::<Vec<_>>().iter().for_each(|id| drop(self.take(id)));
        }
    }

    pub fn tick(&mut self, turn: &mut Turn) {
        self.deadlines.take_due(turn.now.elapsed).iter().for_each(|id| self.send(id, turn));
    }

    pub fn next_deadline(&self) -> Option<Duration> {
        self.deadlines.next()
    }

    pub fn end_decision(&mut self, id: &AlertId, turn: &mut Turn) {
        self.take(id);
        if let Some(index) = self.sent.iter().position(|sent| sent == id) {
            turn.emit(Event::PushEnded { id: self.sent.swap_remove(index) });
        }
    }

    pub fn end_notice(&mut self, session: &SessionId) {
        self.notices.get(session).cloned().and_then(|id| self.take(&id));
    }

    fn send(&mut self, id: &AlertId, turn: &mut Turn) {
        let Some(Alert { id, decision, tier, words, .. }) = self.take(id) else { return };
        self.sent.extend(decision.as_ref().map(|_| id.clone()));
        turn.note(format!("{id}: pushed to the phone"));
        turn.emit(Event::Push(Push {
            id,
            is_decision: decision.is_some(),
            title: words.kind_and_tier(),
            project: words.project,
            tier,
        }));
    }

    pub fn take(&mut self, id: &AlertId) -> Option<Alert> {
        self.deadlines.set(id, None);
        let alert = self.due.remove(id)?;
        if self.notices.get(&alert.session) == Some(id) {
            self.notices.remove(&alert.session);
        }
        Some(alert)
    }
}
