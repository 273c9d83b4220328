//! The attention policy for one alert: whether it is on screen, and whether it has been heard.

use std::time::Duration;

use super::user::User;
use crate::alert::{Alert, AlertKind, Announcement};
use crate::board::Turn;
use crate::event::Event;
use crate::presence::Focus;
use crate::session::{Session, Speech};
use crate::settings::Settings;

const TEST_LASTS: Duration = Duration::from_secs(8);

#[derive(Debug)]
pub(super) struct Tracked {
    pub alert: Alert,
    pub arrival: u64,
    pub stage: Stage,
    speech: Speech,
    pub is_test: bool,
    /// Set while a linked machine alerts in our place, in case the link goes before it has.
    pub relayed: Option<Session>,
    sound: Telling,
    words: Telling,
    /// Whether the user was at the session's window, or away from the desk, when last judged.
    was_here: bool,
    was_away: bool,
    /// The silence that holds it back, so that the log says so once.
    silenced_by: Option<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// Waiting to hear where the user is.
    Pending {
        until: Duration,
    },
    Shown {
        since: Duration,
    },
    /// A decision that still waits, off screen.
    Resting {
        since: Duration,
    },
    Over,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Telling {
    NotYet,
    Due,
    Done,
}

impl Tracked {
    pub fn new(alert: Alert, arrival: u64, speech: Speech, is_test: bool) -> Tracked {
        Tracked {
            alert,
            arrival,
            stage: Stage::Pending { until: Duration::ZERO },
            relayed: None,
            speech,
            is_test,
            sound: Telling::NotYet,
            words: Telling::NotYet,
            was_here: false,
            was_away: false,
            silenced_by: None,
        }
    }

    /// Moves the alert on as far as it can go now, and says when to look at it again.
    pub fn review(
        &mut self,
        whereabouts: Focus,
        user: &User,
        settings: &Settings,
        turn: &mut Turn,
    ) -> Option<Duration> {
        if !self.is_test && !settings.alerts.is_on(self.alert.kind) {
            self.put_away("alerts of this kind are off", turn);
            return None;
        }
        if self.relayed.is_some() && self.stage != Stage::Over {
            return None;
        }
        if let Stage::Pending { until } = self.stage
            && turn.now.elapsed < until
        {
            return Some(until);
        }
        let here = whereabouts == Focus::Here && !settings.alerts.when_focused && !self.is_test;
        let away = user.is_away(settings, turn.now);
        self.place(here, away, user, settings, turn);
        (self.was_here, self.was_away) = (here, away);
        self.words = self.words.max(Telling::Due);
        let silence_ends = self.announce(user, settings, turn);
        self.stage_deadline(user, settings, turn).into_iter().chain(silence_ends).min()
    }

    pub fn put_away(&mut self, reason: &str, turn: &mut Turn) {
        match self.stage {
            Stage::Resting { .. } | Stage::Over => return,
            Stage::Pending { .. } => self.note(&format!("no alert, since {reason}"), turn),
            Stage::Shown { .. } => {
                self.note(&format!("alert closed: {reason}"), turn);
                turn.emit(Event::AlertEnded { id: self.alert.id.clone() });
            }
        }
        let rests = self.alert.decision.is_some();
        self.stage = if rests { Stage::Resting { since: turn.now.elapsed } } else { Stage::Over };
    }

    pub fn for_screen(&self, settings: &Settings) -> Alert {
        let alert = self.alert.clone();
        // Without the decision there is no Allow button: nobody should allow what they cannot see.
        if settings.alerts.private {
            Alert { words: alert.words.private(), decision: None, ..alert }
        } else {
            alert
        }
    }

    fn place(&mut self, here: bool, away: bool, user: &User, settings: &Settings, turn: &mut Turn) {
        let now = turn.now.elapsed;
        let is_due = self.stage_deadline(user, settings, turn).is_some_and(|deadline| now >= deadline);
        let touched_since = |since: Duration| user.idle(turn.now).is_some_and(|idle| idle < now - since);
        match self.stage {
            Stage::Pending { .. } if here => self.put_away("the user is looking at its window", turn),
            Stage::Pending { .. } => self.show("alerted", settings, turn),
            Stage::Resting { .. } if here && is_due => {
                self.show("alerted, after waiting in the focused window with no input", settings, turn);
            }
            Stage::Resting { .. } if self.was_here && !here => {
                self.show("alerted, since the user left it unanswered", settings, turn);
            }
            Stage::Shown { since } if here && (!self.was_here || touched_since(since)) => {
                self.put_away("the user is back at its window", turn);
            }
            // Its time on screen only starts when there is somebody to see it.
            Stage::Shown { .. } if self.was_away && !away && !self.is_test => {
                self.stage = Stage::Shown { since: now }
            }
            Stage::Shown { .. } if is_due => self.put_away("its time is up", turn),
            _ => {}
        }
    }

    fn stage_deadline(&self, user: &User, settings: &Settings, turn: &Turn) -> Option<Duration> {
        match self.stage {
            Stage::Shown { since } if self.is_test => Some(since + TEST_LASTS),
            Stage::Shown { since }
                if self.alert.kind == AlertKind::Finished && self.alert.tier.is_none() && !self.was_away =>
            {
                Some(since + settings.alerts.finished_seconds.duration())
            }
            Stage::Resting { since } if self.was_here => {
                let last_input = user.idle(turn.now).map(|idle| turn.now.elapsed.saturating_sub(idle));
                Some(since.max(last_input.unwrap_or_default()) + settings.alerts.remind_seconds.duration())
            }
            _ => None,
        }
    }

    fn show(&mut self, reason: &str, settings: &Settings, turn: &mut Turn) {
        self.stage = Stage::Shown { since: turn.now.elapsed };
        self.sound = self.sound.max(Telling::Due);
        self.note(reason, turn);
        turn.emit(Event::Alert { alert: self.for_screen(settings) });
    }

    /// Plays and says what is due. In a silence it stays due, and this returns when to try again.
    fn announce(&mut self, user: &User, settings: &Settings, turn: &mut Turn) -> Option<Duration> {
        if self.sound != Telling::Due && self.words != Telling::Due {
            return None;
        }
        if let Some(silence) = user.silence(settings, turn.now) {
            if self.silenced_by.replace(silence.reason) != Some(silence.reason) {
                self.note(&format!("no sound or speech, since {}", silence.reason), turn);
            }
            return silence.lasts.map(|lasts| turn.now.elapsed + lasts);
        }
        let sound = (self.sound.take() && settings.sound.enabled).then(|| self.alert.earcon());
        let speech = if self.words.take() { self.speech } else { Speech::Off };
        if sound.is_some() || speech != Speech::Off {
            turn.emit(Event::Announce(Announcement { alert: self.alert.clone(), sound, speech }));
        }
        None
    }

    fn note(&self, what: &str, turn: &mut Turn) {
        turn.note(format!("{} ({:?} in {}): {what}", self.alert.id, self.alert.kind, self.alert.session));
    }
}

impl Telling {
    fn take(&mut self) -> bool {
        let is_due = *self == Telling::Due;
        if is_due {
            *self = Telling::Done;
        }
        is_due
    }
}
