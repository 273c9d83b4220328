//! The `[speech]` section: whether Beckon speaks, and in whose voice.

use serde::{Deserialize, Serialize};

use super::{Bounded, Settings, worded};
use crate::session::Speech;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SpeechSettings {
    pub enabled: Switch,
    pub route: Route,
    /// In percent of the system voice's usual speed.
    pub rate: Bounded<50, 400>,
    /// The system's name for it. Empty is its default.
    pub voice: String,
    pub verbosity: Verbosity,
}

worded! {
    Switch {
        /// On while a screen reader runs, or voice answers are on.
        Auto = "auto",
        On = "on" | "true" | "yes",
        Off = "off" | "false" | "no",
    }
}

worded! {
    Route {
        /// The screen reader if one runs, else the system voice.
        Auto = "auto",
        Reader = "reader",
        Notification = "notification",
        System = "system",
    }
}

worded! {
    Verbosity {
        Full = "full",
        /// Without hints.
        Brief = "brief",
    }
}

impl Default for SpeechSettings {
    fn default() -> SpeechSettings {
        SpeechSettings {
            enabled: Switch::Auto,
            route: Route::Auto,
            rate: Bounded(100),
            voice: String::new(),
            verbosity: Verbosity::Full,
        }
    }
}

impl Route {
    /// Never `Auto`.
    pub fn resolved(self, has_reader: bool) -> Route {
        match self {
            Route::Auto if has_reader => Route::Reader,
            Route::Auto => Route::System,
            chosen => chosen,
        }
    }

    /// Whether a screen reader runs, or the user has said that one does.
    pub fn involves_reader(self, has_reader: bool) -> bool {
        has_reader || self.resolved(has_reader) != Route::System
    }
}

impl Settings {
    /// Whether something is spoken. None where that depends on a screen reader running.
    pub fn speaks(&self, speech: Speech) -> Option<bool> {
        match (speech, self.speech.enabled) {
            (Speech::Off, _) | (Speech::BySettings, Switch::Off) => Some(false),
            (Speech::On, _) | (Speech::BySettings, Switch::On) => Some(true),
            (Speech::BySettings, Switch::Auto) => self.voice.enabled.then_some(true),
        }
    }
}
