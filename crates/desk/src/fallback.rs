//! Tells the user of the alerts that get no card: by a notification, else in the terminal, and only once.

use std::collections::{HashMap, HashSet};

use beckon_core::alert::Alert;
use beckon_core::event::Snapshot;
use beckon_core::ids::{AlertId, SessionId};
use beckon_core::settings::desk::AlertStyle;
use beckon_protocol::log;
use beckon_protocol::paths::Paths;

use crate::bell;
use crate::mailbox::Poster;
use crate::platform::Notifier;

pub struct Fallback {
    paths: Paths,
    notifier: Notifier,
    told: HashMap<AlertId, Told>,
    /// The sessions that this process was woken for. An earlier one has rung for the others' alerts.
    fresh: HashSet<SessionId>,
    readings: u64,
}

enum Told {
    /// As it was when last posted.
    ByNotification(Box<Alert>),
    Otherwise,
}

impl Fallback {
    pub fn new(paths: Paths, poster: Poster) -> Fallback {
        Fallback {
            paths,
            notifier: Notifier::new(poster),
            told: HashMap::new(),
            fresh: HashSet::new(),
            readings: 0,
        }
    }

    pub fn expect_alert_from(&mut self, session: &SessionId) {
        self.fresh.insert(session.clone());
    }

    /// Rings for the alerts of users who are not at this screen, so that those get nothing else.
    pub fn ring_for_remote_users(&mut self, board: &Snapshot) {
        for alert in &board.alerts {
            let is_remote = board.session(&alert.session).is_some_and(bell::is_remote);
            if is_remote && !self.has_told(&alert.id) && self.ring(alert, board) {
                self.told.insert(alert.id.clone(), Told::Otherwise);
            }
        }
    }

    pub fn tell(&mut self, board: &Snapshot, style: AlertStyle) {
        for alert in &board.alerts {
            let has_changed =
                |told: &Told| matches!(told, Told::ByNotification(posted) if **posted != *alert);
            let told = match self.told.get(&alert.id).map(has_changed) {
                Some(true) if self.notify(alert) => Told::ByNotification(Box::new(alert.clone())),
                Some(_) => continue,
                None if style <= AlertStyle::Notification && self.notify(alert) => {
                    Told::ByNotification(Box::new(alert.clone()))
                }
                None if !self.fresh.contains(&alert.session) => continue,
                None => {
                    self.ring(alert, board);
                    Told::Otherwise
                }
            };
            self.told.insert(alert.id.clone(), told);
        }
    }

    /// A reader ignores a card that has no focus, but reads a notification.
    pub fn tell_screen_reader(&mut self, alert: Option<&AlertId>, text: &str) {
        if matches!(alert.and_then(|alert| self.told.get(alert)), Some(Told::ByNotification(_))) {
            return;
        }
        // A reader says nothing when a notification only changes.
        self.readings += 1;
        if let Err(cause) =
            self.notifier.post(&AlertId(format!("reading-{}", self.readings)), "Beckon", text, false)
        {
            log::write(&self.paths, "desk", format!("no notification for the screen reader: {cause}"));
        }
    }

    /// Closes the notifications of all but these.
    pub fn keep_only(&mut self, alerts: &[Alert]) {
        let live: HashSet<&AlertId> = alerts.iter().map(|alert| &alert.id).collect();
        for (id, _) in self.told.extract_if(|id, _| !live.contains(id)) {
            self.notifier.close(&id);
        }
    }

    pub fn has_told(&self, alert: &AlertId) -> bool {
        self.told.contains_key(alert)
    }

    pub fn has_notifications(&self) -> bool {
        self.told.values().any(|told| matches!(told, Told::ByNotification(_)))
    }

    fn notify(&mut self, alert: &Alert) -> bool {
        let body = format!("{}\n{}", alert.words.sentence, alert.words.origin());
        let posted = self.notifier.post(&alert.id, &alert.words.kind_and_tier(), &body, true);
        match &posted {
            Ok(()) => self.log(alert, "shown as a notification"),
            Err(cause) => self.log(alert, &format!("no notification: {cause}")),
        }
        posted.is_ok()
    }

    fn ring(&self, alert: &Alert, board: &Snapshot) -> bool {
        let session = board.session(&alert.session).filter(|_| self.fresh.contains(&alert.session));
        let has_rung = session.is_some_and(|session| bell::ring(session, &alert.words));
        if has_rung {
            self.log(alert, "signalled in its terminal");
        }
        has_rung
    }

    fn log(&self, alert: &Alert, what: &str) {
        log::write(&self.paths, "desk", format!("{}: {what}", alert.id));
    }
}
