//! A session's life on the board, and the notices that it raises.

use super::stuck::Sign;
use super::{Board, Entry, Turn};
use crate::alert::{Alert, AlertKind};
use crate::event::{Event, Notice};
use crate::ids::{AlertId, SessionId};
use crate::request::{AgentEvent, Withdrawal};
use crate::session::{OWN_AGENT, Session, SessionFacts, SessionState};
use crate::text::{duration, one_line, sentence};
use crate::tier::Tier;
use crate::wording::{self, Ratings, Words};

/// A shorter turn's length is not worth a word.
const LONG_TURN_MS: u64 = 60_000;

/// What a notice is to say.
pub(super) struct Telling {
    pub kind: AlertKind,
    pub tier: Option<Tier>,
    /// In place of the usual one for its kind.
    pub heading: Option<String>,
    /// What the turn did, which goes before the summary.
    pub deeds: String,
    pub summary: String,
}

impl Telling {
    pub fn of(kind: AlertKind, summary: String) -> Telling {
        Telling { kind, tier: None, heading: None, deeds: String::new(), summary }
    }
}

impl Board {
    pub(super) fn upsert_session(&mut self, facts: SessionFacts, turn: &mut Turn) {
        let session = idle_session(facts, turn);
        let id = session.facts.id.clone();
        match self.sessions.get_mut(&id) {
            Some(entry) if entry.session.facts == session.facts => return,
            Some(entry) => (entry.session.facts, entry.session.project) = (session.facts, session.project),
            None => {
                let entry = Entry::new(self.next_arrival(), session);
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
            AgentEvent::Working => {
                self.set_activity(id, SessionState::Working, turn);
                self.on_sign(id, Sign::Life, turn);
            }
            AgentEvent::Idle => drop(self.end_turn(id, SessionState::Idle, turn)),
            AgentEvent::Finished { reply } => self.finish(id, reply, turn),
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
            AgentEvent::Stored => {
                turn.emit(Event::Transcript { session: id.clone() });
                self.on_sign(id, Sign::Life, turn);
            }
            AgentEvent::Call(news) => self.on_call(id, news, ratings, turn),
            AgentEvent::Retrying => self.on_sign(id, Sign::Retry, turn),
            AgentEvent::Relayed(relayed) => self.on_relayed(id, relayed, turn),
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
        if activity == SessionState::Working && entry.session.facts.host.is_none() {
            entry.work.open_turn(turn.now.unix_ms);
        }
        if std::mem::replace(&mut entry.activity, activity) != activity {
            self.attention.end_notices(id, turn);
        }
        self.publish_state(id, turn);
    }

    pub(super) fn publish_state(&mut self, id: &SessionId, turn: &mut Turn) {
        let Some(entry) = self.sessions.get_mut(id) else { return };
        let (now, is_waiting) = (turn.now.unix_ms, !entry.decisions.is_empty());
        let stuck = entry.pulse.stuck.as_ref().filter(|_| entry.activity == SessionState::Working);
        let state = match stuck {
            _ if is_waiting => SessionState::NeedsYou,
            Some(_) => SessionState::Stuck,
            None => entry.activity,
        };
        entry.work.set_waiting(is_waiting, now);
        let (summary, since) = match &entry.session.facts.host {
            Some(_) => (entry.relayed.0.clone(), if is_waiting { now } else { entry.relayed.1 }),
            None => (joined(stuck.map_or("", |(_, reason)| reason), &entry.work.words()), now),
        };
        let has_changed = entry.session.state != state;
        if has_changed {
            (entry.session.state, entry.session.since) = (state, since);
        }
        if has_changed || entry.session.summary != summary {
            entry.session.summary = summary;
            turn.emit(Event::Session { session: entry.session.clone() });
        }
        if has_changed {
            self.expect_sign(id, turn);
        }
        if has_changed && state == SessionState::Working {
            self.start_ticking(id, turn);
        }
    }

    pub(super) fn raise_test_alert(&mut self, kind: AlertKind, tier: Option<Tier>, turn: &mut Turn) {
        let session =
            idle_session(SessionFacts::new(OWN_AGENT, "An agent", "test", "a test".to_owned()), turn);
        let telling = Telling { tier, ..Telling::of(kind, "This is only a test.".to_owned()) };
        let alert = self.notice_alert(&session, &telling);
        self.attention.raise_test(alert, &session, &self.settings, turn);
    }

    pub(super) fn tell_of_pairing(&mut self, device: &str, turn: &mut Turn) {
        let summary = format!(
            "{} can now answer. If that was not you, run beckon phone devices.",
            one_line(device, 60)
        );
        self.tell_of_beckon("phone", Telling::of(AlertKind::Paired, summary), turn);
    }

    /// No fault means that it is back.
    pub(super) fn tell_of_link(&mut self, host: &str, fault: Option<String>, turn: &mut Turn) {
        let topic = format!("link-{host}");
        self.attention.end_notices(&SessionId::new(OWN_AGENT, &topic), turn);
        if let Some(fault) = fault {
            let heading = Some(format!("{} is unreachable", one_line(host, 60)));
            let telling = Telling { heading, ..Telling::of(AlertKind::Failed, one_line(&fault, 300)) };
            self.tell_of_beckon(&topic, telling, turn);
        }
    }

    fn tell_of_beckon(&mut self, topic: &str, telling: Telling, turn: &mut Turn) {
        let facts = SessionFacts {
            is_off_phone: telling.kind == AlertKind::Paired,
            ..SessionFacts::new(OWN_AGENT, "Beckon", topic, String::new())
        };
        let session = idle_session(facts, turn);
        let alert = self.notice_alert(&session, &telling);
        turn.emit(Event::Remark { words: alert.words.without_origin() });
        self.attention.raise(alert, &session, &self.settings, turn);
    }

    fn finish(&mut self, id: &SessionId, reply: String, turn: &mut Turn) {
        let (mut telling, lasted_ms) = self.end_turn(id, SessionState::Finished, turn);
        let Some(entry) = self.sessions.get_mut(id) else { return };
        let agent = &entry.session.facts.agent_name;
        telling.heading =
            (lasted_ms >= LONG_TURN_MS).then(|| format!("{agent} finished after {}", duration(lasted_ms)));
        telling.summary = wording::first_line(&reply);
        entry.last_reply = reply;
        self.notify(id, telling, turn);
    }

    fn fail(&mut self, id: &SessionId, cause: &str, turn: &mut Turn) {
        let (ending, _) = self.end_turn(id, SessionState::Failed, turn);
        // The cause matters most here, unless something risky has run.
        let deeds = if ending.tier.is_some() { ending.deeds } else { String::new() };
        let failed = Telling::of(AlertKind::Failed, sentence(&one_line(cause, 300)));
        self.notify(id, Telling { deeds, tier: ending.tier, ..failed }, turn);
    }

    /// Returns what the turn did, and how long it took.
    fn end_turn(&mut self, id: &SessionId, ending: SessionState, turn: &mut Turn) -> (Telling, u64) {
        self.set_activity(id, ending, turn);
        self.on_sign(id, Sign::Progress, turn);
        let plain = Telling::of(AlertKind::Finished, String::new());
        match self.close_turn(id, turn) {
            Some(tally) => (
                Telling { tier: tally.tier(), deeds: self.sessions[id].work.words(), ..plain },
                tally.lasted_ms,
            ),
            None => (plain, 0),
        }
    }

    pub(super) fn notify(&mut self, id: &SessionId, telling: Telling, turn: &mut Turn) {
        let Some(session) = self.session(id).cloned() else { return };
        let alert = self.notice_alert(&session, &telling);
        self.speaking.last_told = Some((None, alert.words.line()));
        let Telling { kind, tier, summary, .. } = telling;
        let notice = Notice {
            alert: alert.id.clone(),
            session: session.clone(),
            tier,
            summary,
            words: alert.words.clone(),
        };
        turn.emit(match kind {
            AlertKind::Finished => Event::Finished(notice),
            AlertKind::Stuck => Event::Stuck(notice),
            AlertKind::Unasked => Event::Unasked(notice),
            _ => Event::Failed(notice),
        });
        self.attention.make_room(id, |earlier| tier.is_some() && earlier.kind == kind, turn);
        self.attention.raise(alert, &session, &self.settings, turn);
    }

    fn notice_alert(&mut self, session: &Session, telling: &Telling) -> Alert {
        let Telling { kind, tier, .. } = *telling;
        let words = Words::new(kind, tier, joined(&telling.deeds, &telling.summary), session);
        Alert {
            id: AlertId(format!("notice-{}", self.next_arrival())),
            session: session.facts.id.clone(),
            decision: None,
            kind,
            tier,
            words: Words { heading: telling.heading.clone().unwrap_or(words.heading), ..words },
        }
    }

    fn withdraw_all(&mut self, id: &SessionId, turn: &mut Turn) {
        for decision in self.decisions_of(id) {
            self.withdraw(&decision, Withdrawal::NoLongerWaiting, turn);
        }
    }

    fn end_session(&mut self, id: &SessionId, turn: &mut Turn) {
        self.withdraw_all(id, turn);
        self.close_turn(id, turn);
        self.sign_deadlines.set(id, None);
        if let Some(ended) = self.sessions.remove(id) {
            if ended.session.state == SessionState::Stuck {
                self.attention.end_notices(id, turn);
            }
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
        summary: String::new(),
    }
}

fn joined(first: &str, second: &str) -> String {
    format!("{first} {second}").trim().to_owned()
}
