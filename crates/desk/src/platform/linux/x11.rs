//! A connection to the X server, and the window manager's conventions (EWMH).

use std::error::Error;

use x11rb::connection::Connection;
use x11rb::cookie::Cookie;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, GetPropertyReply, Screen, Window,
};
use x11rb::rust_connection::RustConnection;

pub type Outcome<T> = Result<T, Box<dyn Error>>;

/// Window managers obey a pager, but may refuse an application as stealing the focus.
const FROM_A_PAGER: u32 = 2;
const LONGEST_PROPERTY: u32 = 1 << 14;

x11rb::atom_manager! {
    pub Atoms: AtomsCookie {
        WM_DELETE_WINDOW,
        WM_PROTOCOLS,
        _MOTIF_WM_HINTS,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST,
        _NET_CLIENT_LIST_STACKING,
        _NET_CURRENT_DESKTOP,
        _NET_WM_DESKTOP,
        _NET_WM_NAME,
        _NET_WM_PID,
        _NET_WM_STATE,
        _NET_WM_STATE_ABOVE,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_DIALOG,
        _NET_WM_WINDOW_TYPE_NORMAL,
        _NET_WM_WINDOW_TYPE_NOTIFICATION,
        _NET_WORKAREA,
    }
}

pub struct X11 {
    pub connection: RustConnection,
    pub screen_number: usize,
    pub root: Window,
    pub atoms: Atoms,
}

/// A property that has been asked for. Asking for many before reading any takes one round trip.
pub struct Property<'a>(Option<Cookie<'a, RustConnection, GetPropertyReply>>);

impl X11 {
    pub fn connect() -> Outcome<X11> {
        let (connection, screen_number) = RustConnection::connect(None)?;
        let root = connection.setup().roots[screen_number].root;
        let atoms = Atoms::new(&connection)?.reply()?;
        Ok(X11 { connection, screen_number, root, atoms })
    }

    pub fn screen(&self) -> &Screen {
        &self.connection.setup().roots[self.screen_number]
    }

    pub fn property(&self, window: Window, name: impl Into<Atom>) -> Property<'_> {
        Property(self.connection.get_property(false, window, name, AtomEnum::ANY, 0, LONGEST_PROPERTY).ok())
    }

    pub fn active_window(&self) -> Option<Window> {
        self.property(self.root, self.atoms._NET_ACTIVE_WINDOW)
            .number()
            .filter(|window| *window != x11rb::NONE)
    }

    /// Switches to the window's desktop first, since some window managers would bring the window here instead.
    pub fn activate(&self, window: Window) -> Outcome<()> {
        let desktop = self.property(window, self.atoms._NET_WM_DESKTOP).number();
        if let Some(desktop) = desktop.filter(|desktop| *desktop != u32::MAX) {
            self.ask_window_manager(self.root, self.atoms._NET_CURRENT_DESKTOP, desktop)?;
        }
        self.ask_window_manager(window, self.atoms._NET_ACTIVE_WINDOW, FROM_A_PAGER)
    }

    fn ask_window_manager(&self, window: Window, request: Atom, value: u32) -> Outcome<()> {
        let message = ClientMessageEvent::new(32, window, request, [value, x11rb::CURRENT_TIME, 0, 0, 0]);
        let listeners = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        Ok(self.connection.send_event(false, self.root, listeners, message)?.check()?)
    }
}

impl Property<'_> {
    pub fn numbers(self) -> Vec<u32> {
        self.reply().and_then(|reply| Some(reply.value32()?.collect())).unwrap_or_default()
    }

    pub fn number(self) -> Option<u32> {
        self.numbers().first().copied()
    }

    pub fn text(self) -> Option<String> {
        let reply = self.reply().filter(|reply| !reply.value.is_empty())?;
        Some(String::from_utf8_lossy(&reply.value).into_owned())
    }

    fn reply(self) -> Option<GetPropertyReply> {
        self.0?.reply().ok()
    }
}
