//! The `[sound]` section.

use serde::{Deserialize, Serialize};

use super::quiet_hours::QuietHours;
use super::{Bounded, Seconds};
use crate::alert::Earcon;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SoundSettings {
    pub enabled: bool,
    /// In percent.
    pub volume: Bounded<0, 100>,
    /// Each is a file to play in place of Beckon's own sound, or empty.
    pub needs_you: String,
    pub high_risk: String,
    pub finished: String,
    pub failed: String,
    /// How often a quiet tick marks a turn that is still running. Zero is never.
    pub tick_seconds: Seconds,
    pub quiet_hours: QuietHours,
    pub follow_do_not_disturb: bool,
}

impl Default for SoundSettings {
    fn default() -> SoundSettings {
        SoundSettings {
            enabled: true,
            volume: Bounded(80),
            needs_you: String::new(),
            high_risk: String::new(),
            finished: String::new(),
            failed: String::new(),
            tick_seconds: Seconds(0),
            quiet_hours: QuietHours::default(),
            follow_do_not_disturb: true,
        }
    }
}

impl SoundSettings {
    /// The setting's name and the user's own file for this earcon, if they chose one.
    pub fn file(&self, earcon: Earcon) -> Option<(&'static str, &str)> {
        let (name, file) = match earcon {
            Earcon::NeedsYou => ("sound.needs_you", &self.needs_you),
            Earcon::HighRisk => ("sound.high_risk", &self.high_risk),
            Earcon::Finished => ("sound.finished", &self.finished),
            Earcon::Failed => ("sound.failed", &self.failed),
        };
        Some((name, file.trim())).filter(|(_, file)| !file.is_empty())
    }
}
