//! What to tell the user about this desktop.

use beckon_core::check::Check;

use super::x11::X11;
use super::{bus, is_wayland};

/// Why no card can be drawn.
pub fn display_fault() -> Option<String> {
    X11::connect().err().map(|error| match std::env::var_os("DISPLAY") {
        None if is_wayland() => "this Wayland session has no XWayland".to_owned(),
        None => "there is no display".to_owned(),
        Some(_) => format!("the display cannot be used ({error})"),
    })
}

pub fn limits() -> Vec<Check> {
    let wayland = "On Wayland, focus is unknown for most windows, so alerts come even for the one that you are looking \
        at, and a click may not raise it.";
    let silence =
        "This desktop does not tell Beckon of Do Not Disturb. Use `beckon mute` or sound.quiet_hours.";
    let hides_silence = display_fault().is_none() && bus::do_not_disturb().is_none();
    [(is_wayland(), wayland), (hides_silence, silence)]
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, words)| Check::note(words))
        .collect()
}

pub fn shortcut_advice(command: &str) -> String {
    let desktop = std::env::var("XDG_CURRENT_DESKTOP").unwrap_or_default().to_lowercase();
    let is = |name: &str| desktop.split(':').any(|part| part.trim_start_matches("x-") == name);
    let place = match () {
        () if is("sway") || is("i3") => {
            return format!("add this to its config: bindsym $mod+n exec {command}");
        }
        () if is("hyprland") => {
            return format!("add this to hyprland.conf: bind = SUPER, N, exec, {command}");
        }
        () if is("gnome") => "Settings, Keyboard, View and Customize Shortcuts, Custom Shortcuts",
        () if is("kde") => "System Settings, Keyboard, Shortcuts, Add New, Command or Script",
        () if is("xfce") => "Settings, Keyboard, Application Shortcuts",
        () if is("cinnamon") || is("mate") => "Keyboard settings, Shortcuts, Custom Shortcuts",
        () => "your desktop's keyboard shortcut settings",
    };
    format!("open {place}, and add the command: {command}")
}

/// X11 lets the desk take the keyboard without leave.
pub fn let_desk_take_keyboard() {}
