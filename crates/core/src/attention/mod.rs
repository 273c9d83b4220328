//! Who is told what, when. This file keeps the alerts; `policy` judges each one.

mod policy;
mod pushes;
#[cfg(test)]
mod tests;
mod user;

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use self::policy::{Stage, Tracked};
use self::pushes::Pushes;
use self::user::User;
use crate::alert::{Alert, AlertKind};
use crate::board::Turn;
use crate::event::{Event, Mute};
use crate::ids::{AlertId, ClientId, SessionId};
use crate::presence::{Focus, Presence};
use crate::session::{OWN_AGENT, Session, Speech};
use crate::settings::Settings;
use crate::time::{Deadlines, Now};

/// Long enough for the desk to start on a busy machine. After it, focus is unknown, which means alert.
const PRESENCE_PATIENCE: Duration = Duration::from_millis(400);
/// A script can fail a thousand runs in a row, and nobody reads a thousand notices.
const ENDED_SESSIONS_KEPT: usize = 20;

#[derive(Debug, Default)]
pub(crate) struct Attention {
    alerts: HashMap<AlertId, Tracked>,
    by_session: HashMap<SessionId, Watched>,
    ended_sessions: VecDeque<SessionId>,
    deadlines: Deadlines<AlertId>,
    user: User,
    pushes: Pushes,
    arrivals: u64,
}

/// A session with alerts. Its focus is forgotten with the last of them, since nobody follows it after that.
#[derive(Debug, Default)]
struct Watched {
    alerts: Vec<AlertId>,
    focus: Focus,
}

impl Attention {
    pub fn raise(&mut self, alert: Alert, session: &Session, settings: &Settings, turn: &mut Turn) {
        self.track(alert, session, false, settings, turn);
    }

    pub fn link(&mut self, client: ClientId) {
        self.user.links.insert(client);
    }

    /// With the last link gone, alerts for whatever the user's own machine has not taken.
    pub fn unlink(&mut self, client: ClientId, settings: &Settings, turn: &mut Turn) {
        if self.user.links.remove(&client) && self.user.links.is_empty() {
            let held = self
                .alerts
                .iter_mut()
                .filter_map(|(id, tracked)| Some((id.clone(), tracked.relayed.take()?)));
            held.collect::<Vec<_>>().iter().for_each(|(id, session)| self.begin(id, session, settings, turn));
        }
    }

    pub fn take_absence(&mut self, now: Now) -> Option<u64> {
        self.user.take_absence(now)
    }

    pub fn end_decision(&mut self, id: &AlertId, turn: &mut Turn) {
        self.pushes.end_decision(id, turn);
        self.end(id, turn);
    }

    /// A test ignores focus and the switch for its kind: the user asked to see it.
    pub fn raise_test(&mut self, alert: Alert, session: &Session, settings: &Settings, turn: &mut Turn) {
        self.make_room(&session.facts.id, |_| true, turn);
        self.track(alert, session, true, settings, turn);
    }

    fn end(&mut self, id: &AlertId, turn: &mut Turn) {
        let Some(tracked) = self.alerts.remove(id) else { return };
        if tracked.alert.tier.is_some() {
            self.pushes.take(id);
        }
        self.deadlines.set(id, None);
        if let Some(watched) = self.by_session.get_mut(&tracked.alert.session) {
            watched.alerts.retain(|other| other != id);
            if watched.alerts.is_empty() {
                self.by_session.remove(&tracked.alert.session);
            }
        }
        match tracked.stage {
            Stage::Shown { .. } => turn.emit(Event::AlertEnded { id: id.clone() }),
            Stage::Pending { .. } => turn.note(format!("{id}: no alert, since it ended at once")),
            Stage::Resting { .. } | Stage::Over => {}
        }
    }

    /// What a session did without asking stays true however it goes on, so that notice stays.
    pub fn end_notices(&mut self, session: &SessionId, turn: &mut Turn) {
        self.make_room(session, |_| false, turn);
    }

    /// As that, with those of the risky notices that `also` picks.
    pub fn make_room(&mut self, session: &SessionId, also: impl Fn(&Alert) -> bool, turn: &mut Turn) {
        self.pushes.end_notice(session);
        for id in self.alerts_of(session) {
            let alert = &self.alerts[&id].alert;
            if alert.decision.is_none() && (alert.tier.is_none() || also(alert)) {
                self.end(&id, turn);
            }
        }
    }

    /// A run that finishes or fails and then exits still has its notice to give.
    pub fn outlive_session(&mut self, session: &SessionId, turn: &mut Turn) {
        if self.by_session.contains_key(session) {
            self.ended_sessions.retain(|ended| self.by_session.contains_key(ended));
            self.ended_sessions.push_back(session.clone());
        }
        if self.ended_sessions.len() > ENDED_SESSIONS_KEPT
            && let Some(oldest) = self.ended_sessions.pop_front()
        {
            self.make_room(&oldest, |_| true, turn);
        }
    }

    pub fn dismiss(&mut self, id: &AlertId, settings: &Settings, turn: &mut Turn) {
        if let Some(tracked) = self.alerts.get_mut(id) {
            tracked.put_away("dismissed", turn);
            self.review(id, settings, turn);
        }
    }

    pub fn observe(&mut self, presence: &Presence, settings: &Settings, turn: &mut Turn) {
        let was_undisturbed = self.user.do_not_disturb;
        self.user.observe(presence, settings, turn.now);
        self.pushes.observe(&self.user, settings, turn);
        self.set_focus(&presence.focus, settings, turn);
        if was_undisturbed && !self.user.do_not_disturb {
            self.review_all(settings, turn);
        }
    }

    pub fn set_focus(&mut self, focus: &[(SessionId, Focus)], settings: &Settings, turn: &mut Turn) {
        for (session, focus) in focus {
            let Some(watched) = self.by_session.get_mut(session) else { continue };
            watched.focus = *focus;
            for id in self.alerts_of(session) {
                self.stop_waiting(&id, turn.now);
                self.review(&id, settings, turn);
            }
        }
    }

    pub fn lose_presence(&mut self, settings: &Settings, turn: &mut Turn) {
        self.user.last_input = None;
        for watched in self.by_session.values_mut() {
            watched.focus = Focus::Unknown;
        }
        self.review_all(settings, turn);
    }

    pub fn set_mute(&mut self, mute: Option<Mute>, settings: &Settings, turn: &mut Turn) {
        self.user.mute = mute;
        self.review_all(settings, turn);
    }

    /// After a change of settings, so that private mode covers what is already on screen.
    pub fn refresh(&mut self, settings: &Settings, turn: &mut Turn) {
        for (_, alert) in self.on_screen(settings) {
            turn.emit(Event::Alert { alert });
        }
        self.review_all(settings, turn);
    }

    pub fn tick(&mut self, settings: &Settings, turn: &mut Turn) {
        self.pushes.tick(turn);
        for id in self.deadlines.take_due(turn.now.elapsed) {
            self.review(&id, settings, turn);
        }
    }

    pub fn next_deadline(&self) -> Option<Duration> {
        self.deadlines.next().into_iter().chain(self.pushes.next_deadline()).min()
    }

    pub fn mute(&self, now: Now) -> Option<Mute> {
        self.user.active_mute(now)
    }

    pub fn is_silent(&self, settings: &Settings, now: Now) -> bool {
        self.user.silence(settings, now).is_some()
    }

    pub fn on_screen(&self, settings: &Settings) -> impl Iterator<Item = (u64, Alert)> {
        let shown = self.alerts.values().filter(|tracked| matches!(tracked.stage, Stage::Shown { .. }));
        shown.map(|tracked| (tracked.arrival, tracked.for_screen(settings)))
    }

    /// Focus, except that a user who is away is elsewhere whichever window has it.
    pub fn whereabouts(&self, session: &SessionId, settings: &Settings, now: Now) -> Focus {
        let focus = self.by_session.get(session).map_or(Focus::Unknown, |watched| watched.focus);
        if self.user.is_away(settings, now) { Focus::Elsewhere } else { focus }
    }

    fn track(
        &mut self,
        alert: Alert,
        session: &Session,
        is_test: bool,
        settings: &Settings,
        turn: &mut Turn,
    ) {
        let id = alert.id.clone();
        self.arrivals += 1;
        self.by_session.entry(alert.session.clone()).or_default().alerts.push(id.clone());
        // A chat reads out the whole reply itself, and what the turn did.
        let is_said = alert.kind == AlertKind::Finished && session.facts.speech == Speech::On;
        let speech = if is_said { Speech::Off } else { session.facts.speech };
        let mut tracked = Tracked::new(alert, self.arrivals, speech, is_test);
        // A link carries only this machine's own agents.
        let is_relayed =
            !self.user.links.is_empty() && session.facts.host.is_none() && session.facts.agent != OWN_AGENT;
        tracked.relayed = is_relayed.then(|| session.clone());
        self.alerts.insert(id.clone(), tracked);
        if !is_relayed {
            self.begin(&id, session, settings, turn);
        }
    }

    fn begin(&mut self, id: &AlertId, session: &Session, settings: &Settings, turn: &mut Turn) {
        let Some(tracked) = self.alerts.get_mut(id) else { return };
        tracked.stage = Stage::Pending { until: turn.now.elapsed + PRESENCE_PATIENCE };
        let is_wanted = settings.phone.pushes() && settings.alerts.is_on(tracked.alert.kind);
        if is_wanted && !session.facts.is_off_phone && !tracked.is_test {
            self.pushes.raise(&tracked.alert, settings, turn);
        }
        self.review(id, settings, turn);
        if self.alerts.contains_key(id) {
            turn.emit(Event::PresenceWanted { session: session.clone() });
        }
    }

    fn stop_waiting(&mut self, id: &AlertId, now: Now) {
        if let Some(Tracked { stage: Stage::Pending { until }, .. }) = self.alerts.get_mut(id) {
            *until = now.elapsed;
        }
    }

    fn review(&mut self, id: &AlertId, settings: &Settings, turn: &mut Turn) {
        let Some(tracked) = self.alerts.get(id) else { return };
        let whereabouts = self.whereabouts(&tracked.alert.session, settings, turn.now);
        let Some(tracked) = self.alerts.get_mut(id) else { return };
        let deadline = tracked.review(whereabouts, &self.user, settings, turn);
        if tracked.stage == Stage::Over { self.end(id, turn) } else { self.deadlines.set(id, deadline) }
    }

    fn review_all(&mut self, settings: &Settings, turn: &mut Turn) {
        let mut ids: Vec<_> = self.alerts.iter().map(|(id, tracked)| (tracked.arrival, id.clone())).collect();
        ids.sort();
        for (_, id) in ids {
            self.review(&id, settings, turn);
        }
    }

    fn alerts_of(&self, session: &SessionId) -> Vec<AlertId> {
        self.by_session.get(session).map(|watched| watched.alerts.clone()).unwrap_or_default()
    }
}
