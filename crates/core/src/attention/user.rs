//! What is known of the user: whether they are there, and whether they want quiet.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::event::Mute;
use crate::ids::ClientId;
use crate::presence::Presence;
use crate::settings::Settings;
use crate::time::{DAY_MS, Now};

/// For this long after an absence, another does not hide it from a summary.
const HOURS_BACK_MS: u64 = 4 * 3600 * 1000;

#[derive(Debug, Default)]
pub(super) struct User {
    pub last_input: Option<LastInput>,
    pub do_not_disturb: bool,
    pub mute: Option<Mute>,
    absence: Option<Absence>,
    /// The clients through which they are told on another machine.
    pub links: BTreeSet<ClientId>,
}

/// Kept as an idle time, since the input may date from before the board's clock began.
#[derive(Debug, Clone, Copy)]
pub(super) struct LastInput {
    idle: Duration,
    measured: Duration,
}

/// In Unix milliseconds.
#[derive(Debug, Clone, Copy)]
struct Absence {
    from: u64,
    until: u64,
    is_summarised: bool,
}

pub(super) struct Silence {
    pub reason: &'static str,
    /// None where only an input can end it.
    pub lasts: Option<Duration>,
}

impl User {
    pub fn observe(&mut self, presence: &Presence, settings: &Settings, now: Now) {
        self.last_input =
            presence.idle_ms.map(|ms| LastInput { idle: Duration::from_millis(ms), measured: now.elapsed });
        self.do_not_disturb = presence.do_not_disturb;
        if self.is_away(settings, now) {
            let is_pause =
                |earlier: &Absence| !earlier.is_summarised && now.unix_ms < earlier.until + HOURS_BACK_MS;
            let left = now.unix_ms.saturating_sub(presence.idle_ms.unwrap_or(0));
            let from = self.absence.filter(is_pause).map_or(left, |earlier| earlier.from);
            self.absence = Some(Absence { from, until: now.unix_ms, is_summarised: false });
        }
    }

    pub fn take_absence(&mut self, now: Now) -> Option<u64> {
        let absence = self.absence.as_mut().filter(|absence| now.unix_ms < absence.until + DAY_MS)?;
        absence.is_summarised = true;
        Some(absence.from)
    }

    pub fn idle(&self, now: Now) -> Option<Duration> {
        self.last_input.map(|input| input.idle.saturating_add(now.elapsed.saturating_sub(input.measured)))
    }

    pub fn is_away(&self, settings: &Settings, now: Now) -> bool {
        self.idle(now).is_some_and(|idle| idle >= settings.alerts.away_seconds.duration())
    }

    pub fn active_mute(&self, now: Now) -> Option<Mute> {
        self.mute.filter(|mute| mute.until.is_none_or(|until| until > now.unix_ms))
    }

    pub fn silence(&self, settings: &Settings, now: Now) -> Option<Silence> {
        if let Some(mute) = self.active_mute(now) {
            let lasts = mute.until.map(|until| Duration::from_millis(until - now.unix_ms));
            return Some(Silence { reason: "Beckon is muted", lasts });
        }
        if self.do_not_disturb && settings.sound.follow_do_not_disturb {
            return Some(Silence { reason: "Do Not Disturb is on", lasts: None });
        }
        let lasts = settings.sound.quiet_hours.remaining(now.seconds_into_day)?;
        Some(Silence { reason: "these are quiet hours", lasts: Some(lasts) })
    }
}
