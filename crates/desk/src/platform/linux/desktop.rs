//! Other programs' windows, and signs of the user.

use std::path::Path;
use std::time::Duration;

use x11rb::protocol::screensaver::ConnectionExt;
use x11rb::protocol::xproto::AtomEnum;

use super::x11::X11;
use super::{bus, is_wayland};
use crate::place::{Window, WindowId};

/// Without a display it knows of no windows.
pub struct Desktop {
    x11: Option<X11>,
}

impl Desktop {
    pub fn open() -> Desktop {
        Desktop { x11: X11::connect().ok() }
    }

    /// On Wayland, only those of programs that use XWayland.
    pub fn windows(&self) -> Vec<Window> {
        let Some(x11) = &self.x11 else { return Vec::new() };
        let atoms = &x11.atoms;
        let (class, old_title) = (AtomEnum::WM_CLASS.into(), AtomEnum::WM_NAME.into());
        let names = [atoms._NET_WM_WINDOW_TYPE, atoms._NET_WM_PID, class, atoms._NET_WM_NAME, old_title];
        let ids = x11.property(x11.root, atoms._NET_CLIENT_LIST).numbers();
        let asked: Vec<_> =
            ids.into_iter().map(|id| (id, names.map(|name| x11.property(id, name)))).collect();
        let mut windows = Vec::new();
        for (id, [kinds, pid, class, title, old_title]) in asked {
            // A panel or the desktop's background may belong to an ancestor of every program.
            let kinds = kinds.numbers();
            if kinds.is_empty() || kinds.contains(&atoms._NET_WM_WINDOW_TYPE_NORMAL) {
                windows.push(Window {
                    id: WindowId(id.into()),
                    pid: pid.number(),
                    program: class
                        .text()
                        .unwrap_or_default()
                        .split('\0')
                        .nth(1)
                        .unwrap_or_default()
                        .to_owned(),
                    title: title.text().or_else(|| old_title.text()).unwrap_or_default(),
                });
            }
        }
        windows
    }

    pub fn active(&self) -> Option<WindowId> {
        self.x11.as_ref()?.active_window().map(|window| WindowId(window.into()))
    }

    pub fn idle(&self) -> Option<Duration> {
        // XWayland sees only the input that goes to its own windows.
        if is_wayland() {
            return bus::gnome_idle();
        }
        let x11 = self.x11.as_ref()?;
        let info = x11.connection.screensaver_query_info(x11.root).ok()?.reply().ok()?;
        Some(Duration::from_millis(info.ms_since_user_input.into()))
    }

    pub fn do_not_disturb(&self) -> bool {
        bus::do_not_disturb().unwrap_or(false)
    }

    pub fn raise(&self, window: &Window, _terminal: Option<&Path>) {
        if let Some(x11) = &self.x11 {
            let _ = x11.activate(window.id.0 as u32);
        }
    }
}
