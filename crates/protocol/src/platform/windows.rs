//! Windows. Files under the user's profile are already theirs alone.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use interprocess::os::windows::named_pipe::{DuplexPipeStream, pipe_mode};
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Console::{
    GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE,
};
use windows_sys::Win32::System::Threading::{
    CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW,
};

use crate::paths::{Paths, stable_hash};

/// A pipe opened as a plain file cannot be written while another thread waits to read it.
pub type Stream = DuplexPipeStream<pipe_mode::Bytes>;

pub fn runtime_folder(beckon_home: Option<&Path>) -> PathBuf {
    let usual = || std::env::home_dir().unwrap_or_default().join(r"AppData\Local\beckon");
    beckon_home.map_or_else(usual, Path::to_owned).join("run")
}

/// Each hub has a name of its own, since a name stays taken while any connection to the last hub is open.
pub fn socket_path(paths: &Paths) -> PathBuf {
    let folder = stable_hash(paths.runtime.as_os_str().as_encoded_bytes());
    let hub = fs::read_to_string(paths.hub_pid_file()).unwrap_or_default();
    format!(r"\\.\pipe\beckon-{folder:016x}-{hub}").into()
}

/// Any user can create a pipe of any name, so the server must be the process named in our own folder.
pub fn connect(paths: &Paths) -> io::Result<Stream> {
    let stream = Stream::connect_by_path(paths.socket().as_os_str())?;
    if fs::read_to_string(paths.hub_pid_file())? == stream.server_process_id()?.to_string() {
        return Ok(stream);
    }
    Err(io::Error::new(io::ErrorKind::PermissionDenied, "another program holds the hub's pipe"))
}

/// A pipe has no half-close; it closes with the process.
pub fn hang_up(_stream: &Stream) {}

pub fn check_private(_folder: &Path) -> io::Result<()> {
    Ok(())
}

pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

pub fn private_file() -> OpenOptions {
    OpenOptions::new()
}

pub fn copy_owner(_from: &Metadata, _to: &File) -> io::Result<()> {
    Ok(())
}

pub fn spawn_detached(mut command: Command) -> io::Result<()> {
    // An agent waits for its hook's pipes to close, so the hub must inherit none of them.
    for stream in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
        // SAFETY: both calls take any value, and fail harmlessly on a handle that is not open.
        unsafe { SetHandleInformation(GetStdHandle(stream), HANDLE_FLAG_INHERIT, 0) };
    }
    let detached = CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP;
    // A job that forbids breaking away refuses the first form.
    let spawned = command.creation_flags(detached | CREATE_BREAKAWAY_FROM_JOB).spawn();
    spawned.or_else(|_| command.creation_flags(detached).spawn()).map(drop)
}
