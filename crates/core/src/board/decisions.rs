//! A decision's life on the board: asked once, ended once.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use super::{Board, Output, Turn};
use crate::alert::Alert;
use crate::decision::{Decision, Role};
use crate::event::{Event, PastDecision, Resolution};
use crate::ids::{ClientId, DecisionId, SessionId};
use crate::request::{Hold, Request, Subject, Withdrawal};
use crate::session::SessionState;
use crate::wording::{self, Ratings};

const ENDED_IDS_KEPT: usize = 1024;
const PAST_DECISIONS_KEPT: usize = 200;

#[derive(Debug)]
pub(super) struct Waiting {
    pub arrival: u64,
    pub asked: Duration,
    pub decision: Decision,
    pub hold: Hold,
    /// Each question's labels exactly as the agent wrote them, which is how it wants them back.
    pub agents_labels: Vec<Vec<String>>,
    /// When each risky choice last had its first step.
    pub first_steps: HashMap<String, Duration>,
    /// Until when each surface counts as dealing with it.
    pub attended: HashMap<ClientId, Duration>,
}

/// How the latest decisions ended, to tell a surface that lost the race.
#[derive(Debug, Default)]
pub(super) struct Ended {
    pub outcomes: HashMap<DecisionId, String>,
    order: VecDeque<DecisionId>,
}

impl Board {
    pub(super) fn ask(&mut self, session: &SessionId, request: &Request, ratings: &Ratings, turn: &mut Turn) {
        let id = &request.id;
        if self.waiting.contains_key(id) {
            return;
        }
        let arrival = self.next_arrival();
        let entry = self.sessions.get_mut(session).filter(|_| !self.ended.outcomes.contains_key(id));
        let Some(entry) = entry else {
            turn.note(format!("{id}: not raised, since it or its session has ended"));
            turn.outputs.push(Output::Release { decision: id.clone() });
            return;
        };
        let mut decision = wording::decision(request, ratings, &entry.session, turn.now.unix_ms);
        if request.hold == Hold::None {
            drop_choices(&mut decision);
        }
        let alert = Alert::of(&decision);
        entry.decisions.push(id.clone());
        match &request.subject {
            Subject::Permission { action, .. } => {
                entry.work.on_asked(Some(action), &decision.summary, decision.since)
            }
            Subject::Dialog => entry.work.on_asked(None, "", decision.since),
            _ => {}
        }
        let activity = if request.from_subagent { entry.activity } else { SessionState::Working };
        self.set_activity(session, activity, turn);
        turn.note(format!(
            "{id}: {:?} asked in {session}, tier {:?}, hold {:?}",
            decision.kind, decision.tier, request.hold
        ));
        turn.emit(Event::Asked { decision: decision.clone() });

        let waiting = Waiting {
            arrival,
            asked: turn.now.elapsed,
            decision,
            hold: request.hold,
            agents_labels: agents_labels(&request.subject),
            first_steps: HashMap::new(),
            attended: HashMap::new(),
        };
        self.waiting.insert(id.clone(), waiting);
        self.attention.raise(alert, &self.sessions[session].session, &self.settings, turn);
        self.review_hold(id, turn);
    }

    pub(super) fn withdraw(&mut self, id: &DecisionId, why: Withdrawal, turn: &mut Turn) {
        let Some(waiting) = self.waiting.get(id) else { return };
        if waiting.hold != Hold::None {
            turn.outputs.push(Output::Release { decision: id.clone() });
        }
        let outcome = wording::withdrawn(why, &waiting.decision.words.agent);
        self.resolve(Resolution { id: id.clone(), via: None, role: None, outcome }, turn);
    }

    /// The only way off the board.
    pub(super) fn resolve(&mut self, resolution: Resolution, turn: &mut Turn) {
        let Resolution { id, outcome, role, .. } = resolution.clone();
        let Some(Waiting { decision, .. }) = self.waiting.remove(&id) else { return };
        turn.note(format!("{id}: {outcome}"));
        turn.emit(Event::Resolved(resolution));
        self.hold_deadlines.set(&id, None);
        let told = format!("{} {outcome}", decision.words.line());
        self.speaking.last_told = Some((Some(decision.session.clone()), told));
        self.attention.end_decision(&(&id).into(), turn);
        if let Some(entry) = self.sessions.get_mut(&decision.session) {
            entry.decisions.retain(|other| *other != id);
            let (session, ended) = (decision.session.clone(), turn.now.unix_ms);
            if matches!(role, Some(Role::Allow | Role::Grant)) {
                entry.work.on_allowed(decision.summary, ended);
            }
            entry.past.push_back(PastDecision {
                session,
                words: decision.words,
                outcome: outcome.clone(),
                ended,
            });
            if entry.past.len() > PAST_DECISIONS_KEPT {
                entry.past.pop_front();
            }
        }
        self.publish_state(&decision.session, turn);
        self.ended.remember(id, outcome);
    }

    pub(super) fn decisions_of(&self, session: &SessionId) -> Vec<DecisionId> {
        self.sessions.get(session).map(|entry| entry.decisions.clone()).unwrap_or_default()
    }

    pub(super) fn is_waiting_in(&self, session: &SessionId, decision: &DecisionId) -> bool {
        self.waiting.get(decision).is_some_and(|waiting| waiting.decision.session == *session)
    }
}

impl Ended {
    fn remember(&mut self, id: DecisionId, outcome: String) {
        self.order.push_back(id.clone());
        self.outcomes.insert(id, outcome);
        if self.order.len() > ENDED_IDS_KEPT
            && let Some(oldest) = self.order.pop_front()
        {
            self.outcomes.remove(&oldest);
        }
    }
}

pub(super) fn drop_choices(decision: &mut Decision) {
    decision.choices.clear();
    for question in &mut decision.questions {
        question.choices.clear();
    }
}

fn agents_labels(subject: &Subject) -> Vec<Vec<String>> {
    let Subject::Questions(questions) = subject else { return Vec::new() };
    questions
        .iter()
        .map(|question| question.options.iter().map(|option| option.label.clone()).collect())
        .collect()
}
