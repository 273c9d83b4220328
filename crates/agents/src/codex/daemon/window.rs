//! Which processes are the daemon and its terminals. The daemon does not say who opened a thread.

use std::path::Path;

use beckon_core::session::{Place, Process};
use beckon_protocol::environment;
use beckon_protocol::process::{self, Surroundings};

use crate::codex::{ID, subcommand};

/// The only terminal in that folder, or else the only one that no other session has. Any doubt gives no place.
pub fn place_of(folder: &str, taken: &[Process]) -> Place {
    let is_candidate = |found: &Surroundings| {
        found.folder == Path::new(folder) && joins_the_daemon(&process::arguments(found.pid))
    };
    let place = |found: Surroundings| Place {
        process: process::inspect(found.pid).map(|info| info.process),
        variables: environment::terminal_among(&found.variables),
    };
    let mut places: Vec<Place> =
        process::surroundings_of_all(ID).into_iter().filter(is_candidate).map(place).collect();
    if places.len() > 1 {
        places.retain(|place| place.process.is_some_and(|process| !taken.contains(&process)));
    }
    if places.len() == 1 { places.remove(0) } else { Place::default() }
}

pub fn servers() -> impl Iterator<Item = Process> {
    let servers = process::surroundings_of_all(ID)
        .into_iter()
        .filter(|found| subcommand(&process::arguments(found.pid)) == "app-server");
    servers.filter_map(|found| Some(process::inspect(found.pid)?.process))
}

fn joins_the_daemon(arguments: &[String]) -> bool {
    let keeps_it_out =
        |argument: &String| matches!(&**argument, "--no-daemon" | "-c" | "--config" | "--remote");
    !matches!(subcommand(arguments), "app-server" | "exec" | "e" | "review")
        && !arguments.iter().any(keeps_it_out)
}
