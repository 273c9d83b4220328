//! Desktop notifications. They carry no Allow button, since another program's button cannot be guarded.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use beckon_core::ids::AlertId;
use beckon_protocol::platform::session_bus;
use zbus::MatchRule;
use zbus::blocking::{Connection, MessageIterator};
use zbus::export::serde::Serialize;
use zbus::zvariant::{DynamicType, Value};

use super::bus::{NOTIFICATIONS, NOTIFICATIONS_PATH};
use crate::mailbox::{Message, Poster};

/// The first call may have to start the server.
const CALL_PATIENCE: Duration = Duration::from_secs(5);
const NEVER_EXPIRES: i32 = 0;
const BRIEF_MS: i32 = 4000;
const CLOSED_BY_THE_USER: u32 = 2;

pub struct Notifier {
    poster: Poster,
    server: Option<Server>,
    posted: Posted,
}

struct Server {
    bus: Connection,
    reads_markup: bool,
}

/// The server's number for each alert's notification.
#[derive(Clone, Default)]
struct Posted(Arc<Mutex<HashMap<AlertId, u32>>>);

impl Notifier {
    pub fn new(poster: Poster) -> Notifier {
        Notifier { poster, server: None, posted: Posted::default() }
    }

    /// Posting the same alert again changes its notification.
    pub fn post(&mut self, alert: &AlertId, title: &str, body: &str, stays: bool) -> Result<(), String> {
        let server = match self.server.take() {
            Some(server) => server,
            None => self.meet(session_bus::connect(CALL_PATIENCE)?).map_err(|error| error.to_string())?,
        };
        let server = self.server.insert(server);
        // Some servers read markup without saying so.
        let body = if server.reads_markup { escape(body.trim()) } else { body.trim().replace('<', "‹") };
        // Beckon has its own sounds, and a request must not stay in the server's history.
        let hints = HashMap::from([("suppress-sound", Value::from(true)), ("transient", Value::from(true))]);
        let replaces = self.posted.lock().get(alert).copied().unwrap_or(0);
        let actions = vec!["default", "Open"];
        let notification = (
            "Beckon",
            replaces,
            "utilities-terminal",
            title,
            body,
            actions,
            hints,
            if stays { NEVER_EXPIRES } else { BRIEF_MS },
        );
        let number = call(&server.bus, "Notify", &notification).and_then(|reply| reply.body().deserialize());
        self.posted.lock().insert(alert.clone(), number.map_err(|error| error.to_string())?);
        Ok(())
    }

    pub fn close(&mut self, alert: &AlertId) {
        let number = self.posted.lock().remove(alert);
        if let (Some(number), Some(server)) = (number, &self.server) {
            let _ = call(&server.bus, "CloseNotification", &number);
        }
    }

    fn meet(&self, bus: Connection) -> zbus::Result<Server> {
        let capabilities: Vec<String> = call(&bus, "GetCapabilities", &())?.body().deserialize()?;
        let rule =
            MatchRule::builder().msg_type(zbus::message::Type::Signal).interface(NOTIFICATIONS)?.build();
        let signals = MessageIterator::for_match_rule(rule, &bus, None)?;
        let (poster, posted) = (self.poster.clone(), self.posted.clone());
        std::thread::spawn(move || {
            for (number, clicked) in signals.flatten().filter_map(|signal| reaction(&signal)) {
                if let Some((alert, _)) = posted.lock().iter().find(|(_, posted)| **posted == number) {
                    poster.post(Message::Notification { alert: alert.clone(), clicked });
                }
            }
        });
        Ok(Server { bus, reads_markup: capabilities.iter().any(|capability| capability == "body-markup") })
    }
}

impl Posted {
    fn lock(&self) -> MutexGuard<'_, HashMap<AlertId, u32>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn call(
    bus: &Connection,
    method: &str,
    arguments: &(impl Serialize + DynamicType),
) -> zbus::Result<zbus::Message> {
    bus.call_method(Some(NOTIFICATIONS), NOTIFICATIONS_PATH, Some(NOTIFICATIONS), method, arguments)
}

/// Which notification the user dealt with, and whether by a click.
fn reaction(signal: &zbus::Message) -> Option<(u32, bool)> {
    match signal.header().member()?.as_str() {
        "ActionInvoked" => {
            signal.body().deserialize::<(u32, String)>().ok().map(|(number, _)| (number, true))
        }
        "NotificationClosed" => {
            let (number, reason): (u32, u32) = signal.body().deserialize().ok()?;
            (reason == CLOSED_BY_THE_USER).then_some((number, false))
        }
        _ => None,
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
