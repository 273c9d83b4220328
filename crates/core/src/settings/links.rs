//! The `[links]` section: other machines whose sessions alert here.

use serde::{Deserialize, Serialize};

use super::Seconds;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LinkSettings {
    pub machines: Vec<Machine>,
    pub unreachable_seconds: Seconds,
}

impl Default for LinkSettings {
    fn default() -> LinkSettings {
        LinkSettings { machines: Vec::new(), unreachable_seconds: Seconds(60) }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Machine {
    pub name: String,
    /// Runs `beckon companion bridge` there, with its standard streams leading here.
    pub command: Vec<String>,
}
