//! The `[sound]` section.

use serde::{Deserialize, Serialize};

use super::quiet_hours::QuietHours;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SoundSettings {
    pub enabled: bool,
    pub quiet_hours: QuietHours,
    pub follow_do_not_disturb: bool,
}

impl Default for SoundSettings {
    fn default() -> SoundSettings {
        SoundSettings { enabled: true, quiet_hours: QuietHours::default(), follow_do_not_disturb: true }
    }
}
