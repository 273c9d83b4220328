//! macOS. Without the Accessibility permission it names applications, but not their windows.

mod desktop;
mod events;
mod panel;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use beckon_core::check::Check;
use beckon_core::ids::AlertId;
use beckon_protocol::children::output_of;
use beckon_protocol::paths::Paths;
use serde_json::json;

pub use self::desktop::Desktop;
pub use self::events::{Waker, receive};
pub use self::panel::Panel;
use crate::mailbox::Poster;
use crate::place::{Editor, Window};

/// Only an application bundle can update, close or hear back from its notifications.
pub struct Notifier;

impl Notifier {
    pub fn new(_poster: Poster) -> Notifier {
        Notifier
    }

    pub fn post(&mut self, _alert: &AlertId, title: &str, body: &str, _stays: bool) -> Result<(), String> {
        let call = format!("app.displayNotification({}, {})", json!(body), json!({"withTitle": title}));
        run_script(&format!(
            "const app = Application.currentApplication(); app.includeStandardAdditions = true; {call}"
        ))
        .map_err(|error| error.to_string())
    }

    pub fn close(&mut self, _alert: &AlertId) {}
}

pub fn notification_server() -> Option<String> {
    Some("Notification Center".to_owned())
}

pub fn display_fault() -> Option<String> {
    let is_remote = output_of(Command::new("/bin/launchctl").arg("managername"))
        .is_some_and(|name| name.trim() != "Aqua");
    is_remote.then(|| "this is not a login at the screen".to_owned())
}

pub fn limits() -> Vec<Check> {
    let focus = "macOS does not say which tab has focus, so with several open, alerts come even for the one in front.";
    let silence = "Beckon sees a Focus only with Full Disk Access. Use `beckon mute` or sound.quiet_hours.";
    [Some(focus), desktop::focus_is_on().is_none().then_some(silence)]
        .into_iter()
        .flatten()
        .map(Check::note)
        .collect()
}

pub fn shortcut_advice(command: &str) -> String {
    format!(
        "make a shortcut in the Shortcuts app with Run Shell Script, give it a key, and have it run: {command}"
    )
}

/// A panel that does not activate its application may take the keyboard without leave.
pub fn let_desk_take_keyboard() {}

pub fn terminal_of(pid: u32) -> Option<PathBuf> {
    let name = output_of(Command::new("/bin/ps").args(["-o", "tty=", "-p", &pid.to_string()]))?;
    name.starts_with("tty").then(|| Path::new("/dev").join(name.trim()))
}

/// Each tab, split or window of a terminal is a child of it. An editor's helpers are too, and count as doubt.
pub fn has_tabs(window: &Window, _windows: usize) -> bool {
    let children =
        window.pid.and_then(|pid| output_of(Command::new("/usr/bin/pgrep").args(["-P", &pid.to_string()])));
    children.is_none_or(|children| children.lines().count() != 1)
}

pub fn editor_settings(paths: &Paths) -> PathBuf {
    paths.home.join("Library/Application Support")
}

/// An editor's command is often not on the PATH here, but the system knows every application by name.
pub fn editor_command(editor: &Editor) -> Command {
    let name = match editor.command {
        "code" => "Visual Studio Code",
        "code-insiders" => "Visual Studio Code - Insiders",
        "idea" => "IntelliJ IDEA",
        "codium" | "code-oss" => editor.product,
        command => command,
    };
    let mut command = Command::new("/usr/bin/open");
    command.args(["-a", name]);
    command
}

/// JavaScript for Automation. It goes in on stdin, since every user can read a program's arguments.
fn run_script(script: &str) -> std::io::Result<()> {
    let mut command = Command::new("/usr/bin/osascript");
    let mut child = command
        .args(["-l", "JavaScript"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let written = child.stdin.take().map_or(Ok(()), |mut input| input.write_all(script.as_bytes()));
    std::thread::spawn(move || child.wait());
    written
}
