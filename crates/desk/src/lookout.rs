//! Tells the hub where the user is, and takes them to a session. It has its own thread, since an alert waits for it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use beckon_core::event::{Event, Snapshot};
use beckon_core::ids::SessionId;
use beckon_core::presence::Presence;
use beckon_protocol::client::{Client, Hub};
use beckon_protocol::log;
use beckon_protocol::messages::Call;
use beckon_protocol::paths::Paths;
use beckon_protocol::settings;

use crate::place::{self, Survey, Trail, WindowId};
use crate::platform::Desktop;

const GLANCE_EVERY: Duration = Duration::from_millis(300);
/// Without input little can change, and a full look may start tmux.
const FULL_LOOK_EVERY: Duration = Duration::from_secs(2);
/// A session is followed at least this long, since its alert only appears once we have answered.
const FOLLOW_AT_LEAST: Duration = Duration::from_secs(2);

pub enum Errand {
    Event(Box<Event>),
    RevealEnded(SessionId),
}

pub fn start(paths: Paths, hub: Arc<Client>, errands: Receiver<Errand>) {
    std::thread::spawn(move || {
        let (desktop, board, followed) = (Desktop::open(), Snapshot::default(), HashMap::new());
        Lookout { paths, hub, desktop, board, followed, last: None }.run(&errands);
    });
}

struct Lookout {
    paths: Paths,
    hub: Arc<Client>,
    desktop: Desktop,
    board: Snapshot,
    followed: HashMap<SessionId, (Trail, Instant)>,
    last: Option<Look>,
}

struct Look {
    when: Instant,
    active: Option<WindowId>,
}

impl Lookout {
    fn run(&mut self, errands: &Receiver<Errand>) {
        let mut next_glance = Instant::now();
        loop {
            let until_glance = next_glance.saturating_duration_since(Instant::now());
            let first = match errands.recv_timeout(if self.followed.is_empty() {
                Duration::MAX
            } else {
                until_glance
            }) {
                Err(RecvTimeoutError::Disconnected) => return,
                received => received.ok(),
            };
            for errand in first.into_iter().chain(errands.try_iter()) {
                self.handle(errand);
            }
            if self.last.is_none() || Instant::now() >= next_glance {
                self.forget_the_settled();
                self.glance();
                next_glance = Instant::now() + GLANCE_EVERY;
            }
        }
    }

    fn handle(&mut self, errand: Errand) {
        let event = match errand {
            Errand::Event(event) => event,
            Errand::RevealEnded(id) => {
                return self.followed.get(&id).into_iter().for_each(|(trail, _)| self.reveal(trail));
            }
        };
        self.board.apply(&event);
        match *event {
            Event::Snapshot(_) => {
                let unsettled = unsettled(&self.board);
                let sessions =
                    self.board.sessions.iter().filter(|session| unsettled.contains(&session.facts.id));
                let follow = |facts| (Trail::of(facts), Instant::now());
                self.followed =
                    sessions.map(|session| (session.facts.id.clone(), follow(&session.facts))).collect();
                self.last = None;
            }
            Event::PresenceWanted { session } => {
                self.followed.insert(session.facts.id.clone(), (Trail::of(&session.facts), Instant::now()));
                self.last = None;
            }
            Event::Reveal { session } => self.reveal(&Trail::of(&session.facts)),
            _ => {}
        }
    }

    fn forget_the_settled(&mut self) {
        let unsettled = unsettled(&self.board);
        self.followed.retain(|id, (_, since)| unsettled.contains(id) || since.elapsed() < FOLLOW_AT_LEAST);
    }

    fn glance(&mut self) {
        if self.followed.is_empty() {
            return;
        }
        let (idle, active) = (self.desktop.idle(), self.desktop.active());
        let is_unchanged = |last: &Look| {
            let since = last.when.elapsed();
            since < FULL_LOOK_EVERY && last.active == active && idle.is_none_or(|idle| idle > since)
        };
        if self.last.as_ref().is_some_and(is_unchanged) {
            return;
        }
        self.last = Some(Look { when: Instant::now(), active });
        let mut survey = Survey::new(self.desktop.windows(), active);
        self.hub.send(Call::Presence(Presence {
            idle_ms: idle.map(|idle| idle.as_millis() as u64),
            do_not_disturb: self.desktop.do_not_disturb(),
            focus: self.followed.iter().map(|(id, (trail, _))| (id.clone(), survey.focus(trail))).collect(),
        }));
    }

    fn reveal(&self, trail: &Trail) {
        let editor = settings::in_force(&self.paths).desk.editor;
        let outcome = place::reveal(trail, &self.desktop, &editor, &self.paths);
        log::write(&self.paths, "desk", format!("{}: {outcome}", trail.facts.id));
    }
}

/// The sessions that have a decision or an alert.
fn unsettled(board: &Snapshot) -> HashSet<&SessionId> {
    let deciding = board.decisions.iter().map(|decision| &decision.session);
    deciding.chain(board.alerts.iter().map(|alert| &alert.session)).collect()
}
