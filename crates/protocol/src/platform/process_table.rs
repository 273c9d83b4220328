//! Processes on macOS and Windows.

use beckon_core::session::Process;
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use crate::process::{ProcessInfo, Surroundings};

pub fn inspect(pid: u32) -> Option<ProcessInfo> {
    with_process(pid, ProcessRefreshKind::nothing(), |found| ProcessInfo {
        process: Process { pid, started: found.start_time() },
        parent: found.parent().map(Pid::as_u32).or_else(|| parent_of_anothers(pid)),
        name: found.name().to_string_lossy().into_owned(),
    })
}

/// Terminal starts each shell through `login`, which is root's, and only this short record of it may be read.
#[cfg(target_os = "macos")]
fn parent_of_anothers(pid: u32) -> Option<u32> {
    let size = size_of::<libc::proc_bsdshortinfo>() as libc::c_int;
    // SAFETY: the record is plain numbers, and the call is told its size.
    unsafe {
        let mut record: libc::proc_bsdshortinfo = std::mem::zeroed();
        let flavor = libc::PROC_PIDT_SHORTBSDINFO;
        let written = libc::proc_pidinfo(pid.try_into().ok()?, flavor, 0, (&raw mut record).cast(), size);
        Some(record.pbsi_ppid).filter(|parent| written == size && *parent != 0)
    }
}

#[cfg(not(target_os = "macos"))]
fn parent_of_anothers(_pid: u32) -> Option<u32> {
    None
}

pub fn arguments(pid: u32) -> Vec<String> {
    let words = |found: &sysinfo::Process| {
        found.cmd().iter().map(|word| word.to_string_lossy().into_owned()).collect()
    };
    with_process(pid, ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always), words).unwrap_or_default()
}

pub fn children(pid: u32) -> Vec<u32> {
    pids_where(|found| found.parent() == Some(Pid::from_u32(pid)))
}

/// Of the user's processes with this name.
pub fn surroundings_of_all(name: &str) -> Vec<Surroundings> {
    let wanted = ProcessRefreshKind::nothing().with_cwd(UpdateKind::Always).with_environ(UpdateKind::Always);
    let surroundings = |found: &sysinfo::Process| {
        let variables = found.environ().iter().map(|word| word.to_string_lossy().into_owned()).collect();
        Some(Surroundings { pid: found.pid().as_u32(), folder: found.cwd()?.to_owned(), variables })
    };
    let named = pids_where(|found| found.name().to_string_lossy().trim_end_matches(".exe") == name);
    named.into_iter().filter_map(|pid| with_process(pid, wanted, surroundings)?).collect()
}

fn pids_where(is_wanted: impl Fn(&sysinfo::Process) -> bool) -> Vec<u32> {
    let Ok(mut system) = System::new() else { return Vec::new() };
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing());
    system.processes().values().filter(|found| is_wanted(found)).map(|found| found.pid().as_u32()).collect()
}

pub fn kill(pid: u32) -> bool {
    with_process(pid, ProcessRefreshKind::nothing(), sysinfo::Process::kill).unwrap_or(false)
}

fn with_process<T>(
    pid: u32,
    wanted: ProcessRefreshKind,
    read: impl FnOnce(&sysinfo::Process) -> T,
) -> Option<T> {
    let (mut system, pid) = (System::new().ok()?, Pid::from_u32(pid));
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, wanted);
    system.process(pid).filter(|found| found.status() != ProcessStatus::Zombie).map(read)
}
