//! The hub: one for each user. It runs the board on one thread, and every other part is a client of it.

mod calls;
mod clients;
mod clock;
mod companions;
mod connection;
mod deaths;
mod editors;
mod errands;
mod guard;
mod hooks;
mod hub;
mod ledger;
mod platform;
mod rating;
mod saved;

use std::fs::File;
use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use beckon_protocol::paths::Paths;
use beckon_protocol::version::Build;
use beckon_protocol::watcher::Watcher;
use beckon_protocol::{files, start};
use tokio::sync::mpsc;

pub use self::companions::Companion;
use self::hub::{Ending, Hub, Message};

/// How long a hub that is on its way out may keep the next one waiting.
const LOCK_PATIENCE: Duration = Duration::from_millis(900);
const FAREWELL_PATIENCE: Duration = Duration::from_millis(500);
/// A hub that wakes this late may have hooks queued in its socket, and takes as long to read them before it trusts a timer.
const HELD_UP: Duration = Duration::from_millis(20);

/// Serves until the user stops the hub or a newer binary takes over.
pub fn run(paths: &Paths, watchers: Vec<Box<dyn Watcher>>, companions: Vec<Companion>) -> anyhow::Result<()> {
    let build = Build::current().context("Could not find this program's own file")?;
    let lock = become_the_hub(paths)?;
    platform::prepare_process();
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(4).build()?;
    let ending = runtime.block_on(async {
        let (inbox, messages) = mpsc::unbounded_channel();
        let listener = platform::Listener::bind(&paths.socket())
            .with_context(|| format!("Could not listen on {}", paths.socket().display()))?;
        let accepting = tokio::spawn(connection::accept(listener, inbox.clone()));
        let mut hub = Hub::new(paths.clone(), build, watchers, companions, inbox);
        let ending = serve(&mut hub, messages).await;
        accepting.abort();
        let _ = accepting.await;
        // On Windows this file leads to the pipe, where a client would wait for a listener that has gone.
        let _ = std::fs::remove_file(paths.hub_pid_file());
        let _ = tokio::time::timeout(FAREWELL_PATIENCE, hub.say_farewell(&ending)).await;
        anyhow::Ok(ending)
    })?;
    drop(lock);
    if let Ending::Replaced { by, unread } = ending {
        // Connections close only once the newer hub is up, or an older client would start an older hub again.
        let successor = start::connect_or_start(paths, &by.path);
        runtime.shutdown_background();
        successor?.write_all(&unread)?;
    }
    Ok(())
}

async fn serve(hub: &mut Hub, mut messages: mpsc::UnboundedReceiver<Message>) -> Ending {
    let mut catching_up_until = None;
    loop {
        let deadline = hub.next_deadline().map(|due| due.max(catching_up_until.unwrap_or(due)));
        // Messages first: an answer that has arrived should beat a timeout.
        let message = match deadline {
            Some(deadline) => tokio::time::timeout_at(deadline.into(), messages.recv()).await.ok().flatten(),
            None => messages.recv().await,
        };
        if let Some(ending) = message.and_then(|message| hub.handle(message)) {
            return ending;
        }
        let Some(lateness) = deadline.and_then(|due| Instant::now().checked_duration_since(due)) else {
            continue;
        };
        if catching_up_until.take().is_none() && lateness > HELD_UP {
            catching_up_until = Some(Instant::now() + HELD_UP);
        } else {
            hub.tick();
        }
    }
}

fn become_the_hub(paths: &Paths) -> anyhow::Result<File> {
    start::prepare_runtime_folder(paths)
        .with_context(|| format!("Could not use {}", paths.runtime.display()))?;
    let lock = files::lock_file(&paths.hub_lock_file())?;
    let began = Instant::now();
    while lock.try_lock().is_err() {
        if began.elapsed() > LOCK_PATIENCE || start::connect(paths).is_ok() {
            bail!("A hub is already running. `beckon hub stop` ends it.");
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    std::fs::write(paths.hub_pid_file(), std::process::id().to_string())?;
    Ok(lock)
}
