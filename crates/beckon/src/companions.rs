//! The hub's child processes.

use anyhow::{Result, bail};
use beckon_hub::Companion;
use beckon_protocol::paths::Paths;

pub fn all() -> Vec<Companion> {
    vec![
        Companion { name: "desk", is_needed_for: beckon_desk::is_needed_for },
        Companion { name: "audio", is_needed_for: beckon_audio::is_needed_for },
    ]
}

pub fn run(name: &str, paths: &Paths) -> Result<()> {
    match name {
        "desk" => Ok(beckon_desk::run(paths)?),
        "audio" => beckon_audio::run(paths),
        _ => bail!("There is no companion named {name}."),
    }
}
