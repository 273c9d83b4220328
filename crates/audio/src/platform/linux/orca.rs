//! Orca, found and reached through the session bus.

use anyhow::{Context, Result};
use beckon_protocol::platform::session_bus::{self, ask};

const SERVICE: &str = "org.gnome.Orca.Service";
const SERVICE_PATH: &str = "/org/gnome/Orca/Service";

/// The desktop's "screen reader enabled" switch stays on after Orca has quit, so this looks for Orca itself.
pub fn has_screen_reader() -> bool {
    session_bus::has_owner(SERVICE) || session_bus::processes().any(|process| process.name == "orca")
}

/// Orca has this from version 49.
pub fn reader_interface() -> Option<&'static str> {
    session_bus::has_owner(SERVICE).then_some("Orca")
}

pub fn tell_reader(text: &str) -> Result<()> {
    let was_presented: Option<bool> = ask(SERVICE, SERVICE_PATH, SERVICE, "PresentMessage", &text);
    was_presented.filter(|was| *was).map(drop).context("Orca takes no messages")
}
