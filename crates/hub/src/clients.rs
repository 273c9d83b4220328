//! Everyone who is connected, and sending to them.

use std::collections::{BTreeSet, HashMap};

use beckon_core::ids::{ClientId, DecisionId, SessionId};
use beckon_core::session::Process;
use beckon_protocol::environment::Variables;
use beckon_protocol::messages::{FromHub, to_line};

use crate::connection::{Line, Link};

#[derive(Default)]
pub struct Clients {
    connected: HashMap<ClientId, Client>,
    subscribers: BTreeSet<ClientId>,
}

pub struct Client {
    /// None once it has been cut off, until its connection reports that it has closed.
    link: Option<Link>,
    pub pid: Option<u32>,
    /// The process and its ancestors, read when first needed.
    pub lineage: Option<Vec<Process>>,
    /// From its hello, until we know whether to trust it.
    pub desktop: Variables,
    /// For a hook that waits: its agent's name and its request.
    pub waits_for: Option<(String, DecisionId)>,
    pub drives: BTreeSet<SessionId>,
    pub reports_presence: bool,
}

impl Clients {
    pub fn add(&mut self, id: ClientId, link: Link) {
        let client = Client {
            pid: link.pid,
            link: Some(link),
            lineage: None,
            desktop: Variables::new(),
            waits_for: None,
            drives: BTreeSet::new(),
            reports_presence: false,
        };
        self.connected.insert(id, client);
    }

    pub fn remove(&mut self, id: ClientId) -> Option<Client> {
        self.subscribers.remove(&id);
        self.connected.remove(&id)
    }

    pub fn get(&mut self, id: ClientId) -> Option<&mut Client> {
        self.connected.get_mut(&id)
    }

    pub fn subscribe(&mut self, id: ClientId) {
        self.subscribers.insert(id);
    }

    pub fn send(&mut self, id: ClientId, message: &FromHub) {
        if let (Some(client), Some(line)) = (self.connected.get_mut(&id), encode(message)) {
            client.send(line);
        }
    }

    pub fn broadcast(&mut self, message: &FromHub) {
        let Some(line) = self.subscribers.first().and_then(|_| encode(message)) else { return };
        for id in &self.subscribers {
            if let Some(client) = self.connected.get_mut(id) {
                client.send(line.clone());
            }
        }
    }

    pub fn send_to_all(&mut self, message: &FromHub) {
        let Some(line) = encode(message) else { return };
        for client in self.connected.values_mut() {
            client.send(line.clone());
        }
    }

    pub async fn flush(&self) {
        let links = self.connected.values().filter_map(|client| client.link.as_ref());
        for flushed in links.map(Link::flushed).collect::<Vec<_>>() {
            let _ = flushed.await;
        }
    }
}

impl Client {
    fn send(&mut self, line: Line) {
        self.link.take_if(|link| !link.send(line));
    }
}

fn encode(message: &FromHub) -> Option<Line> {
    to_line(message).ok().map(Line::from)
}
