//! Asking the desktop's services on Linux.

use std::sync::OnceLock;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::blocking::Connection;
use zbus::blocking::connection::Builder;
use zbus::zvariant::{DynamicType, Type};

use crate::children::{PATIENCE, within};
use crate::process::{self, ProcessInfo};

/// An alert waits for these answers.
const QUESTION_PATIENCE: Duration = Duration::from_millis(300);
const DAEMON: &str = "org.freedesktop.DBus";

pub fn has_address() -> bool {
    ["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"].iter().any(|name| std::env::var_os(name).is_some())
}

/// `timeout` applies to each call.
pub fn connect(timeout: Duration) -> Result<Connection, String> {
    if !has_address() {
        return Err("there is no session bus".to_owned());
    }
    let connected = within(PATIENCE, move || Builder::session()?.method_timeout(timeout).build());
    connected.ok_or("the session bus does not answer")?.map_err(|error| error.to_string())
}

/// Asks only a service that already runs: a question is no reason to start one.
pub fn ask<Reply: DeserializeOwned + Type>(
    service: &str,
    path: &str,
    interface: &str,
    method: &str,
    arguments: &(impl Serialize + DynamicType),
) -> Option<Reply> {
    has_owner(service).then(|| call(service, path, interface, method, arguments))?
}

pub fn has_owner(service: &str) -> bool {
    ask_daemon("NameHasOwner", &service).unwrap_or(false)
}

/// Every process that is connected to the bus.
pub fn processes() -> impl Iterator<Item = ProcessInfo> {
    let names: Vec<String> = ask_daemon("ListNames", &()).unwrap_or_default();
    let connections = names.into_iter().filter(|name| name.starts_with(':'));
    connections.filter_map(|name| process::inspect(ask_daemon("GetConnectionUnixProcessID", &name)?))
}

fn ask_daemon<Reply: DeserializeOwned + Type>(
    method: &str,
    arguments: &(impl Serialize + DynamicType),
) -> Option<Reply> {
    call(DAEMON, "/org/freedesktop/DBus", DAEMON, method, arguments)
}

fn call<Reply: DeserializeOwned + Type>(
    service: &str,
    path: &str,
    interface: &str,
    method: &str,
    arguments: &(impl Serialize + DynamicType),
) -> Option<Reply> {
    static BUS: OnceLock<Option<Connection>> = OnceLock::new();
    let bus = BUS.get_or_init(|| connect(QUESTION_PATIENCE).ok()).as_ref()?;
    bus.call_method(Some(service), path, Some(interface), method, arguments).ok()?.body().deserialize().ok()
}
