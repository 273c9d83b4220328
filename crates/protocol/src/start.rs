//! Connecting to the hub, and starting it on demand.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::environment;
use crate::files;
use crate::paths::{HOME_VARIABLE, Paths};
pub use crate::platform::connect;
use crate::platform::{self, Stream};

const START_PATIENCE: Duration = Duration::from_secs(4);
/// A hub that found the last one still on its way out has given up by now, so start another.
const START_AGAIN: Duration = Duration::from_secs(1);

pub fn is_not_running(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::ConnectionRefused)
}

pub fn connect_or_start(paths: &Paths, program: &Path) -> io::Result<Stream> {
    match connect(paths) {
        Err(error) if is_not_running(&error) => {}
        connected => return connected,
    }
    prepare_runtime_folder(paths)?;
    // Of all who find no hub at once, the one with this lock starts it and the others wait.
    let starter = files::lock_file(&paths.runtime.join("start.lock"))?;
    let began = Instant::now();
    let mut spawned: Option<Instant> = None;
    loop {
        let may_start =
            spawned.map_or_else(|| starter.try_lock().is_ok(), |when| when.elapsed() > START_AGAIN);
        match connect(paths) {
            Err(error) if is_not_running(&error) => {}
            connected => return connected,
        }
        if began.elapsed() > START_PATIENCE {
            return Err(io::Error::new(ErrorKind::TimedOut, "the hub did not start"));
        }
        if may_start {
            spawn_hub(paths, program)?;
            spawned = Some(Instant::now());
        }
        std::thread::sleep((began.elapsed() / 4).clamp(Duration::from_millis(1), Duration::from_millis(25)));
    }
}

pub fn prepare_runtime_folder(paths: &Paths) -> io::Result<()> {
    files::create_private_folder(&paths.runtime)?;
    platform::check_private(&paths.runtime)
}

/// A command for one of Beckon's own processes, with none of this one's secrets, streams or working folder.
pub fn own_command(paths: &Paths, program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(environment::basic());
    command.envs(paths.beckon_home.iter().map(|folder| (HOME_VARIABLE, folder)));
    command.current_dir(paths.runtime.ancestors().last().unwrap_or(&paths.runtime));
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

fn spawn_hub(paths: &Paths, program: &Path) -> io::Result<()> {
    let mut command = own_command(paths, program);
    command.args(["hub", "run"]).envs(environment::desktop());
    platform::spawn_detached(command)
}
