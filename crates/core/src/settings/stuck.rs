//! The `[stuck]` section: when a working agent counts as stuck. Zero turns a rule off.

use serde::{Deserialize, Serialize};

use super::Seconds;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StuckSettings {
    pub silent_seconds: Seconds,
    pub command_seconds: Seconds,
    pub failures: u32,
    pub retries: u32,
}

impl Default for StuckSettings {
    fn default() -> StuckSettings {
        StuckSettings {
            silent_seconds: Seconds(600),
            command_seconds: Seconds(1200),
            failures: 4,
            retries: 5,
        }
    }
}
