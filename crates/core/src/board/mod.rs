//! The board: every session and waiting decision, as a state machine. Input and time go in; outputs come out.

mod decisions;
mod gate;
mod holds;
mod picks;
mod remote;
mod sessions;
mod speech;
mod stuck;
#[cfg(test)]
pub(crate) mod tests;
mod work;

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use self::decisions::{Ended, Waiting};
use self::speech::Speaking;
use self::stuck::Pulse;
use self::work::Work;
use crate::alert::AlertKind;
use crate::attention::Attention;
use crate::event::{Event, Mute, PastDecision, Snapshot};
use crate::ids::{AlertId, ClientId, DecisionId, SessionId};
use crate::presence::{Focus, Presence};
use crate::request::{AgentEvent, Reply};
use crate::session::{Session, SessionFacts, SessionState};
use crate::settings::Settings;
use crate::speech::{Job, Report};
use crate::summary::TurnRecord;
use crate::tier::Tier;
use crate::time::{Deadlines, Now};
use crate::wording::Ratings;

/// Answers go through [`Board::answer`] instead, since their sender gets a verdict.
#[derive(Debug, Clone)]
pub enum Input {
    /// Adds a session, or updates what is known of it.
    Session(SessionFacts),
    /// `ratings` is read for a request, and for a call that begins.
    Agent {
        session: SessionId,
        event: AgentEvent,
        ratings: Ratings,
    },
    Presence(Presence),
    /// From an editor, which knows its own tabs but not whether anybody is there.
    Focus(Vec<(SessionId, Focus)>),
    /// This client carries every session to the user's own machine, which alerts in our place.
    Linked(ClientId),
    /// A link has been down for a while, for this reason; or is up again.
    Link {
        host: String,
        fault: Option<String>,
    },
    /// Nothing can tell where the user is any more.
    PresenceLost,
    /// A surface is speaking this decision, listening for its answer or has it open; or has stopped.
    Attend {
        client: ClientId,
        decision: DecisionId,
        attending: bool,
    },
    ClientLeft(ClientId),
    Audio(ClientId, Report),
    /// The user wants this session's own window, and its own prompt.
    GoTo(SessionId),
    Dismiss(AlertId),
    Mute(Option<Mute>),
    Settings(Box<Settings>),
    Test {
        kind: AlertKind,
        tier: Option<Tier>,
    },
    /// A phone with this name can now answer.
    Paired(String),
    /// [`Board::next_deadline`] has come.
    Tick,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Output {
    Event(Box<Event>),
    /// Each held request gets exactly one `Deliver` or one `Release`.
    Deliver {
        decision: DecisionId,
        reply: Reply,
    },
    /// Stop holding it, and say nothing to the agent.
    Release {
        decision: DecisionId,
    },
    /// A turn has ended; keep this.
    Record(TurnRecord),
    /// Why something did or did not happen, for the log. Never holds a request's text.
    Note(String),
}

#[derive(Debug, Default)]
pub struct Board {
    settings: Settings,
    sessions: HashMap<SessionId, Entry>,
    waiting: HashMap<DecisionId, Waiting>,
    ended: Ended,
    hold_deadlines: Deadlines<DecisionId>,
    sign_deadlines: Deadlines<SessionId>,
    attention: Attention,
    speaking: Speaking,
    arrivals: u64,
}

#[derive(Debug)]
struct Entry {
    arrival: u64,
    session: Session,
    /// Its state apart from any waiting decision.
    activity: SessionState,
    decisions: Vec<DecisionId>,
    past: VecDeque<PastDecision>,
    last_reply: String,
    work: Work,
    pulse: Pulse,
    /// For a session on another machine: its summary, and since when it has been in its state.
    relayed: (String, u64),
}

/// The time of one input, and where its outputs go.
pub(crate) struct Turn<'a> {
    pub now: Now,
    pub outputs: &'a mut Vec<Output>,
}

impl Board {
    pub fn apply(&mut self, input: Input, now: Now, outputs: &mut Vec<Output>) {
        let turn = &mut Turn { now, outputs };
        match input {
            Input::Session(facts) => self.upsert_session(facts, turn),
            Input::Agent { session, event, ratings } => self.on_agent_event(&session, event, &ratings, turn),
            Input::Presence(presence) => {
                self.attention.observe(&presence, &self.settings, turn);
                presence.focus.iter().for_each(|(session, _)| self.review_holds_of(session, turn));
            }
            Input::Focus(focus) => {
                self.attention.set_focus(&focus, &self.settings, turn);
                focus.iter().for_each(|(session, _)| self.review_holds_of(session, turn));
            }
            Input::Linked(client) => self.attention.link(client),
            Input::Link { host, fault } => self.tell_of_link(&host, fault, turn),
            Input::PresenceLost => {
                self.attention.lose_presence(&self.settings, turn);
                self.review_every_hold(turn);
            }
            Input::Attend { client, decision, attending } => self.attend(client, &decision, attending, turn),
            Input::ClientLeft(client) => {
                self.forget_client(client, turn);
                self.forget_speaker(client, turn);
                self.attention.unlink(client, &self.settings, turn);
            }
            Input::Audio(client, report) => self.on_audio_report(client, report, turn),
            Input::GoTo(session) => self.go_to(&session, turn),
            Input::Dismiss(alert) => self.attention.dismiss(&alert, &self.settings, turn),
            Input::Mute(mute) => {
                turn.emit(Event::Muted { muted: mute });
                self.attention.set_mute(mute, &self.settings, turn);
                if self.attention.mute(now).is_some() {
                    turn.emit(Event::Audio { job: Job::Hush });
                }
            }
            Input::Settings(settings) => {
                self.settings = *settings;
                turn.emit(Event::SettingsChanged);
                self.attention.refresh(&self.settings, turn);
            }
            Input::Test { kind, tier } => self.raise_test_alert(kind, tier, turn),
            Input::Paired(device) => self.tell_of_pairing(&device, turn),
            Input::Tick => {
                self.attention.tick(&self.settings, turn);
                self.tick_if_due(turn);
                self.look_for_the_silent(turn);
                for decision in self.hold_deadlines.take_due(now.elapsed) {
                    self.review_hold(&decision, turn);
                }
            }
        }
    }

    /// When the next [`Input::Tick`] is due. None means that nothing happens until some other input.
    pub fn next_deadline(&self) -> Option<Duration> {
        self.hold_deadlines
            .next()
            .into_iter()
            .chain(self.attention.next_deadline())
            .chain(self.sign_deadlines.next())
            .chain(self.speaking.next_tick)
            .min()
    }

    pub fn snapshot(&self, now: Now) -> Snapshot {
        Snapshot {
            sessions: oldest_first(
                self.sessions.values().map(|entry| (entry.arrival, entry.session.clone())),
            ),
            decisions: oldest_first(
                self.waiting.values().map(|waiting| (waiting.arrival, waiting.decision.clone())),
            ),
            alerts: oldest_first(self.attention.on_screen(&self.settings)),
            muted: self.attention.mute(now),
            keyboard: self.speaking.keyboard.clone().map(|(_, keyboard)| keyboard),
            listening: self.speaking.listening.clone().map(|(_, listening)| listening),
        }
    }

    /// The ended decisions of every live session, oldest first.
    pub fn past_decisions(&self) -> Vec<PastDecision> {
        let past = self.sessions.values().flat_map(|entry| &entry.past);
        oldest_first(past.map(|decision| (decision.ended, decision.clone())))
    }

    pub fn session(&self, id: &SessionId) -> Option<&Session> {
        self.sessions.get(id).map(|entry| &entry.session)
    }

    /// Empty before the first.
    pub fn last_reply(&self, id: &SessionId) -> Option<&str> {
        self.sessions.get(id).map(|entry| &*entry.last_reply)
    }

    pub fn sessions(&self) -> impl Iterator<Item = &Session> {
        self.sessions.values().map(|entry| &entry.session)
    }

    pub fn is_waiting(&self, decision: &DecisionId) -> bool {
        self.waiting.contains_key(decision)
    }

    pub fn session_asking(&self, decision: &DecisionId) -> Option<&SessionId> {
        self.waiting.get(decision).map(|waiting| &waiting.decision.session)
    }

    pub fn has_decisions(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// When the user left, in Unix milliseconds, if the desk has seen that. It then counts as summarised.
    pub fn take_absence(&mut self, now: Now) -> Option<u64> {
        self.attention.take_absence(now)
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    fn next_arrival(&mut self) -> u64 {
        self.arrivals += 1;
        self.arrivals
    }
}

impl Entry {
    fn new(arrival: u64, session: Session) -> Entry {
        let (decisions, past, last_reply, work, pulse, relayed) = Default::default();
        Entry { arrival, activity: session.state, session, decisions, past, last_reply, work, pulse, relayed }
    }
}

impl Turn<'_> {
    pub fn emit(&mut self, event: Event) {
        self.outputs.push(Output::Event(Box::new(event)));
    }

    pub fn note(&mut self, note: String) {
        self.outputs.push(Output::Note(note));
    }
}

fn oldest_first<T>(items: impl Iterator<Item = (u64, T)>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_by_key(|(arrival, _)| *arrival);
    items.into_iter().map(|(_, item)| item).collect()
}
