//! Never hold a request that the user cannot otherwise reach: when to let go of one that hides the agent's prompt.

use std::time::Duration;

use super::decisions::drop_choices;
use super::{Board, Output, Turn};
use crate::event::Event;
use crate::ids::{ClientId, DecisionId, SessionId};
use crate::presence::Focus;
use crate::request::Hold;

/// A surface must say so again within this time, since people walk away from open surfaces.
const ATTENDANCE_LASTS: Duration = Duration::from_secs(60);

impl Board {
    pub(super) fn review_hold(&mut self, id: &DecisionId, turn: &mut Turn) {
        self.tell_whereabouts(id, turn);
        let Some(waiting) = self.waiting.get(id).filter(|waiting| waiting.hold == Hold::Hiding) else {
            return;
        };
        let patience_ends = waiting.asked + self.settings.alerts.hold_seconds.duration();
        let deadline = waiting.attended.values().copied().fold(patience_ends, Duration::max);
        let overdue = turn.now.elapsed >= deadline;
        match self.attention.whereabouts(&waiting.decision.session, &self.settings, turn.now) {
            Focus::Here => self.let_go(id, "the user is at its window", turn),
            Focus::Unknown if overdue => self.let_go(id, "nobody is known to be dealing with it", turn),
            _ => self.hold_deadlines.set(id, (!overdue).then_some(deadline)),
        }
    }

    pub(super) fn review_holds_of(&mut self, session: &SessionId, turn: &mut Turn) {
        for decision in self.decisions_of(session) {
            self.review_hold(&decision, turn);
        }
    }

    pub(super) fn review_every_hold(&mut self, turn: &mut Turn) {
        for decision in self.waiting.keys().cloned().collect::<Vec<_>>() {
            self.review_hold(&decision, turn);
        }
    }

    pub(super) fn attend(&mut self, client: ClientId, id: &DecisionId, attending: bool, turn: &mut Turn) {
        let Some(waiting) = self.waiting.get_mut(id) else { return };
        if attending {
            waiting.attended.insert(client, turn.now.elapsed + ATTENDANCE_LASTS);
        } else {
            waiting.attended.remove(&client);
        }
        self.review_hold(id, turn);
    }

    pub(super) fn forget_client(&mut self, client: ClientId, turn: &mut Turn) {
        let attended = self.waiting.iter().filter(|(_, waiting)| waiting.attended.contains_key(&client));
        for decision in attended.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            self.attend(client, &decision, false, turn);
        }
    }

    pub(super) fn go_to(&mut self, session: &SessionId, turn: &mut Turn) {
        for decision in self.decisions_of(session) {
            if self.waiting[&decision].hold == Hold::Hiding {
                self.let_go(&decision, "the user asked to answer in the agent", turn);
            }
        }
        if let Some(session) = self.session(session) {
            turn.emit(Event::Reveal { session: session.clone() });
        }
    }

    pub(super) fn change_hold(&mut self, id: &DecisionId, hold: Hold, turn: &mut Turn) {
        // Once let go, nothing is left to carry an answer.
        let Some(waiting) = self.waiting.get_mut(id).filter(|waiting| waiting.hold != Hold::None) else {
            return;
        };
        if hold == Hold::None {
            return self.let_go(id, "the agent stopped waiting for Beckon", turn);
        }
        waiting.hold = hold;
        self.hold_deadlines.set(id, None);
        self.review_hold(id, turn);
    }

    fn let_go(&mut self, id: &DecisionId, reason: &str, turn: &mut Turn) {
        let Some(waiting) = self.waiting.get_mut(id) else { return };
        waiting.hold = Hold::None;
        drop_choices(&mut waiting.decision);
        self.hold_deadlines.set(id, None);
        turn.note(format!("{id}: let go, since {reason}"));
        turn.outputs.push(Output::Release { decision: id.clone() });
        turn.emit(Event::Changed { decision: waiting.decision.clone() });
    }
}
