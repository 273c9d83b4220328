//! Other processes: whether one lives, and who started it.

use std::path::PathBuf;

use beckon_core::session::Process;

pub use crate::platform::{arguments, children, kill, surroundings_of_all};

/// No real chain of parents is this long; a reused pid could make a loop.
const MAX_DEPTH: usize = 256;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ProcessInfo {
    pub process: Process,
    pub parent: Option<u32>,
    pub name: String,
}

/// Where a process runs.
#[derive(Debug, Clone)]
pub struct Surroundings {
    pub pid: u32,
    pub folder: PathBuf,
    /// Each as `NAME=value`.
    pub variables: Vec<String>,
}

/// None for a process that has ended, even if its parent has not yet collected it.
pub fn inspect(pid: u32) -> Option<ProcessInfo> {
    crate::platform::inspect(pid)
}

pub fn is_alive(process: Process) -> bool {
    inspect(process.pid).is_some_and(|info| info.process == process)
}

/// The process itself, then its parent, and so on.
pub fn lineage(pid: u32) -> impl Iterator<Item = ProcessInfo> {
    let parent = |child: &ProcessInfo| {
        // Windows keeps a dead parent's pid, which a younger process may have taken since.
        // The start of another user's process reads as 0.
        let began = child.process.started;
        inspect(child.parent?).filter(|parent| began == 0 || parent.process.started <= began)
    };
    std::iter::successors(inspect(pid), parent).take(MAX_DEPTH)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reused_pid_is_not_the_same_process() {
        let this = inspect(std::process::id()).unwrap().process;
        assert!(is_alive(this));
        assert!(!is_alive(Process { started: this.started + 1, ..this }));
        assert!(lineage(this.pid).count() > 1);
    }
}
