//! How other threads, and the system's callbacks, reach the main thread, which alone may own windows.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use beckon_core::ids::AlertId;
use beckon_protocol::client::Incoming;

use crate::card::Input;
use crate::platform;

/// Systems take a timeout, not "for ever".
const LONGEST_WAIT: Duration = Duration::from_secs(3600);

pub enum Message {
    Hub(Incoming),
    Card(Input),
    /// The user clicked a notification, or closed it.
    #[allow(dead_code, reason = "only Linux tells us")]
    Notification {
        alert: AlertId,
        clicked: bool,
    },
}

pub struct Mailbox {
    poster: Poster,
    messages: Receiver<Message>,
}

#[derive(Clone)]
pub struct Poster {
    sender: Sender<Message>,
    waker: platform::Waker,
}

impl Mailbox {
    pub fn new() -> Mailbox {
        let (sender, messages) = mpsc::channel();
        Mailbox { poster: Poster { sender, waker: platform::Waker::new() }, messages }
    }

    pub fn poster(&self) -> Poster {
        self.poster.clone()
    }

    /// All that has come, so that a burst is drawn once. Empty if the time ran out.
    pub fn wait(&self, timeout: Option<Duration>) -> Vec<Message> {
        let first = platform::receive(&self.messages, timeout.unwrap_or(LONGEST_WAIT));
        first.into_iter().chain(self.messages.try_iter()).collect()
    }
}

impl Poster {
    pub fn post(&self, message: Message) {
        if self.sender.send(message).is_ok() {
            self.waker.wake();
        }
    }
}
