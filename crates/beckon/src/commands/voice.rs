//! `beckon voice`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use beckon_audio::recognition::{Heard, Recogniser, model};
use beckon_core::settings::Settings;
use beckon_core::speech::Command;
use beckon_protocol::client::Hub;
use beckon_protocol::paths::Paths;
use beckon_protocol::settings;
use serde_json::json;

use crate::cli::VoiceCommand;
use crate::output::{complain, confirm, say, say_json};

pub fn run(paths: &Paths, command: VoiceCommand) -> Result<ExitCode> {
    match command {
        VoiceCommand::On { yes, model } => turn_on(paths, yes, model)?,
        VoiceCommand::Off => {
            super::connect(paths)?.set_setting("voice.enabled", "false")?;
            say("Voice answers are off, and the microphone stays shut.");
        }
        VoiceCommand::Test { json, files } => return test(paths, json, &files),
    }
    Ok(ExitCode::SUCCESS)
}

fn turn_on(paths: &Paths, yes: bool, chosen: Option<PathBuf>) -> Result<()> {
    let Settings { mut voice, speech, .. } = settings::load(&paths.settings_file())?;
    if let Some(chosen) = chosen {
        voice.model = std::path::absolute(chosen)?.display().to_string();
    }
    let (folder, has_reader) = (model::folder(&voice, paths), beckon_audio::has_screen_reader());
    if model::is_missing(&voice, paths) {
        say(format!("This downloads {}, into {}.", model::DESCRIPTION, folder.display()));
        if !(yes || confirm("Download it?")?) {
            say("Nothing was changed.");
            return Ok(());
        }
        // A bar that keeps redrawing would drown a screen reader.
        model::download(&folder, !speech.route.involves_reader(has_reader))?;
    }
    Recogniser::load(&folder)?;
    super::connect(paths)?.set_setting("voice.model", &voice.model)?;
    super::connect(paths)?.set_setting("voice.enabled", "true")?;
    let when =
        if has_reader || voice.only_on_key { "when you press V" } else { "after each decision is spoken" };
    say(format!(
        "Voice answers are on. The microphone opens {when}, for {} seconds.",
        voice.listen_seconds.0
    ));
    say("Audio is never stored, and never leaves this machine. `beckon voice test` tries the microphone.");
    Ok(())
}

fn test(paths: &Paths, json: bool, files: &[PathBuf]) -> Result<ExitCode> {
    let settings = settings::load(&paths.settings_file())?;
    if files.is_empty() {
        let heard =
            beckon_audio::try_microphone(paths, &settings, || eprintln!("Listening. Say yes or no."))?;
        tell(None, &heard.unwrap_or_default(), json)?;
        return Ok(ExitCode::SUCCESS);
    }
    let recogniser = Recogniser::load(&model::folder(&settings.voice, paths))?;
    let mut code = ExitCode::SUCCESS;
    for file in files {
        let heard =
            recogniser.transcribe_file(file).with_context(|| format!("Could not use {}", file.display()));
        // Each file still gets its line, so that the output stays in step.
        tell(
            Some(file),
            &heard.inspect_err(complain).inspect_err(|_| code = ExitCode::FAILURE).unwrap_or_default(),
            json,
        )?;
    }
    Ok(code)
}

fn tell(file: Option<&Path>, heard: &Heard, json: bool) -> Result<()> {
    let command = heard.command().and_then(|command| match command {
        Command::Numbers(numbers) => numbers.first().filter(|_| numbers.len() == 1).map(usize::to_string),
        named => Some(format!("{named:?}").to_lowercase()),
    });
    let file = file.map(|file| file.display().to_string());
    if json {
        return say_json(&json!({"file": file, "heard": heard.text, "command": command}));
    }
    let words = match command {
        _ if heard.text.is_empty() => "Heard no speech.".to_owned(),
        Some(command) => format!("Heard \"{}\", which means {command}.", heard.text),
        None => format!("Heard \"{}\", which is not a clear command.", heard.text),
    };
    say(file.map_or_else(|| words.clone(), |file| format!("{file}: {words}")));
    Ok(())
}
