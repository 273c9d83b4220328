//! What `beckon doctor` says of the desk.

use beckon_core::check::Check;
use beckon_core::settings::Settings;
use beckon_core::settings::desk::AlertStyle;

use crate::platform;

pub fn check(settings: &Settings) -> Vec<Check> {
    if settings.desk.style == AlertStyle::Off {
        return vec![Check::note(
            "Alerts on screen are off. `beckon config set desk.style card` turns them on.",
        )];
    }
    vec![match platform::notification_server() {
        Some(name) => Check::fine(format!("Desktop notifications go to {name}.")),
        None => Check::note(
            "No notification server is running, so alerts ring the agent's terminal. `beckon watch` shows them too.",
        ),
    }]
}
