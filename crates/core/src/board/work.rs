//! A session's tool calls: counting them, and noticing those that ran without asking.

use std::collections::{HashSet, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::sessions::Telling;
use super::stuck::Sign;
use super::{Board, Output, Turn};
use crate::action::Action;
use crate::alert::AlertKind;
use crate::ids::SessionId;
use crate::request::{CallNews, CallOutcome};
use crate::session::OWN_AGENT;
use crate::summary::{Effects, Summary, Tally, TurnRecord};
use crate::text::{one_line, sentence};
use crate::tier::{Rating, Tier};
use crate::wording::Ratings;

/// A turn whose closing events never come must not grow these for ever.
const OPEN_CALLS_KEPT: usize = 256;
const SAME_BATCH_MS: u64 = 2000;
const FILES_KEPT: usize = 100_000;
const SENTENCES_KEPT: usize = 200;

#[derive(Debug, Default)]
pub(super) struct Work {
    /// When the turn in hand began, and its wait for the user. Times here are in Unix milliseconds.
    began: Option<u64>,
    waiting_since: Option<u64>,
    last_call: u64,
    /// Whether the tally is still to be recorded. A subagent can add to it between turns.
    is_counting: bool,
    tally: Tally,
    files: HashSet<u64>,
    calls: VecDeque<OpenCall>,
    allowed: VecDeque<(u64, String)>,
    refusals: VecDeque<(u64, String)>,
}

#[derive(Debug)]
struct OpenCall {
    id: String,
    mark: u64,
    began: u64,
    is_command: bool,
    files: Vec<u64>,
    rating: Option<Rating>,
    effect: Option<String>,
    was_asked: bool,
    /// When it asked and with what sentence, unless Beckon took the answer. If it runs, it was allowed in the agent.
    unanswered: Option<(u64, String)>,
    is_counted: bool,
}

impl Board {
    pub(super) fn on_call(&mut self, id: &SessionId, news: CallNews, ratings: &Ratings, turn: &mut Turn) {
        let Some(work) = self.sessions.get_mut(id).map(|entry| &mut entry.work) else { return };
        let now = turn.now.unix_ms;
        let (sign, critical) = match news {
            CallNews::Began { id, action, .. } => (Some(work.begin_call(id, &action, ratings, now)), None),
            CallNews::Running { id } => (None, work.count(&id)),
            CallNews::Ended { id, outcome } => {
                let has_run = matches!(outcome, CallOutcome::Ran | CallOutcome::Failed);
                let critical = has_run.then(|| work.count(&id)).flatten();
                (Some(work.end_call(&id, outcome, now)), critical)
            }
        };
        sign.into_iter().for_each(|sign| self.on_sign(id, sign, turn));
        self.publish_state(id, turn);
        if let Some(Rating { tier, summary }) = critical {
            let telling =
                Telling { tier: Some(tier), ..Telling::of(AlertKind::Unasked, one_line(&summary, 1000)) };
            self.notify(id, telling, turn);
        }
    }

    /// Returns all that the turn did, if one was in hand.
    pub(super) fn close_turn(&mut self, id: &SessionId, turn: &mut Turn) -> Option<Tally> {
        let entry = self.sessions.get_mut(id)?;
        let tally = entry.work.so_far(turn.now.unix_ms)?;
        (entry.work.began, entry.work.is_counting, entry.work.files) = Default::default();
        let record = TurnRecord {
            session: id.clone(),
            agent: entry.session.facts.agent_name.clone(),
            project: entry.session.project.clone(),
            ended: turn.now.unix_ms,
            tally: tally.clone(),
        };
        // The demo is no part of anyone's work.
        turn.outputs.extend((entry.session.facts.agent != OWN_AGENT).then_some(Output::Record(record)));
        Some(tally)
    }

    /// Of this machine's open sessions: the turn in hand, and the sentences since then. Ended turns are in the store.
    pub fn summaries(&self, since: u64, now_ms: u64) -> Vec<Summary> {
        let recent = |sentences: &VecDeque<(u64, String)>| {
            sentences.iter().filter(|(at, _)| *at >= since).map(|(_, sentence)| sentence.clone()).collect()
        };
        let local = self.sessions.values().filter(|entry| entry.session.facts.host.is_none());
        local
            .map(|entry| {
                let (session, facts) = (&entry.session, &entry.session.facts);
                Summary {
                    title: facts.title.clone(),
                    state: Some(session.state),
                    tally: entry.work.so_far(now_ms).unwrap_or_default(),
                    allowed: recent(&entry.work.allowed),
                    refusals: recent(&entry.work.refusals),
                    ..Summary::empty(facts.id.clone(), facts.agent_name.clone(), session.project.clone())
                }
            })
            .collect()
    }
}

impl Work {
    pub fn open_turn(&mut self, now: u64) {
        self.start_counting();
        (self.began, self.tally.turns) = (self.began.or(Some(now)), 1);
    }

    /// An agent that has gone on to other calls is not waiting for an older command, such as a dev server.
    pub fn is_in_command(&self) -> bool {
        let is_awaited =
            |call: &OpenCall| Some(call.began) >= self.began && call.began + SAME_BATCH_MS >= self.last_call;
        self.calls.iter().any(|call| call.is_command && is_awaited(call))
    }

    fn start_counting(&mut self) {
        if !std::mem::replace(&mut self.is_counting, true) {
            self.tally = Tally::default();
        }
    }

    pub fn set_waiting(&mut self, is_waiting: bool, now: u64) {
        if is_waiting {
            self.waiting_since.get_or_insert(now);
        } else if let Some(since) = self.waiting_since.take() {
            self.tally.waited_ms += now.saturating_sub(since);
        }
    }

    /// A request does not always name its call as the call's own event did, so the newest stands in.
    pub fn on_asked(&mut self, action: Option<&Action>, sentence: &str, now: u64) {
        let mark = action.map(|action| mark_of(&action.outline()));
        let unasked =
            || self.calls.iter().enumerate().filter(|(_, call)| !call.was_asked && !call.is_counted);
        let found = unasked().find(|(_, call)| Some(call.mark) == mark).or(unasked().next_back());
        if let Some(index) = found.map(|(index, _)| index) {
            self.calls[index].was_asked = true;
            self.calls[index].unanswered = action.map(|_| (now, sentence.to_owned()));
        }
    }

    pub fn on_allowed(&mut self, sentence: String, now: u64) {
        let is_its = |asked: &mut (u64, String)| asked.1 == sentence;
        self.calls.iter_mut().find_map(|call| call.unanswered.take_if(is_its));
        keep(&mut self.allowed, (now, sentence), SENTENCES_KEPT);
    }

    /// Of the turn in hand, or else the last.
    pub fn words(&self) -> String {
        self.tally.words(self.refusals.back().map(|(_, refusal)| &**refusal))
    }

    fn so_far(&self, now: u64) -> Option<Tally> {
        let waiting = self.waiting_since.map_or(0, |since| now.saturating_sub(since));
        let (lasted_ms, waited_ms) =
            (self.began.map_or(0, |began| now.saturating_sub(began)), self.tally.waited_ms + waiting);
        self.is_counting.then(|| Tally { lasted_ms, waited_ms, ..self.tally.clone() })
    }

    fn begin_call(&mut self, id: String, action: &Action, ratings: &Ratings, now: u64) -> Sign {
        self.start_counting();
        let is_command = matches!(action, Action::Shell { .. } | Action::PowerShell { .. });
        let call = OpenCall {
            id,
            mark: mark_of(&action.outline()),
            began: now,
            is_command,
            files: action.changed_paths().iter().map(mark_of).collect(),
            rating: ratings.action.clone(),
            effect: ratings.effect.clone(),
            was_asked: false,
            unanswered: None,
            is_counted: false,
        };
        keep(&mut self.calls, call, OPEN_CALLS_KEPT);
        self.last_call = now;
        Sign::Life
    }

    fn end_call(&mut self, id: &str, outcome: CallOutcome, now: u64) -> Sign {
        let index = self.calls.iter().position(|call| call.id == id);
        let Some(call) = index.and_then(|index| self.calls.remove(index)) else { return Sign::Life };
        match outcome {
            CallOutcome::Ran => {
                self.files.extend(call.files.iter().take(FILES_KEPT.saturating_sub(self.files.len())));
                self.tally.files_edited = self.tally.files_edited.max(self.files.len());
                // Reading between two tries changes nothing for the second.
                if call.rating.is_some_and(|rating| rating.tier == Tier::Low) {
                    Sign::Success(call.mark)
                } else {
                    Sign::Progress
                }
            }
            CallOutcome::Failed => {
                self.tally.commands_failed += usize::from(call.is_command);
                Sign::Failure(call.mark)
            }
            CallOutcome::Refused { why } => {
                self.tally.refused += 1;
                let what = call
                    .rating
                    .map_or("Something that Beckon cannot read.".to_owned(), |rating| rating.summary);
                let refusal =
                    format!("{} Its reason: {}", one_line(&what, 1000), sentence(&one_line(&why, 200)));
                keep(&mut self.refusals, (now, refusal), SENTENCES_KEPT);
                Sign::Failure(call.mark)
            }
            CallOutcome::NotRun => Sign::Life,
        }
    }

    /// Once for each call, when it is first known to have run. Returns the rating of a critical one that never asked.
    fn count(&mut self, id: &str) -> Option<Rating> {
        let call = self.calls.iter_mut().find(|call| call.id == id && !call.is_counted)?;
        call.is_counted = true;
        call.unanswered.take().into_iter().for_each(|asked| keep(&mut self.allowed, asked, SENTENCES_KEPT));
        self.tally.commands += usize::from(call.is_command);
        let rating =
            call.rating.clone().filter(|rating| rating.tier.needs_confirmation() && !call.was_asked)?;
        self.tally.add_unasked(Effects { tier: rating.tier, kind: call.effect.clone()?, count: 1 });
        (rating.tier == Tier::Critical).then_some(rating)
    }
}

fn mark_of(value: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

fn keep<T>(items: &mut VecDeque<T>, item: T, limit: usize) {
    if items.len() == limit {
        items.pop_front();
    }
    items.push_back(item);
}
