//! A subscription that survives the hub: after each `Closed` it reconnects, and a new snapshot follows.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use crate::client::{Client, Error, Hub, Incoming, Start, lock};
use crate::messages::{Call, Response};
use crate::paths::Paths;
use crate::version::Build;

const RETRY: Duration = Duration::from_millis(250);
/// Nothing can tell us that a stopped hub is back, so we look, ever less often.
const LONGEST_RETRY: Duration = Duration::from_secs(5);

/// What to do once the user has stopped the hub. A crashed one is always started again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AfterStop {
    WaitForIt,
    /// For a driven session, which cannot ask anything without a hub.
    StartItAgain,
}

#[derive(Clone)]
pub struct Follower {
    current: Arc<Mutex<Arc<Client>>>,
}

impl Follower {
    /// `receive` runs on another thread. Its first message is a snapshot.
    pub fn start(
        paths: &Paths,
        after_stop: AfterStop,
        receive: impl Fn(Incoming) + Clone + Send + 'static,
    ) -> Result<Follower, Error> {
        let (paths, build) = (paths.clone(), Build::current().map_err(Error::Unreachable)?);
        let (closing, closings) = mpsc::channel();
        let receive = move |incoming: Incoming| {
            let stopped = if let Incoming::Closed { stopped } = incoming { Some(stopped) } else { None };
            receive(incoming);
            if let Some(stopped) = stopped {
                let _ = closing.send(stopped);
            }
        };
        let open = move |start| Client::open(&paths, &build, start, receive.clone()).map(Arc::new);
        let follower = Follower { current: Arc::new(Mutex::new(open(Start::IfNeeded)?)) };
        follower.send(Call::Subscribe);
        let current = Arc::downgrade(&follower.current);
        std::thread::spawn(move || reconnect(&current, &closings, after_stop, open));
        Ok(follower)
    }

    fn client(&self) -> Arc<Client> {
        lock(&self.current).clone()
    }
}

impl Hub for Follower {
    fn call(&self, call: Call) -> Result<Response, Error> {
        self.client().call(call)
    }

    fn send(&self, call: Call) {
        self.client().send(call);
    }
}

fn reconnect(
    current: &Weak<Mutex<Arc<Client>>>,
    closings: &Receiver<bool>,
    after_stop: AfterStop,
    open: impl Fn(Start) -> Result<Arc<Client>, Error>,
) {
    for stopped in closings {
        let start =
            if stopped && after_stop == AfterStop::WaitForIt { Start::Never } else { Start::IfNeeded };
        for tries in 1.. {
            let Some(current) = current.upgrade() else { return };
            if let Ok(client) = open(start) {
                *lock(&current) = client.clone();
                client.send(Call::Subscribe);
                break;
            }
            drop(current);
            std::thread::sleep(LONGEST_RETRY.min(RETRY * (1 + tries / 8)));
        }
    }
}
