//! Beckon's own child processes.

use std::io::Read;
use std::path::Path;

use anyhow::{Result, bail};
use beckon_audio::recognition::{Recogniser, model};
use beckon_editor::messages::Hooks;
use beckon_hub::Companion;
use beckon_phone::dictation;
use beckon_protocol::paths::Paths;
use beckon_protocol::{log, settings};

use crate::output::say;

/// Those that the hub starts.
pub fn all() -> Vec<Companion> {
    vec![
        Companion { name: "desk", is_needed_for: beckon_desk::is_needed_for, stays: |_| false },
        Companion { name: "audio", is_needed_for: beckon_audio::is_needed_for, stays: |_| false },
        Companion {
            name: "phone",
            is_needed_for: beckon_phone::is_needed_for,
            stays: |settings| settings.phone.enabled,
        },
        Companion {
            name: "links",
            is_needed_for: beckon_link::is_needed_for,
            stays: |settings| !settings.links.machines.is_empty(),
        },
    ]
}

pub fn run(name: &str, paths: &Paths) -> Result<()> {
    let log_paths = paths.clone();
    // Only the place: the message could quote a command.
    std::panic::set_hook(Box::new(move |panic| {
        panic.location().into_iter().for_each(|place| log::write(&log_paths, "fault", place));
        std::process::exit(1)
    }));
    match name {
        "desk" => Ok(beckon_desk::run(paths)?),
        "audio" => beckon_audio::run(paths),
        "phone" => beckon_phone::run(paths),
        "links" => beckon_link::run(paths),
        "bridge" => beckon_link::bridge::run(paths),
        "editor" => beckon_editor::run(paths, hooks),
        dictation::TRANSCRIBE | dictation::FETCH_MODEL | dictation::DESCRIBE_MISSING => {
            help_dictation(name, paths)
        }
        _ => bail!("There is no companion named {name}."),
    }
}

fn hooks(folder: Option<&str>) -> Hooks {
    let set_up = |project| beckon_agents::set_up_for(project).into_iter().map(str::to_owned).collect();
    Hooks {
        global: set_up(None),
        project: folder.map(|folder| set_up(Some(Path::new(folder)))).unwrap_or_default(),
    }
}

fn help_dictation(name: &str, paths: &Paths) -> Result<()> {
    let voice = settings::in_force(paths).voice;
    let folder = model::folder(&voice, paths);
    let is_missing = || model::is_missing(&voice, paths);
    match name {
        dictation::DESCRIBE_MISSING => say(if is_missing() { model::DESCRIPTION } else { "" }),
        dictation::FETCH_MODEL if is_missing() => model::download(&folder, false)?,
        dictation::FETCH_MODEL => {}
        _ => {
            let mut bytes = Vec::new();
            std::io::stdin().read_to_end(&mut bytes)?;
            let samples: Vec<f32> = bytes
                .as_chunks()
                .0
                .iter()
                .map(|sample| f32::from(i16::from_le_bytes(*sample)) / 32768.0)
                .collect();
            say(Recogniser::load(&folder)?.transcribe_recording(&samples)?.text);
        }
    }
    Ok(())
}
