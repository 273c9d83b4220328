//! Starting the hub at login. With only remote agents, no local hook would start it.

use std::io;
use std::path::PathBuf;

use beckon_protocol::files;
use beckon_protocol::paths::Paths;

use crate::platform;

pub fn is_on(paths: &Paths) -> bool {
    platform::login_file(paths).exists()
}

/// Returns the file that does it.
pub fn turn_on(paths: &Paths, program: &str) -> io::Result<PathBuf> {
    let file = platform::login_file(paths);
    files::replace(&file, platform::login_entry(program, paths.beckon_home.as_deref()).as_bytes())?;
    Ok(file)
}

pub fn turn_off(paths: &Paths) -> io::Result<()> {
    if is_on(paths) { std::fs::remove_file(platform::login_file(paths)) } else { Ok(()) }
}
