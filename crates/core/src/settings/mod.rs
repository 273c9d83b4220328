//! Everything that a user can set, with its default. One section a file.

pub mod alerts;
pub mod desk;
pub mod quiet_hours;
pub mod risk;
pub mod sound;

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub alerts: alerts::AlertSettings,
    pub desk: desk::DeskSettings,
    pub sound: sound::SoundSettings,
    pub risk: risk::RiskSettings,
}

/// A length of time, written as a number of seconds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seconds(pub u32);

impl Seconds {
    pub fn duration(self) -> Duration {
        Duration::from_secs(self.0.into())
    }
}
