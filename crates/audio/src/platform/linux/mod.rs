//! Linux. Each service is spoken to over its socket, so the binary links no audio library.

mod dispatcher;
mod orca;
mod pulse;

use std::process::Command;

use anyhow::{Context, Result};
use beckon_core::settings::speech::SpeechSettings;

use self::dispatcher::Dispatcher;
pub use self::orca::{has_screen_reader, reader_interface, tell_reader};
pub use self::pulse::{microphone, play, record, speaker};
use super::talker::{USUAL_WORDS_A_MINUTE, talk};
use crate::performer::Stop;

const NO_VOICE: &str = "There is no voice to speak with. Install speech-dispatcher or espeak-ng";

pub fn system_voice() -> Result<&'static str> {
    Dispatcher::connect().map(|_| "speech-dispatcher").or_else(|_| espeak())
}

pub fn speak(text: &str, settings: &SpeechSettings, stop: &Stop) -> Result<()> {
    if let Ok(mut dispatcher) = Dispatcher::connect()
        && dispatcher.begin(text, settings).is_ok()
    {
        return dispatcher.finish(stop);
    }
    let mut command = Command::new(espeak()?);
    command.args(["--stdin", "-s", &(USUAL_WORDS_A_MINUTE * settings.rate.0 / 100).to_string()]);
    command.args(
        Some(settings.voice.trim())
            .filter(|voice| !voice.is_empty())
            .map(|voice| ["-v", voice])
            .into_iter()
            .flatten(),
    );
    talk(&mut command, text, stop)
}

fn espeak() -> Result<&'static str> {
    ["espeak-ng", "espeak"].into_iter().find(|name| which::which(name).is_ok()).context(NO_VOICE)
}
