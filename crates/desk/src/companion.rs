//! The desk's process: the hub starts it for an alert, and it leaves soon after the last.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use beckon_core::alert::Alert;
use beckon_core::event::{Event, Snapshot};
use beckon_core::ids::AlertId;
use beckon_core::settings::Settings;
use beckon_core::settings::desk::AlertStyle;
use beckon_protocol::client::{self, Client, Hub, Incoming, Start};
use beckon_protocol::messages::Call;
use beckon_protocol::paths::Paths;
use beckon_protocol::version::Build;
use beckon_protocol::{log, settings};

use crate::Error;
use crate::card::Cards;
use crate::fallback::Fallback;
use crate::lookout::{self, Errand};
use crate::mailbox::{Mailbox, Message};

/// Requests come in runs, and a desk that is already there shows the next one sooner.
const LINGER: Duration = Duration::from_secs(10);

/// Every alert begins with `PresenceWanted`. `Alert` itself is left out: replayed late, it could outlive its end.
pub fn is_needed_for(event: &Event, _settings: &Settings) -> bool {
    matches!(
        event,
        Event::PresenceWanted { .. }
            | Event::Reveal { .. }
            | Event::Open { .. }
            | Event::Notify { .. }
            | Event::Listening { listening: Some(_) }
    )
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
        settings: settings::in_force(paths),
        cards: Cards::new(hub.clone(), mailbox.poster()),
        can_draw: true,
        readings: Vec::new(),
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

struct Desk {
    paths: Paths,
    settings: Settings,
    hub: Arc<Client>,
    lookout: Sender<Errand>,
    board: Snapshot,
    cards: Cards,
    /// False from a failure until the next alert, which tries again.
    can_draw: bool,
    fallback: Fallback,
    /// For a screen reader, once it is known which alerts became notifications.
    readings: Vec<(Option<AlertId>, String)>,
    last_needed: Instant,
}

impl Desk {
    fn turn(&mut self, mailbox: &Mailbox) -> ControlFlow<()> {
        let was_busy = self.is_busy();
        let leaves_in = (!was_busy).then(|| LINGER.saturating_sub(self.last_needed.elapsed()));
        for message in mailbox.wait(leaves_in.into_iter().chain(self.cards.patience()).min()) {
            self.handle(message)?;
        }
        self.show();
        if was_busy || self.is_busy() {
            self.last_needed = Instant::now();
        }
        if self.last_needed.elapsed() < LINGER { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn is_busy(&self) -> bool {
        !self.board.decisions.is_empty() || self.cards.is_on_screen() || self.fallback.has_notifications()
    }

    fn handle(&mut self, message: Message) -> ControlFlow<()> {
        match message {
            Message::Hub(Incoming::Event(event)) => self.on_event(&event),
            // The next hub starts a desk of its own.
            Message::Hub(Incoming::Closed { .. }) => return ControlFlow::Break(()),
            Message::Hub(_) => {}
            Message::Card(input) => {
                self.cards.on_input(input, &self.board).into_iter().for_each(|alert| self.go_to(alert))
            }
            Message::Notification { alert, clicked: true } => self.go_to(alert),
            Message::Notification { alert, clicked: false } => self.hub.send(Call::Dismiss(alert)),
        }
        ControlFlow::Continue(())
    }

    fn on_event(&mut self, event: &Event) {
        self.board.apply(event);
        self.cards.on_event(event, &self.board, &self.settings);
        self.can_draw |= self.board.alerts.is_empty() || matches!(event, Event::Open { .. });
        match event {
            Event::Notify { alert, text } => {
                self.readings.push((alert.clone(), text.clone()));
                self.last_needed = Instant::now();
            }
            Event::PresenceWanted { session } => {
                self.fallback.expect_alert_from(&session.facts.id);
                self.last_needed = Instant::now();
            }
            Event::Reveal { .. } => self.last_needed = Instant::now(),
            Event::SettingsChanged => self.settings = settings::in_force(&self.paths),
            _ => {}
        }
    }

    fn show(&mut self) {
        self.fallback.keep_only(&self.board.alerts);
        let style = self.settings.desk.style;
        if style != AlertStyle::Off {
            self.fallback.ring_for_remote_users(&self.board);
        }
        let wants_card = |alert: &&Alert| style == AlertStyle::Card && !self.fallback.has_told(&alert.id);
        let alerts: Vec<&Alert> = self.board.alerts.iter().filter(wants_card).collect();
        if self.can_draw
            && let Err(cause) = self.cards.show(&alerts, &self.board, &self.settings)
        {
            log::write(&self.paths, "desk", format!("no card: {cause}"));
            self.can_draw = false;
        }
        if style != AlertStyle::Off && !(style == AlertStyle::Card && self.can_draw) {
            self.fallback.tell(&self.board, style);
        }
        for (alert, text) in self.readings.drain(..) {
            self.fallback.tell_screen_reader(alert.as_ref(), &text);
        }
    }

    fn go_to(&mut self, id: AlertId) {
        let alerting = self.board.alerts.iter().find(|alert| alert.id == id).map(|alert| &alert.session);
        let deciding = || self.board.decision(&id.0.as_str().into()).map(|decision| &decision.session);
        let Some(session) = alerting.or_else(deciding).cloned() else { return };
        if self.board.session(&session).is_some() {
            self.hub.send(Call::GoTo(session));
        } else {
            // The hub has forgotten a session that has ended, but its terminal may still be open.
            let _ = self.lookout.send(Errand::RevealEnded(session));
        }
        self.hub.send(Call::Dismiss(id));
    }
}
