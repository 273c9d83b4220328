//! Processes on macOS and Windows.

use beckon_core::session::Process;
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use crate::process::ProcessInfo;

pub fn inspect(pid: u32) -> Option<ProcessInfo> {
    with_process(pid, ProcessRefreshKind::nothing(), |found| ProcessInfo {
        process: Process { pid, started: found.start_time() },
        parent: found.parent().map(Pid::as_u32),
        name: found.name().to_string_lossy().into_owned(),
    })
}

pub fn arguments(pid: u32) -> Vec<String> {
    let words = |found: &sysinfo::Process| {
        found.cmd().iter().map(|word| word.to_string_lossy().into_owned()).collect()
    };
    with_process(pid, ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always), words).unwrap_or_default()
}

pub fn kill(pid: u32) -> bool {
    with_process(pid, ProcessRefreshKind::nothing(), sysinfo::Process::kill).unwrap_or(false)
}

fn with_process<T>(
    pid: u32,
    wanted: ProcessRefreshKind,
    read: impl FnOnce(&sysinfo::Process) -> T,
) -> Option<T> {
    let (mut system, pid) = (System::new(), Pid::from_u32(pid));
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, wanted);
    system.process(pid).filter(|found| found.status() != ProcessStatus::Zombie).map(read)
}
