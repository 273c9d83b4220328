//! The daemon's socket: JSON over WebSocket, on threads of its own.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};

use beckon_protocol::watcher::Wake;
use serde_json::Value;
use tungstenite::protocol::{Role, WebSocket};

use crate::platform;

pub enum Heard {
    Opened,
    Message(Value),
    Closed,
}

pub struct Connection {
    pub heard: Receiver<Heard>,
    unwritten: Sender<Value>,
}

impl Connection {
    pub fn open(socket: PathBuf, wake: Wake) -> Connection {
        let ((tell, heard), (unwritten, to_write)) = (mpsc::channel(), mpsc::channel());
        std::thread::spawn(move || {
            let hear = |heard| tell.send(heard).ok().map(|()| wake());
            converse(socket, to_write, &hear);
            hear(Heard::Closed);
        });
        Connection { heard, unwritten }
    }

    pub fn send(&self, message: Value) {
        let _ = self.unwritten.send(message);
    }
}

fn converse(socket: PathBuf, to_write: Receiver<Value>, hear: &impl Fn(Heard) -> Option<()>) -> Option<()> {
    // The link's own path can be too long for a socket's address.
    let stream = platform::connect(&socket.canonicalize().ok()?).ok()?;
    let mut writer = WebSocket::from_raw_socket(stream.try_clone().ok()?, Role::Client, None);
    let (mut reader, _) = tungstenite::client("ws://localhost/", stream).ok()?;
    std::thread::spawn(move || {
        to_write.iter().try_for_each(|message| writer.send(message.to_string().into()).ok())
    });
    hear(Heard::Opened)?;
    loop {
        if let Ok(message) = serde_json::from_slice(&reader.read().ok()?.into_data()) {
            hear(Heard::Message(message))?;
        }
    }
}
