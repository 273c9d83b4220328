//! macOS: `say`, and VoiceOver.

use std::process::Command;

use anyhow::Result;
use beckon_core::settings::speech::SpeechSettings;
use beckon_protocol::children::output_of;

use super::talker::{USUAL_WORDS_A_MINUTE, talk};
use crate::performer::Stop;

pub fn system_voice() -> Result<&'static str> {
    Ok("say")
}

pub fn speak(text: &str, settings: &SpeechSettings, stop: &Stop) -> Result<()> {
    let mut command = Command::new("/usr/bin/say");
    if settings.rate.0 != 100 {
        command.args(["-r", &(USUAL_WORDS_A_MINUTE * settings.rate.0 / 100).to_string()]);
    }
    if !settings.voice.trim().is_empty() {
        command.args(["-v", settings.voice.trim()]);
    }
    talk(&mut command, text, stop)
}

pub fn has_screen_reader() -> bool {
    output_of(Command::new("/usr/bin/pgrep").args(["-x", "VoiceOver"])).is_some_and(|pids| !pids.is_empty())
}

pub fn reader_interface() -> Option<&'static str> {
    has_screen_reader()
        .then_some("VoiceOver, if VoiceOver Utility lets AppleScript control it, or else a notification")
}

/// As JSON, the text is a JavaScript string whatever is in it.
pub fn tell_reader(text: &str) -> Result<()> {
    anyhow::ensure!(has_screen_reader(), "VoiceOver is not running");
    let script = format!("Application('VoiceOver').output({})", serde_json::to_string(text)?);
    talk(Command::new("/usr/bin/osascript").args(["-l", "JavaScript"]), &script, &Stop::default())
}
