//! Linux and macOS.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::paths::{Paths, stable_hash};

pub type Stream = std::os::unix::net::UnixStream;

/// A socket's whole path must fit in 104 bytes on macOS.
const MAX_FOLDER_BYTES: usize = 85;

/// Not under `XDG_RUNTIME_DIR` or `TMPDIR`: an agent started over ssh, or by an editor, may not have the same ones.
pub fn runtime_folder(beckon_home: Option<&Path>) -> PathBuf {
    match beckon_home {
        Some(folder) if folder.as_os_str().len() <= MAX_FOLDER_BYTES => folder.join("run"),
        Some(folder) => {
            format!("/tmp/beckon-{}-{:016x}", user_id(), stable_hash(folder.as_os_str().as_encoded_bytes()))
                .into()
        }
        None => format!("/tmp/beckon-{}", user_id()).into(),
    }
}

pub fn socket_path(paths: &Paths) -> PathBuf {
    paths.runtime.join("hub.sock")
}

pub fn connect(paths: &Paths) -> io::Result<Stream> {
    check_private(&paths.runtime)?;
    Stream::connect(paths.socket())
}

pub fn hang_up(stream: &Stream) {
    let _ = stream.shutdown(std::net::Shutdown::Both);
}

/// Another user who made the folder first could otherwise read requests and answer them.
pub fn check_private(folder: &Path) -> io::Result<()> {
    let found = fs::symlink_metadata(folder)?;
    if found.is_dir() && found.uid() == user_id() && found.mode() & 0o077 == 0 {
        return Ok(());
    }
    let problem =
        format!("{} is not a folder of yours alone; remove it, or set BECKON_HOME", folder.display());
    Err(io::Error::new(io::ErrorKind::PermissionDenied, problem))
}

pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Options that create a file readable by its owner alone.
pub fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.mode(0o600);
    options
}

pub fn copy_owner(from: &Metadata, to: &File) -> io::Result<()> {
    let now = to.metadata()?;
    if (now.uid(), now.gid()) == (from.uid(), from.gid()) {
        return Ok(());
    }
    std::os::unix::fs::fchown(to, Some(from.uid()), Some(from.gid()))
}

/// Forks twice. An agent signals a hook's whole tree on Esc, and a new session alone does not escape that.
pub fn spawn_detached(mut command: Command) -> io::Result<()> {
    let listed = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let inherited: Vec<i32> =
        listed.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(|fd| *fd > 2).collect();
    // SAFETY: between fork and exec this makes only async-signal-safe calls, and allocates nothing.
    unsafe {
        command.pre_exec(move || {
            // An agent waits for its hook's pipes to close, so the hub must keep none of them.
            for fd in &inherited {
                libc::fcntl(*fd, libc::F_SETFD, libc::FD_CLOEXEC);
            }
            libc::setsid();
            match libc::fork() {
                -1 => Err(io::Error::last_os_error()),
                0 => Ok(()),
                _ => libc::_exit(0),
            }
        });
    }
    command.spawn()?.wait().map(drop)
}

fn user_id() -> u32 {
    // SAFETY: geteuid takes nothing and cannot fail.
    unsafe { libc::geteuid() }
}
