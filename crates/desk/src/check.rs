//! What `beckon doctor`, `setup` and `next` need to know of this desktop.

use beckon_core::check::Check;
use beckon_core::settings::Settings;
use beckon_core::settings::desk::AlertStyle;

use crate::platform;

pub fn check(settings: &Settings) -> Vec<Check> {
    let style = settings.desk.style;
    let (fault, server) = (platform::display_fault(), platform::notification_server());
    let why = fault.as_ref().map_or("desk.style says so", String::as_str);
    let route = match server {
        _ if style == AlertStyle::Off => {
            Check::note("Alerts on screen are off. `beckon config set desk.style card` turns them on.")
        }
        _ if style == AlertStyle::Card && fault.is_none() => {
            Check::fine("Alerts are floating cards. `beckon test` shows one.")
        }
        Some(server) if style <= AlertStyle::Notification => {
            Check::note(format!("Alerts are notifications, through {server}, since {why}."))
        }
        _ if style == AlertStyle::Notification && fault.is_none() => Check::fault(
            "No notification server is running. Start one, or run `beckon config set desk.style card`.",
        ),
        _ => Check::note(format!(
            "Alerts ring the agent's terminal, since {why}. `beckon watch` shows them too."
        )),
    };
    std::iter::once(route).chain(platform::limits()).collect()
}

/// Whether a card can be drawn, and given the keyboard, on this process's desktop.
pub fn prepare_for_keyboard() -> bool {
    platform::let_desk_take_keyboard();
    platform::display_fault().is_none()
}

/// None where there is no desktop.
pub fn shortcut_advice(program: &str) -> Option<String> {
    let command =
        if program.contains(' ') { format!("\"{program}\" next") } else { format!("{program} next") };
    platform::display_fault()
        .is_none()
        .then(|| format!("To answer with one key from any window, {}", platform::shortcut_advice(&command)))
}
