//! One connection to the hub, for everything but a hook.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use beckon_core::action::Details;
use beckon_core::answer::{Answer, Step, Verdict};
use beckon_core::event::{Event, Snapshot};
use beckon_core::ids::DecisionId;
use beckon_core::keys::{Effect, Menu};
use beckon_core::request::Reply;

use crate::errand::Errand;
use crate::messages::{self, Call, FromHub, Hello, Response, ToHub};
use crate::paths::Paths;
use crate::platform::Stream;
use crate::start;
use crate::version::Build;

const PATIENCE: Duration = Duration::from_secs(5);
/// A hub that this binary replaces hangs up instead of welcoming it.
const CONNECT_TRIES: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The hub is not running. `beckon status` starts it.")]
    NotRunning,
    #[error("Could not reach the hub: {0}. `beckon hub run` shows why it does not start.")]
    Unreachable(io::Error),
    #[error("The hub is not responding. `beckon hub stop` ends it, and it starts again when needed.")]
    NotResponding,
    #[error("The connection to the hub was lost. Try again.")]
    Lost,
    #[error("The hub sent something that this version cannot read. Run `beckon hub stop`, then try again.")]
    Unexpected,
    #[error("{0}")]
    Refused(String),
}

/// What the hub sends unasked.
#[derive(Debug, Clone)]
pub enum Incoming {
    Event(Box<Event>),
    /// For a session that this client drives.
    Deliver {
        decision: DecisionId,
        reply: Reply,
    },
    Errand {
        ticket: u64,
        errand: Errand,
    },
    /// The last on a connection. `stopped` means that the user ended the hub.
    Closed {
        stopped: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Start {
    IfNeeded,
    Never,
}

/// Anything that can call the hub.
pub trait Hub {
    /// Waits for the response, so never call this from the function that receives [`Incoming`].
    fn call(&self, call: Call) -> Result<Response, Error>;

    /// For calls whose outcome does not matter. Waits for nothing.
    fn send(&self, call: Call);

    fn status(&self) -> Result<Snapshot, Error> {
        let Response::Status(snapshot) = self.call(Call::Status)? else { return Err(Error::Unexpected) };
        Ok(snapshot)
    }

    fn answer(&self, answer: Answer) -> Result<Verdict, Error> {
        let Response::Verdict(verdict) = self.call(Call::Answer(answer))? else {
            return Err(Error::Unexpected);
        };
        Ok(verdict)
    }

    /// Sends a menu's answer, and returns what the menu makes of the verdict.
    fn answer_from(&self, menu: &mut Menu, answer: Answer, now: Duration) -> Vec<Effect> {
        let was_confirming = answer.step == Step::Second;
        let choice = answer.picks.first().and_then(|pick| pick.choices.first()).cloned().unwrap_or_default();
        match self.answer(answer) {
            // Otherwise the menu has only just said what was selected.
            Ok(Verdict::Taken { words }) if was_confirming => vec![Effect::Say(words)],
            Ok(Verdict::Taken { .. }) => Vec::new(),
            Ok(Verdict::NeedsConfirmation { words }) => menu.ask_to_confirm(&choice, &words, now),
            Err(error) => {
                menu.start_over(now);
                vec![Effect::Say(error.to_string())]
            }
        }
    }

    fn set_setting(&self, key: &str, value: &str) -> Result<(), Error> {
        self.call(Call::SetSetting { key: key.to_owned(), value: value.to_owned() }).map(drop)
    }

    fn details(&self, decision: DecisionId) -> Result<Details, Error> {
        let Response::Details(details) = self.call(Call::Details(decision))? else {
            return Err(Error::Unexpected);
        };
        Ok(details)
    }
}

pub struct Client {
    stream: Arc<Stream>,
    writing: Mutex<()>,
    callers: Arc<Callers>,
    next_id: AtomicU64,
}

/// Who waits for which response. None once the connection has closed.
type Callers = Mutex<Option<HashMap<u64, Sender<Result<Response, String>>>>>;

impl Client {
    /// For a command that makes its calls and exits.
    pub fn connect(paths: &Paths, start: Start) -> Result<Client, Error> {
        Client::open(paths, &Build::current().map_err(Error::Unreachable)?, start, |_| {})
    }

    /// `receive` runs on the connection's own thread.
    pub fn open(
        paths: &Paths,
        build: &Build,
        start: Start,
        receive: impl Fn(Incoming) + Clone + Send + 'static,
    ) -> Result<Client, Error> {
        for _ in 0..CONNECT_TRIES {
            let stream = match start {
                Start::IfNeeded => start::connect_or_start(paths, &build.path).map_err(Error::Unreachable),
                Start::Never => start::connect(paths).map_err(|error| {
                    if start::is_not_running(&error) { Error::NotRunning } else { Error::Unreachable(error) }
                }),
            };
            match Client::greet(stream?, build, receive.clone()) {
                Err(Error::Lost) => {}
                greeted => return greeted,
            }
        }
        Err(Error::Lost)
    }

    fn greet(
        stream: Stream,
        build: &Build,
        receive: impl Fn(Incoming) + Send + 'static,
    ) -> Result<Client, Error> {
        let callers = Arc::new(Mutex::new(Some(HashMap::new())));
        let client =
            Client { stream: Arc::new(stream), writing: Mutex::new(()), callers, next_id: AtomicU64::new(0) };
        client.write(&ToHub::Hello(Hello::new(build.clone())))?;
        let (welcome, welcomed) = mpsc::channel();
        let (stream, callers) = (client.stream.clone(), client.callers.clone());
        std::thread::spawn(move || read_messages(&stream, &callers, welcome, receive));
        welcomed.recv_timeout(PATIENCE).map_err(waiting_error)?;
        Ok(client)
    }

    fn write(&self, message: &ToHub) -> Result<(), Error> {
        let _writing = lock(&self.writing);
        messages::send(&*self.stream, message).map_err(|_| Error::Lost)
    }
}

impl Hub for Client {
    fn call(&self, call: Call) -> Result<Response, Error> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let (respond, response) = mpsc::channel();
        lock(&self.callers).as_mut().ok_or(Error::Lost)?.insert(id, respond);
        self.write(&ToHub::Call { id: Some(id), call })?;
        response.recv_timeout(PATIENCE).map_err(waiting_error)?.map_err(Error::Refused)
    }

    fn send(&self, call: Call) {
        let _ = self.write(&ToHub::Call { id: None, call });
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        crate::platform::hang_up(&self.stream);
    }
}

fn read_messages(stream: &Stream, callers: &Callers, welcome: Sender<()>, receive: impl Fn(Incoming)) {
    let (mut welcomed, mut stopped) = (false, false);
    for line in BufReader::new(stream).split(b'\n').map_while(Result::ok) {
        match serde_json::from_slice(&line) {
            Ok(FromHub::Welcome) => welcomed = welcome.send(()).is_ok(),
            Ok(FromHub::Response { id, result }) => {
                if let Some(caller) = lock(callers).as_mut().and_then(|callers| callers.remove(&id)) {
                    let _ = caller.send(result);
                }
            }
            Ok(FromHub::Event(event)) => receive(Incoming::Event(event)),
            Ok(FromHub::Deliver { decision, reply }) => receive(Incoming::Deliver { decision, reply }),
            Ok(FromHub::Errand { ticket, errand }) => receive(Incoming::Errand { ticket, errand }),
            Ok(FromHub::Stopped) => stopped = true,
            Ok(FromHub::Hold { .. } | FromHub::Release { .. }) | Err(_) => {}
        }
    }
    *lock(callers) = None;
    if welcomed {
        receive(Incoming::Closed { stopped });
    }
}

fn waiting_error(error: RecvTimeoutError) -> Error {
    match error {
        RecvTimeoutError::Timeout => Error::NotResponding,
        RecvTimeoutError::Disconnected => Error::Lost,
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
