//! Windows.

mod desktop;
mod events;
mod notifier;
mod panel;

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use beckon_core::check::Check;
use beckon_protocol::paths::Paths;
use windows_sys::Win32::UI::WindowsAndMessaging::{ASFW_ANY, AllowSetForegroundWindow};

pub use self::desktop::Desktop;
pub use self::events::{Waker, receive};
pub use self::notifier::Notifier;
pub use self::panel::Panel;
use crate::place::{Editor, Window};

pub fn notification_server() -> Option<String> {
    Some("the notification area".to_owned())
}

pub fn display_fault() -> Option<String> {
    std::env::var_os("SSH_CONNECTION").map(|_| "this is not a login at the screen".to_owned())
}

pub fn limits() -> Vec<Check> {
    vec![
        Check::note(
            "Windows Terminal does not say which tab has focus, so alerts come unless its title is the session's.",
        ),
        Check::note("Windows does not tell programs of Do Not Disturb. Use `beckon mute` or quiet hours."),
    ]
}

pub fn shortcut_advice(command: &str) -> String {
    format!("make a shortcut on the desktop to {command}, then give it a Shortcut key in its Properties.")
}

/// Only the program that the user has just started may pass the keyboard on.
pub fn let_desk_take_keyboard() {
    // SAFETY: it takes no pointers.
    unsafe { AllowSetForegroundWindow(ASFW_ANY) };
}

/// A console has no name that another process could open.
pub fn terminal_of(_pid: u32) -> Option<PathBuf> {
    None
}

pub fn write_to_terminal(_terminal: &Path, _text: &str) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn has_tabs(window: &Window, _windows: usize) -> bool {
    let program = window.program.to_lowercase();
    ["windowsterminal", "wezterm", "conemu", "tabby"].iter().any(|name| program.starts_with(name))
}

pub fn editor_settings(paths: &Paths) -> PathBuf {
    paths.system_settings.clone()
}

/// Most are batch files, which only a search that knows `PATHEXT` finds.
pub fn editor_command(editor: &Editor) -> Command {
    Command::new(which::which(editor.command).unwrap_or_else(|_| editor.command.into()))
}

fn wide(text: &str) -> Vec<u16> {
    text.encode_utf16().chain([0]).collect()
}
