//! The only environment variables that pass between Beckon's processes. A hook's environment holds API keys.

use std::collections::BTreeMap;

pub type Variables = BTreeMap<String, String>;

/// What the hub and its children need in order to run at all.
#[rustfmt::skip]
const BASIC: &[&str] = &[
    "HOME", "USER", "LOGNAME", "PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR",
    "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_DATA_DIRS", "XDG_CACHE_HOME",
    "USERPROFILE", "USERNAME", "APPDATA", "LOCALAPPDATA", "SystemRoot", "TEMP", "TMP", "PATHEXT",
    "ProgramData", "SystemDrive", "ComSpec", "windir",
];

/// The addresses of the user's desktop. Clients report them, and the hub starts its children with the newest.
#[rustfmt::skip]
const DESKTOP: &[&str] = &[
    "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE",
    "DBUS_SESSION_BUS_ADDRESS", "AT_SPI_BUS_ADDRESS", "PULSE_SERVER", "SPEECHD_ADDRESS", "SSH_AUTH_SOCK",
];

/// What tells one terminal, pane or editor from another.
const TERMINAL: &[&str] = &["TERM", "TERM_PROGRAM", "TMUX", "TMUX_PANE", "WINDOWID", "SSH_TTY"];

pub fn basic() -> Variables {
    read(BASIC)
}

pub fn desktop() -> Variables {
    read(DESKTOP)
}

pub fn terminal() -> Variables {
    read(TERMINAL)
}

/// As [`terminal`], from another process's `NAME=value` list.
pub fn terminal_among(variables: &[String]) -> Variables {
    let pairs = variables.iter().filter_map(|variable| variable.split_once('='));
    pairs
        .filter(|(name, _)| TERMINAL.contains(name))
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .collect()
}

pub fn is_desktop_variable(name: &str) -> bool {
    DESKTOP.contains(&name)
}

fn read(names: &[&str]) -> Variables {
    names.iter().filter_map(|name| Some(((*name).to_owned(), std::env::var(name).ok()?))).collect()
}
