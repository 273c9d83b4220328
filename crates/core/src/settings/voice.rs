//! The `[voice]` section: answering by voice.

use serde::{Deserialize, Serialize};

use super::Bounded;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct VoiceSettings {
    pub enabled: bool,
    /// How long the microphone waits for an answer to begin.
    pub listen_seconds: Bounded<1, 60>,
    /// The microphone opens on a key alone, as it always does with a screen reader.
    pub only_on_key: bool,
    /// A folder that holds a Moonshine model. Empty is the one that `beckon voice on` downloads.
    pub model: String,
}

impl Default for VoiceSettings {
    fn default() -> VoiceSettings {
        VoiceSettings { enabled: false, listen_seconds: Bounded(8), only_on_key: false, model: String::new() }
    }
}
