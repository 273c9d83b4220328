//! Finding an agent's program, and a lasting path to our own.

use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use beckon_protocol::children;
use semver::Version;

use crate::Agent;

/// An agent written for Node takes seconds to print its version on a busy machine.
const VERSION_PATIENCE: Duration = Duration::from_secs(20);

pub struct Installed {
    pub path: PathBuf,
    pub version: Option<Version>,
}

pub fn find_agent(agent: &dyn Agent) -> Option<Installed> {
    let path = which::which(agent.id()).ok()?;
    let printed = children::output_within(VERSION_PATIENCE, Command::new(&path).arg("--version"));
    let version = printed.and_then(|printed| printed.split_whitespace().find_map(|word| word.parse().ok()));
    Some(Installed { path, version })
}

/// A package manager links a lasting name on the PATH to a folder that changes with each version.
pub fn own_program() -> io::Result<String> {
    let real = std::env::current_exe()?;
    let identity = real.canonicalize()?;
    let mut on_path = which::which_all("beckon").into_iter().flatten();
    let lasting =
        on_path.find(|path| path.is_absolute() && path.canonicalize().is_ok_and(|found| found == identity));
    lasting
        .unwrap_or(real)
        .into_os_string()
        .into_string()
        .map_err(|_| io::Error::other("its path is not UTF-8"))
}
