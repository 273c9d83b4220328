//! Linux and macOS.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tokio::net::{UnixListener, UnixStream};

/// macOS refuses a higher limit on open files.
const OPEN_FILES_WANTED: libc::rlim_t = 10_240;

pub struct Listener {
    listener: UnixListener,
    path: PathBuf,
    owner: u32,
}

impl Listener {
    /// Only the holder of the hub's lock calls this, so a socket that is already there is a dead hub's.
    pub fn bind(path: &Path) -> io::Result<Listener> {
        let _ = fs::remove_file(path);
        let listener = UnixListener::bind(path)?;
        fs::set_permissions(path, Permissions::from_mode(0o600))?;
        Ok(Listener { listener, path: path.to_owned(), owner: fs::metadata(path)?.uid() })
    }

    /// The stream, and the process at its other end where that can be known.
    pub async fn accept(&mut self) -> io::Result<(UnixStream, Option<u32>)> {
        let (stream, _) = self.listener.accept().await?;
        match stream.peer_cred() {
            Ok(peer) if peer.uid() != self.owner => Err(io::ErrorKind::PermissionDenied.into()),
            Ok(peer) => Ok((stream, peer.pid().and_then(|pid| pid.try_into().ok()))),
            // macOS cannot name a hook that has already exited. The folder's permissions kept others out.
            Err(_) => Ok((stream, None)),
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Each waiting hook takes a descriptor, and a core dump would put commands on disk.
pub fn prepare_process() {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: each call gets a pointer to a live rlimit.
    unsafe {
        libc::setrlimit(libc::RLIMIT_CORE, &limit);
        if libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) == 0 {
            limit.rlim_cur = limit.rlim_cur.max(OPEN_FILES_WANTED.min(limit.rlim_max));
            libc::setrlimit(libc::RLIMIT_NOFILE, &limit);
        }
    }
}
