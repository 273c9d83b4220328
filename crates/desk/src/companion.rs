//! The desk's process: the hub starts it for an alert, and it leaves soon after the last.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use beckon_core::event::{Event, Snapshot};
use beckon_core::ids::AlertId;
use beckon_core::settings::Settings;
use beckon_core::settings::desk::{AlertStyle, DeskSettings};
use beckon_protocol::client::{self, Client, Hub, Incoming, Start};
use beckon_protocol::messages::Call;
use beckon_protocol::paths::Paths;
use beckon_protocol::settings;
use beckon_protocol::version::Build;

use crate::Error;
use crate::fallback::Fallback;
use crate::lookout::{self, Errand};
use crate::mailbox::{Mailbox, Message};

/// Requests come in runs, and a desk that is already there shows the next one sooner.
const LINGER: Duration = Duration::from_secs(10);

/// Every alert begins with `PresenceWanted`. `Alert` itself is left out: replayed late, it could outlive its end.
pub fn is_needed_for(event: &Event, _settings: &Settings) -> bool {
    matches!(event, Event::PresenceWanted { .. } | Event::Reveal { .. })
}

/// Must run on the main thread.
pub fn run(paths: &Paths) -> Result<(), Error> {
    let mailbox = Mailbox::new();
    let (lookout, errands) = mpsc::channel();
    let (poster, to_lookout) = (mailbox.poster(), lookout.clone());
    let receive = move |incoming: Incoming| {
        if let Incoming::Event(event) = &incoming {
            let _ = to_lookout.send(Errand::Event(event.clone()));
        }
        poster.post(Message::Hub(incoming));
    };
    let build = Build::current().map_err(client::Error::Unreachable)?;
    let hub = Arc::new(Client::open(paths, &build, Start::Never, receive)?);
    hub.send(Call::Subscribe);
    lookout::start(paths.clone(), hub.clone(), errands);

    let mut desk = Desk {
        paths: paths.clone(),
        settings: read_settings(paths).unwrap_or_default(),
        hub,
        lookout,
        board: Snapshot::default(),
        fallback: Fallback::new(paths.clone(), mailbox.poster()),
        last_needed: Instant::now(),
    };
    while desk.turn(&mailbox).is_continue() {}
    desk.fallback.keep_only(&[]);
    Ok(())
}

/// None while the file is broken, which `doctor` and the hub's log report.
pub fn read_settings(paths: &Paths) -> Option<DeskSettings> {
    settings::load(&paths.settings_file()).ok().map(|settings| settings.desk)
}

struct Desk {
    paths: Paths,
    settings: DeskSettings,
    hub: Arc<Client>,
    lookout: Sender<Errand>,
    board: Snapshot,
    fallback: Fallback,
    last_needed: Instant,
}

impl Desk {
    fn turn(&mut self, mailbox: &Mailbox) -> ControlFlow<()> {
        let was_busy = self.is_busy();
        let leaves_in = (!was_busy).then(|| LINGER.saturating_sub(self.last_needed.elapsed()));
        for message in mailbox.wait(leaves_in) {
            self.handle(message)?;
        }
        self.show();
        if was_busy || self.is_busy() {
            self.last_needed = Instant::now();
        }
        if self.last_needed.elapsed() < LINGER { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn is_busy(&self) -> bool {
        !self.board.decisions.is_empty() || self.fallback.has_notifications()
    }

    fn handle(&mut self, message: Message) -> ControlFlow<()> {
        match message {
            Message::Hub(Incoming::Event(event)) => self.on_event(&event),
            // The next hub starts a desk of its own.
            Message::Hub(Incoming::Closed { .. }) => return ControlFlow::Break(()),
            Message::Hub(_) => {}
            Message::Notification { alert, clicked: true } => self.go_to(alert),
            Message::Notification { alert, clicked: false } => self.hub.send(Call::Dismiss(alert)),
        }
        ControlFlow::Continue(())
    }

    fn on_event(&mut self, event: &Event) {
        self.board.apply(event);
        match event {
            Event::PresenceWanted { session } => {
                self.fallback.expect_alert_from(&session.facts.id);
                self.last_needed = Instant::now();
            }
            Event::Reveal { .. } => self.last_needed = Instant::now(),
            Event::SettingsChanged => {
                if let Some(settings) = read_settings(&self.paths) {
                    self.settings = settings;
                }
            }
            _ => {}
        }
    }

    fn show(&mut self) {
        self.fallback.keep_only(&self.board.alerts);
        let style = self.settings.style;
        if style == AlertStyle::Off {
            return;
        }
        self.fallback.ring_for_remote_users(&self.board);
        self.fallback.tell(&self.board, style);
    }

    fn go_to(&mut self, id: AlertId) {
        let Some(alert) = self.board.alerts.iter().find(|alert| alert.id == id) else { return };
        if self.board.session(&alert.session).is_some() {
            self.hub.send(Call::GoTo(alert.session.clone()));
        } else {
            // The hub has forgotten a session that has ended, but its terminal may still be open.
            let _ = self.lookout.send(Errand::RevealEnded(alert.session.clone()));
        }
        self.hub.send(Call::Dismiss(id));
    }
}
