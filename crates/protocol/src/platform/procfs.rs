//! Processes on Linux. One small read each, since hooks and the hub's sweep are on a budget.

use std::fs;

use beckon_core::session::Process;

use crate::process::{ProcessInfo, Surroundings};

pub fn inspect(pid: u32) -> Option<ProcessInfo> {
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    // The name may itself hold spaces and brackets.
    let (name, rest) = stat.split_once('(')?.1.rsplit_once(") ")?;
    let mut fields = rest.split(' ');
    if matches!(fields.next()?, "Z" | "X") {
        return None;
    }
    let parent = fields.next()?.parse().ok().filter(|parent| *parent != 0);
    let started = fields.nth(17)?.parse().ok()?;
    Some(ProcessInfo { process: Process { pid, started }, parent, name: name.to_owned() })
}

pub fn arguments(pid: u32) -> Vec<String> {
    words(pid, "cmdline")
}

pub fn children(pid: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let lists: String =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    lists.split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

/// Of the user's processes with this name.
pub fn surroundings_of_all(name: &str) -> Vec<Surroundings> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let surroundings = |pid| {
        let folder = fs::read_link(format!("/proc/{pid}/cwd")).ok()?;
        Some(Surroundings { pid, folder, variables: words(pid, "environ") })
    };
    pids.filter(|pid| inspect(*pid).is_some_and(|info| info.name == name)).filter_map(surroundings).collect()
}

fn words(pid: u32, file: &str) -> Vec<String> {
    let line = fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default();
    String::from_utf8_lossy(&line).split_terminator('\0').map(str::to_owned).collect()
}

pub fn kill(pid: u32) -> bool {
    // SAFETY: kill takes no pointers, and a positive pid names one process.
    i32::try_from(pid).is_ok_and(|pid| pid > 0 && unsafe { libc::kill(pid, libc::SIGKILL) } == 0)
}
