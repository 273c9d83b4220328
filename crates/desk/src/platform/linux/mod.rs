//! Linux: X11, which Wayland desktops also offer through XWayland, and the session bus.

mod advice;
mod bus;
mod desktop;
mod events;
mod monitor;
mod notifier;
mod panel;
mod x11;

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use beckon_protocol::paths::Paths;

pub use self::advice::{display_fault, let_desk_take_keyboard, limits, shortcut_advice};
pub use self::bus::notification_server;
pub use self::desktop::Desktop;
pub use self::notifier::Notifier;
pub use self::panel::Panel;
use crate::place::{Editor, Window};

/// X events come from a thread of their own, so the channel is all that the main thread waits on.
#[derive(Clone)]
pub struct Waker;

impl Waker {
    pub fn new() -> Waker {
        Waker
    }

    pub fn wake(&self) {}
}

pub fn receive<T>(messages: &Receiver<T>, timeout: Duration) -> Option<T> {
    messages.recv_timeout(timeout).ok()
}

pub fn terminal_of(pid: u32) -> Option<PathBuf> {
    let streams = (0..3).filter_map(|stream| fs::read_link(format!("/proc/{pid}/fd/{stream}")).ok());
    streams.into_iter().find(|path| {
        path.to_str().is_some_and(|path| {
            path.starts_with("/dev/pts/") || path.starts_with("/dev/tty") && path != "/dev/tty"
        })
    })
}

/// Whether the program runs more terminals than it has `windows`, so that some must be tabs or splits.
pub fn has_tabs(window: &Window, windows: usize) -> bool {
    let Some(pid) = window.pid.filter(|_| Editor::called(&window.program).is_none()) else { return false };
    let open_files = fs::read_dir(format!("/proc/{pid}/fdinfo")).into_iter().flatten().flatten();
    let terminal_number = |file: fs::DirEntry| {
        let facts = fs::read_to_string(file.path()).ok()?;
        facts.lines().find_map(|line| line.strip_prefix("tty-index:")).map(str::to_owned)
    };
    open_files.filter_map(terminal_number).collect::<HashSet<_>>().len() > windows
}

pub fn editor_settings(paths: &Paths) -> PathBuf {
    paths.system_settings.clone()
}

pub fn editor_command(editor: &Editor) -> Command {
    Command::new(editor.command)
}

fn is_wayland() -> bool {
    std::env::var_os("WAYLAND_DISPLAY").is_some_and(|display| !display.is_empty())
}
