//! What is known of the user: whether they are there, and whether they want quiet.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::event::Mute;
use crate::ids::ClientId;
use crate::presence::Presence;
use crate::settings::Settings;
use crate::time::Now;

#[derive(Debug, Default)]
pub(super) struct User {
    pub last_input: Option<LastInput>,
    pub do_not_disturb: bool,
    pub mute: Option<Mute>,
    /// The start of their latest absence, in Unix milliseconds.
    pub left: Option<u64>,
    /// The clients through which they are told on another machine.
    pub links: BTreeSet<ClientId>,
}

/// Kept as an idle time, since the input may date from before the board's clock began.
#[derive(Debug, Clone, Copy)]
pub(super) struct LastInput {
    idle: Duration,
    measured: Duration,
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
            self.left = presence.idle_ms.map(|idle| now.unix_ms.saturating_sub(idle));
        }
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
