//! What the session bus knows of the user's wishes.

use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use zbus::blocking::Connection;
use zbus::blocking::connection::Builder;
use zbus::export::serde::Serialize;
use zbus::export::serde::de::DeserializeOwned;
use zbus::zvariant::{DynamicType, OwnedValue, Type};

use beckon_protocol::children::{PATIENCE, output_of, within};

pub const NOTIFICATIONS: &str = "org.freedesktop.Notifications";
pub const NOTIFICATIONS_PATH: &str = "/org/freedesktop/Notifications";
const PROPERTIES: &str = "org.freedesktop.DBus.Properties";
const PREFER_DARK: u32 = 1;
/// An alert waits for these answers.
const QUESTION_PATIENCE: Duration = Duration::from_millis(300);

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

pub fn notification_server() -> Option<String> {
    let (name, ..): (String, String, String, String) =
        ask(NOTIFICATIONS, NOTIFICATIONS_PATH, NOTIFICATIONS, "GetServerInformation", &())?;
    Some(name)
}

/// No standard covers this, so each notification server is asked in its own way.
pub fn do_not_disturb() -> Option<bool> {
    let property = |interface: &str, name: &str| {
        flag(ask(NOTIFICATIONS, NOTIFICATIONS_PATH, PROPERTIES, "Get", &(interface, name)))
    };
    let is_off = |schema: &str, key: &str| {
        output_of(Command::new("gsettings").args(["get", schema, key])).map(|value| value.trim() == "false")
    };
    match notification_server()?.to_lowercase().as_str() {
        "gnome-shell" => is_off("org.gnome.desktop.notifications", "show-banners"),
        "cinnamon" => is_off("org.cinnamon.desktop.notifications", "display-notifications"),
        "dunst" => property("org.dunstproject.cmd0", "paused"),
        "xfce notify daemon" => {
            let key = ("xfce4-notifyd", "/do-not-disturb");
            flag(ask("org.xfce.Xfconf", "/org/xfce/Xfconf", "org.xfce.Xfconf", "GetProperty", &key))
                .or(Some(false))
        }
        "swaynotificationcenter" => {
            let name = "org.erikreider.swaync.cc";
            ask(name, "/org/erikreider/swaync/cc", name, "GetDnd", &())
        }
        "mako" => {
            let modes: Vec<String> =
                ask(NOTIFICATIONS, "/fr/emersion/Mako", "fr.emersion.Mako", "ListModes", &())?;
            Some(modes.iter().any(|mode| mode == "do-not-disturb"))
        }
        _ => property(NOTIFICATIONS, "Inhibited"),
    }
}

pub fn prefers_dark() -> bool {
    let (portal, setting) =
        ("org.freedesktop.portal.Desktop", ("org.freedesktop.appearance", "color-scheme"));
    let scheme: Option<OwnedValue> =
        ask(portal, "/org/freedesktop/portal/desktop", "org.freedesktop.portal.Settings", "Read", &setting);
    scheme.is_some_and(|scheme| scheme.downcast_ref::<u32>() == Ok(PREFER_DARK))
}

pub fn gnome_idle() -> Option<Duration> {
    let name = "org.gnome.Mutter.IdleMonitor";
    ask(name, "/org/gnome/Mutter/IdleMonitor/Core", name, "GetIdletime", &()).map(Duration::from_millis)
}

fn flag(value: Option<OwnedValue>) -> Option<bool> {
    value?.try_into().ok()
}

/// Asks only a service that already runs: a question is no reason to start one.
fn ask<Reply: DeserializeOwned + Type>(
    service: &str,
    path: &str,
    interface: &str,
    method: &str,
    arguments: &(impl Serialize + DynamicType),
) -> Option<Reply> {
    static BUS: OnceLock<Option<Connection>> = OnceLock::new();
    let bus = BUS.get_or_init(|| connect(QUESTION_PATIENCE).ok()).as_ref()?;
    let daemon = Some("org.freedesktop.DBus");
    let runs = bus.call_method(daemon, "/org/freedesktop/DBus", daemon, "NameHasOwner", &service).ok()?;
    runs.body().deserialize::<bool>().ok().filter(|runs| *runs)?;
    bus.call_method(Some(service), path, Some(interface), method, arguments).ok()?.body().deserialize().ok()
}
