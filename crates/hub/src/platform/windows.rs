//! Windows. A pipe's default permissions let other users read but not write, and the hub says nothing unasked.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};

use tokio::net::windows::named_pipe::{NamedPipeServer, ServerOptions};
use windows_sys::Win32::System::Pipes::GetNamedPipeClientProcessId;

pub struct Listener {
    path: PathBuf,
    next: NamedPipeServer,
}

impl Listener {
    pub fn bind(path: &Path) -> io::Result<Listener> {
        Ok(Listener {
            next: ServerOptions::new().first_pipe_instance(true).create(path)?,
            path: path.to_owned(),
        })
    }

    /// The stream, and the process at its other end where that can be known.
    pub async fn accept(&mut self) -> io::Result<(NamedPipeServer, Option<u32>)> {
        let connected = self.next.connect().await;
        let stream = std::mem::replace(&mut self.next, ServerOptions::new().create(&self.path)?);
        connected?;
        let mut pid = 0;
        // SAFETY: the handle is open for as long as `stream` lives, and `pid` is a live u32.
        let is_known = unsafe { GetNamedPipeClientProcessId(stream.as_raw_handle(), &mut pid) } != 0;
        Ok((stream, is_known.then_some(pid)))
    }
}

pub fn prepare_process() {}
