//! A session inside tmux descends from the server, which has no window. Its attached client does.

use std::collections::BTreeMap;
use std::process::Command;

use beckon_protocol::children::output_of;

const CLIENT_FORMAT: &str = "#{client_pid} #{client_activity} #{pane_id} #{session_id} #{client_name}";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pane {
    pub socket: String,
    pub server_pid: u32,
    id: String,
}

pub struct Server {
    /// The most recently used first.
    clients: Vec<Client>,
}

struct Client {
    pid: u32,
    last_used: u64,
    active_pane: String,
    session: String,
    name: String,
}

impl Pane {
    pub fn named_by(variables: &BTreeMap<String, String>) -> Option<Pane> {
        let mut parts = variables.get("TMUX")?.rsplitn(3, ',').skip(1);
        let (server_pid, socket) = (parts.next()?.parse().ok()?, parts.next()?.to_owned());
        let number: u32 = variables.get("TMUX_PANE")?.strip_prefix('%')?.parse().ok()?;
        Some(Pane { socket, server_pid, id: format!("%{number}") })
    }

    pub fn ask_server(&self) -> Option<Server> {
        let listed = self.tmux(&["list-clients", "-F", CLIENT_FORMAT])?;
        let mut clients: Vec<Client> = listed.lines().filter_map(Client::parse).collect();
        clients.sort_by_key(|client| std::cmp::Reverse(client.last_used));
        Some(Server { clients })
    }

    /// Makes this the active pane, and returns the pid of a client that now shows it.
    pub fn select(&self) -> Option<u32> {
        let id = self.id.as_str();
        self.tmux(&["select-window", "-t", id, ";", "select-pane", "-t", id]);
        let session = self.tmux(&["display-message", "-p", "-t", id, "#{session_id}"])?;
        let clients = self.ask_server()?.clients;
        if let Some(attached) = clients.iter().find(|client| client.session == session.trim()) {
            return Some(attached.pid);
        }
        let latest = clients.first()?;
        self.tmux(&["switch-client", "-c", &latest.name, "-t", id]);
        Some(latest.pid)
    }

    fn tmux(&self, arguments: &[&str]) -> Option<String> {
        output_of(Command::new("tmux").args(["-S", &self.socket]).args(arguments))
    }
}

impl Server {
    pub fn has_clients(&self) -> bool {
        !self.clients.is_empty()
    }

    /// The pids of the clients whose keyboard goes to `pane`.
    pub fn clients_showing(&self, pane: &Pane) -> Vec<u32> {
        self.clients.iter().filter(|client| client.active_pane == pane.id).map(|client| client.pid).collect()
    }
}

impl Client {
    fn parse(line: &str) -> Option<Client> {
        let mut fields = line.splitn(5, ' ');
        Some(Client {
            pid: fields.next()?.parse().ok()?,
            last_used: fields.next()?.parse().ok()?,
            active_pane: fields.next()?.to_owned(),
            session: fields.next()?.to_owned(),
            name: fields.next()?.to_owned(),
        })
    }
}
