//! `beckon hub`.

use std::fs::{self, File};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use beckon_protocol::client::{Client, Error, Hub, Start};
use beckon_protocol::messages::Call;
use beckon_protocol::paths::Paths;
use beckon_protocol::process;

use crate::cli::HubCommand;
use crate::companions;
use crate::output::say;

const EXIT_PATIENCE: Duration = Duration::from_secs(5);

pub fn run(paths: &Paths, command: HubCommand) -> Result<()> {
    match command {
        HubCommand::Run => {
            let watchers = beckon_agents::AGENTS.iter().map(|agent| agent.watcher()).collect();
            beckon_hub::run(paths, watchers, companions::all())
        }
        HubCommand::Stop => stop(paths),
    }
}

fn stop(paths: &Paths) -> Result<()> {
    let stopping =
        Client::connect(paths, Start::Never).and_then(|hub| Ok((running_pid(paths), hub.call(Call::Stop)?)));
    let (pid, outcome) = match (stopping, running_pid(paths)) {
        (Ok((pid, _)), _) => (pid, "The hub has stopped."),
        (Err(Error::NotRunning), _) => (None, "The hub is not running."),
        (Err(Error::NotResponding), Some(pid)) if process::kill(pid) => {
            (Some(pid), "The hub was not responding, and has been ended.")
        }
        (Err(error), _) => return Err(error.into()),
    };
    let began = Instant::now();
    while pid.is_some_and(|pid| process::inspect(pid).is_some()) {
        if began.elapsed() > EXIT_PATIENCE {
            bail!("The hub has not exited yet. Run `beckon hub stop` again.");
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    say(outcome);
    Ok(())
}

/// The pid file is only true while the lock is held.
fn running_pid(paths: &Paths) -> Option<u32> {
    File::open(paths.hub_lock_file()).ok()?.try_lock_shared().err()?;
    fs::read_to_string(paths.hub_pid_file()).ok()?.parse().ok()
}
