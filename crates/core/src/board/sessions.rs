//! A session's life on the board, and the notices that it raises.

use std::collections::VecDeque;

use super::{Board, Entry, Turn};
use crate::alert::{Alert, AlertKind};
use crate::event::{Event, Notice};
use crate::ids::{AlertId, SessionId};
use crate::request::{AgentEvent, Withdrawal};
use crate::session::{Session, SessionFacts, SessionState};
use crate::text::{one_line, sentence};
use crate::tier::Tier;
use crate::wording::{self, Ratings, Words};

impl Board {
    pub(super) fn upsert_session(&mut self, facts: SessionFacts, turn: &mut Turn) {
        let session = idle_session(facts, turn);
        let id = session.facts.id.clone();
        match self.sessions.get_mut(&id) {
            Some(entry) if entry.session.facts == session.facts => return,
            Some(entry) => {
                entry.session = Session { state: entry.session.state, since: entry.session.since, ..session }
            }
            None => {
                let (arrival, activity) = (self.next_arrival(), session.state);
                let entry = Entry {
                    arrival,
                    session,
                    activity,
                    decisions: Vec::new(),
                    past: VecDeque::new(),
                    last_reply: String::new(),
                };
                self.sessions.insert(id.clone(), entry);
            }
        }
        turn.emit(Event::Session { session: self.sessions[&id].session.clone() });
    }

    pub(super) fn on_agent_event(
        &mut self,
        id: &SessionId,
        event: AgentEvent,
        ratings: &Ratings,
        turn: &mut Turn,
    ) {
        match event {
            AgentEvent::Working => self.set_activity(id, SessionState::Working, turn),
            AgentEvent::Idle => self.set_activity(id, SessionState::Idle, turn),
            AgentEvent::Finished { reply } => {
                self.set_activity(id, SessionState::Finished, turn);
                self.notify(id, AlertKind::Finished, wording::first_line(&reply), turn);
                if let Some(entry) = self.sessions.get_mut(id) {
                    entry.last_reply = reply;
                }
            }
            AgentEvent::Failed { cause } => self.fail(id, &cause, turn),
            AgentEvent::Ended => self.end_session(id, turn),
            AgentEvent::Died => {
                let state = self.session(id).map(|session| session.state);
                self.withdraw_all(id, turn);
                if state.is_some_and(SessionState::is_active) {
                    self.fail(id, "Its process ended in the middle of a turn", turn);
                }
                self.end_session(id, turn);
            }
            AgentEvent::Stored => turn.emit(Event::Transcript { session: id.clone() }),
            AgentEvent::Asked(request) => self.ask(id, &request, ratings, turn),
            AgentEvent::HoldChanged { decision, hold } if self.is_waiting_in(id, &decision) => {
                self.change_hold(&decision, hold, turn);
            }
            AgentEvent::Withdrawn { decision, why } if self.is_waiting_in(id, &decision) => {
                self.withdraw(&decision, why, turn);
            }
            AgentEvent::HoldChanged { .. } | AgentEvent::Withdrawn { .. } => {}
        }
    }

    pub(super) fn set_activity(&mut self, id: &SessionId, activity: SessionState, turn: &mut Turn) {
        let Some(entry) = self.sessions.get_mut(id) else { return };
        if std::mem::replace(&mut entry.activity, activity) != activity {
            self.attention.end_notices(id, turn);
        }
        self.publish_state(id, turn);
    }

    pub(super) fn publish_state(&mut self, id: &SessionId, turn: &mut Turn) {
        let Some(entry) = self.sessions.get_mut(id) else { return };
        let state = if entry.decisions.is_empty() { entry.activity } else { SessionState::NeedsYou };
        if entry.session.state != state {
            (entry.session.state, entry.session.since) = (state, turn.now.unix_ms);
            turn.emit(Event::Session { session: entry.session.clone() });
            if state == SessionState::Working {
                self.start_ticking(id, turn);
            }
        }
    }

    pub(super) fn raise_test_alert(&mut self, kind: AlertKind, tier: Option<Tier>, turn: &mut Turn) {
        let session =
            idle_session(SessionFacts::new("beckon", "An agent", "test", "a test".to_owned()), turn);
        let alert = self.notice_alert(&session, kind, tier, "This is only a test.".to_owned());
        self.attention.raise_test(alert, &session, &self.settings, turn);
    }

    pub(super) fn tell_of_pairing(&mut self, device: &str, turn: &mut Turn) {
        let facts = SessionFacts {
            is_off_phone: true,
            ..SessionFacts::new("beckon", "Beckon", "phone", String::new())
        };
        let session = idle_session(facts, turn);
        let summary = format!(
            "{} can now answer. If that was not you, run beckon phone devices.",
            one_line(device, 60)
        );
        let alert = self.notice_alert(&session, AlertKind::Paired, None, summary);
        turn.emit(Event::Remark { words: alert.words.without_origin() });
        self.attention.raise(alert, &session, &self.settings, turn);
    }

    fn fail(&mut self, id: &SessionId, cause: &str, turn: &mut Turn) {
        self.set_activity(id, SessionState::Failed, turn);
        self.notify(id, AlertKind::Failed, sentence(&one_line(cause, 300)), turn);
    }

    fn notify(&mut self, id: &SessionId, kind: AlertKind, summary: String, turn: &mut Turn) {
        let Some(session) = self.session(id).cloned() else { return };
        let alert = self.notice_alert(&session, kind, None, summary.clone());
        self.speaking.last_told = Some((None, alert.words.line()));
        let notice = Notice { session: session.clone(), summary, words: alert.words.clone() };
        turn.emit(match kind {
            AlertKind::Finished => Event::Finished(notice),
            AlertKind::Stuck => Event::Stuck(notice),
            _ => Event::Failed(notice),
        });
        self.attention.end_notices(id, turn);
        self.attention.raise(alert, &session, &self.settings, turn);
    }

    fn notice_alert(
        &mut self,
        session: &Session,
        kind: AlertKind,
        tier: Option<Tier>,
        summary: String,
    ) -> Alert {
        Alert {
            id: AlertId(format!("notice-{}", self.next_arrival())),
            session: session.facts.id.clone(),
            decision: None,
            kind,
            tier,
            words: Words::new(kind, tier, summary, session),
        }
    }

    fn withdraw_all(&mut self, id: &SessionId, turn: &mut Turn) {
        for decision in self.decisions_of(id) {
            self.withdraw(&decision, Withdrawal::NoLongerWaiting, turn);
        }
    }

    fn end_session(&mut self, id: &SessionId, turn: &mut Turn) {
        self.withdraw_all(id, turn);
        if self.sessions.remove(id).is_some() {
            self.speaking.last_told.take_if(|(session, _)| session.as_ref() == Some(id));
            self.attention.outlive_session(id, turn);
            turn.emit(Event::SessionEnded { id: id.clone() });
        }
    }
}

fn idle_session(mut facts: SessionFacts, turn: &Turn) -> Session {
    facts.title = facts.title.map(|title| one_line(&title, 80)).filter(|title| !title.is_empty());
    facts.agent_name = one_line(&facts.agent_name, 40);
    Session {
        project: wording::project_name(&facts.folder),
        facts,
        state: SessionState::Idle,
        since: turn.now.unix_ms,
    }
}
