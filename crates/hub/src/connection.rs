//! Moves lines between sockets and the hub, so that no client can make the hub wait.

use std::sync::Arc;
use std::time::Duration;

use beckon_core::ids::ClientId;
use beckon_protocol::messages::MAX_PAYLOAD_BYTES;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::{mpsc, oneshot};

use crate::hub::{Inbox, Message};
use crate::platform::Listener;

/// A payload at the limit can grow when it is quoted again.
const MAX_LINE_BYTES: u64 = 2 * MAX_PAYLOAD_BYTES as u64 + (1 << 20);
/// A client this far behind has stopped reading. It is cut off, and gets a fresh snapshot if it comes back.
const MAX_QUEUED_LINES: usize = 4096;

pub type Line = Arc<[u8]>;

/// The hub's end of a connection. Dropping it hangs up.
pub struct Link {
    pub pid: Option<u32>,
    lines: mpsc::Sender<Outgoing>,
    _open: oneshot::Sender<()>,
}

enum Outgoing {
    Line(Line),
    Flushed(oneshot::Sender<()>),
}

impl Link {
    /// False if the client is gone or has stopped reading.
    pub fn send(&self, line: Line) -> bool {
        self.lines.try_send(Outgoing::Line(line)).is_ok()
    }

    /// Resolves once all that was sent before has been written.
    pub fn flushed(&self) -> oneshot::Receiver<()> {
        let (done, flushed) = oneshot::channel();
        let _ = self.lines.try_send(Outgoing::Flushed(done));
        flushed
    }
}

pub async fn accept(mut listener: Listener, inbox: Inbox) {
    for number in 0.. {
        let Ok((stream, pid)) = listener.accept().await else {
            // Out of descriptors, most likely; others will close.
            tokio::time::sleep(Duration::from_millis(20)).await;
            continue;
        };
        let client = ClientId(number);
        let (lines, queued) = mpsc::channel(MAX_QUEUED_LINES);
        let (open, closed) = oneshot::channel();
        let _ = inbox.send(Message::Connected(client, Link { pid, lines, _open: open }));
        let inbox = inbox.clone();
        tokio::spawn(async move {
            let (reader, writer) = tokio::io::split(stream);
            tokio::select! {
                () = read_lines(client, reader, &inbox) => {}
                () = write_lines(writer, queued) => {}
                _ = closed => {}
            }
            let _ = inbox.send(Message::Closed(client));
        });
        // Hooks exit without waiting, so reading each before accepting the next is what keeps their events in order.
        tokio::task::yield_now().await;
    }
}

async fn read_lines(client: ClientId, reader: impl AsyncRead + Unpin, inbox: &Inbox) {
    let mut reader = BufReader::new(reader);
    loop {
        let mut line = Vec::new();
        let read = (&mut reader).take(MAX_LINE_BYTES).read_until(b'\n', &mut line).await;
        if read.is_err() || !line.ends_with(b"\n") || inbox.send(Message::Line(client, line)).is_err() {
            return;
        }
    }
}

async fn write_lines(mut writer: impl AsyncWrite + Unpin, mut queued: mpsc::Receiver<Outgoing>) {
    while let Some(outgoing) = queued.recv().await {
        match outgoing {
            // A failed write is left for the reader to find, after whatever the client sent before it left.
            Outgoing::Line(line) => drop(writer.write_all(&line).await),
            Outgoing::Flushed(done) => drop(done.send(())),
        }
    }
}
