//! Whether a working session has stopped getting anywhere.

use std::collections::HashMap;
use std::time::Duration;

use super::sessions::Telling;
use super::{Board, Turn};
use crate::alert::AlertKind;
use crate::ids::SessionId;
use crate::session::SessionState;
use crate::text::duration;

/// A tick this late means that the machine slept, and the agent with it.
const SLEPT_IF_LATE_BY: Duration = Duration::from_secs(10);
const FAILING_CALLS_KEPT: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    Life,
    /// Of a call that changes nothing.
    Success(u64),
    /// Something was changed, or the turn began or ended.
    Progress,
    /// Of the call with this mark.
    Failure(u64),
    Retry,
}

#[derive(Debug, Default)]
pub(super) struct Pulse {
    pub stuck: Option<(Cause, String)>,

    due: Duration,
    /// How often each call has failed since the last progress.
    failing: HashMap<u64, u32>,
    retries: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    Silence,
    Failures,
    Retries,
}

impl Board {
    pub(super) fn on_sign(&mut self, id: &SessionId, sign: Sign, turn: &mut Turn) {
        let Some(entry) = self.sessions.get_mut(id).filter(|entry| entry.session.facts.host.is_none()) else {
            return;
        };
        let (pulse, limits) = (&mut entry.pulse, &self.settings.stuck);

        pulse.retries = if sign == Sign::Retry { pulse.retries + 1 } else { 0 };
        match sign {
            Sign::Failure(mark) if pulse.failing.len() < FAILING_CALLS_KEPT => {
                *pulse.failing.entry(mark).or_default() += 1
            }
            Sign::Success(mark) => pulse.failing.retain(|failing, _| *failing != mark),
            Sign::Failure(_) | Sign::Progress => pulse.failing.clear(),
            Sign::Life | Sign::Retry => {}
        }
        let (failures, retries) = (pulse.failing.values().copied().max().unwrap_or(0), pulse.retries);
        let stuck = if (1..=failures).contains(&limits.failures) {
            Some((Cause::Failures, format!("The same call has failed {failures} times in a row.")))
        } else if (1..=retries).contains(&limits.retries) {
            Some((Cause::Retries, format!("It has tried {retries} times to reach its model.")))
        } else {
            None
        };
        self.set_stuck(id, stuck, turn);
        self.expect_sign(id, turn);
    }

    /// Starts the wait for the next sign afresh. Time that the user takes over a decision does not count.
    pub(super) fn expect_sign(&mut self, id: &SessionId, turn: &Turn) {
        let patience = self.patience_with(id).filter(|patience| !patience.is_zero());
        let due = patience.map(|patience| turn.now.elapsed + patience);
        if let Some((entry, due)) = self.sessions.get_mut(id).zip(due) {
            entry.pulse.due = due;
        }
        self.sign_deadlines.set(id, due);
    }

    pub(super) fn look_for_the_silent(&mut self, turn: &mut Turn) {
        for id in self.sign_deadlines.take_due(turn.now.elapsed) {
            let Some((entry, patience)) = self.sessions.get(&id).zip(self.patience_with(&id)) else {
                continue;
            };
            if turn.now.elapsed > entry.pulse.due + SLEPT_IF_LATE_BY {
                self.expect_sign(&id, turn);
                continue;
            }
            let lasted = duration(patience.as_millis() as u64);
            let reason = match entry.work.is_in_command() {
                true => format!("One command has been running for {lasted}."),
                false => format!("It has given no sign of life for {lasted}."),
            };
            self.set_stuck(&id, Some((Cause::Silence, reason)), turn);
        }
    }

    fn patience_with(&self, id: &SessionId) -> Option<Duration> {
        let (entry, limits) = (self.sessions.get(id)?, &self.settings.stuck);
        let is_watched = entry.session.state == SessionState::Working && entry.session.facts.host.is_none();
        is_watched.then(|| {
            if entry.work.is_in_command() { limits.command_seconds } else { limits.silent_seconds }.duration()
        })
    }

    fn set_stuck(&mut self, id: &SessionId, stuck: Option<(Cause, String)>, turn: &mut Turn) {
        let Some(pulse) = self.sessions.get_mut(id).map(|entry| &mut entry.pulse) else { return };
        if pulse.stuck.as_ref().map(|(cause, _)| cause) == stuck.as_ref().map(|(cause, _)| cause) {
            return;
        }
        pulse.stuck.clone_from(&stuck);
        self.publish_state(id, turn);
        match stuck {
            Some((_, reason)) => self.notify(id, Telling::of(AlertKind::Stuck, reason), turn),
            None => self.attention.end_notices(id, turn),
        }
    }
}
