//! What the session bus knows of the user's wishes.

use std::process::Command;
use std::time::Duration;

use beckon_protocol::children::output_of;
use beckon_protocol::platform::session_bus::ask;
use zbus::zvariant::OwnedValue;

pub const NOTIFICATIONS: &str = "org.freedesktop.Notifications";
pub const NOTIFICATIONS_PATH: &str = "/org/freedesktop/Notifications";
const PROPERTIES: &str = "org.freedesktop.DBus.Properties";
const PREFER_DARK: u32 = 1;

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
