//! Windows: a job that ends its processes when its last handle closes, which happens even if we are killed.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

pub type Leash = OwnedHandle;

/// Closing the job leaves nothing to sweep.
pub struct Sweeper;

pub fn spawn(mut command: Command) -> io::Result<(Child, Leash, Sweeper)> {
    let job = new_job()?;
    // Without our console, the agent gets no Ctrl+C from it.
    let mut agent = command.creation_flags(CREATE_NO_WINDOW).spawn()?;
    // SAFETY: both handles are open.
    if unsafe { AssignProcessToJobObject(job.as_raw_handle(), agent.as_raw_handle()) } == 0 {
        let cause = io::Error::last_os_error();
        agent.kill()?;
        return Err(cause);
    }
    Ok((agent, job, Sweeper))
}

impl Sweeper {
    pub fn sweep(self) {}
}

fn new_job() -> io::Result<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    // SAFETY: the new handle is checked before it is owned, and `limits` has the size that is given.
    unsafe {
        let job = CreateJobObjectW(std::ptr::null(), std::ptr::null());
        if job.is_null() {
            return Err(io::Error::last_os_error());
        }
        let owned = OwnedHandle::from_raw_handle(job);
        let size = size_of_val(&limits) as u32;
        match SetInformationJobObject(
            job,
            JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size,
        ) {
            0 => Err(io::Error::last_os_error()),
            _ => Ok(owned),
        }
    }
}
