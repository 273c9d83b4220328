//! Orca, found and reached through the session bus.

use anyhow::{Context, Result};
use beckon_protocol::platform::session_bus::{self, ask};

/// Orca has one of these from version 49.
const SERVICES: [&str; 2] = ["org.gnome.Orca1.Service", "org.gnome.Orca.Service"];

/// The desktop's "screen reader enabled" switch stays on after Orca has quit, so this looks for Orca itself.
pub fn has_screen_reader() -> bool {
    service().is_some() || session_bus::processes().any(|process| process.name == "orca")
}

pub fn reader_interface() -> Option<&'static str> {
    service().map(|_| "Orca")
}

pub fn tell_reader(text: &str) -> Result<()> {
    let present = |service: &str| {
        ask(service, &format!("/{}", service.replace('.', "/")), service, "PresentMessage", &text)
    };
    service().and_then(present).filter(|was: &bool| *was).map(drop).context("Orca takes no messages")
}

fn service() -> Option<&'static str> {
    SERVICES.into_iter().find(|service| session_bus::has_owner(service))
}
