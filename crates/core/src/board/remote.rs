//! Sessions on another machine. Its own board counts and judges them; this one alerts and takes the answers.

use super::sessions::Telling;
use super::{Board, Turn};
use crate::event::Event;
use crate::ids::{DecisionId, SessionId};
use crate::presence::Focus;
use crate::request::Relayed;
use crate::session::SessionState;
use crate::text::one_line;

const TEXT_LIMIT: usize = 2000;

impl Board {
    pub(super) fn on_relayed(&mut self, id: &SessionId, relayed: Relayed, turn: &mut Turn) {
        let Some(entry) = self.sessions.get_mut(id).filter(|entry| entry.session.facts.host.is_some()) else {
            return;
        };
        match relayed {
            Relayed::State { state, for_ms, summary } => {
                entry.relayed = (one_line(&summary, TEXT_LIMIT), turn.now.unix_ms.saturating_sub(for_ms));
                // Its decisions come by themselves.
                let activity = if state == SessionState::NeedsYou { SessionState::Working } else { state };
                self.set_activity(id, activity, turn);
            }
            Relayed::Asked { request, ratings } => self.ask(id, &request, &ratings, turn),
            Relayed::Notice { kind, tier, heading, sentence } if !kind.is_decision() => {
                let (heading, sentence) = (Some(one_line(&heading, 80)), one_line(&sentence, TEXT_LIMIT));
                self.notify(id, Telling { tier, heading, ..Telling::of(kind, sentence) }, turn);
            }
            Relayed::Notice { .. } => {}
        }
    }

    /// The other board decides whether to go on holding a request, and needs to know where the user is.
    pub(super) fn tell_whereabouts(&self, id: &DecisionId, turn: &mut Turn) {
        let Some(waiting) = self.waiting.get(id) else { return };
        let session = &waiting.decision.session;
        if self.session(session).is_some_and(|session| session.facts.host.is_some()) {
            let focus = match waiting.attended.values().any(|until| *until > turn.now.elapsed) {
                true => Focus::Elsewhere,
                false => self.attention.whereabouts(session, &self.settings, turn.now),
            };
            turn.emit(Event::Whereabouts { session: session.clone(), focus });
        }
    }
}
