//! The `[risk]` section: the user's own rules.

use serde::{Deserialize, Serialize};

use crate::tier::Tier;

/// A path may be absolute, start with `~/`, or be relative to the project; one without a slash matches
/// at any depth. `*` and `?` stand for parts of a name, `**` for any folders. A folder covers its contents.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RiskSettings {
    /// Paths that it is high risk to change or delete.
    pub protected: Vec<String>,
    /// Paths that it is high risk even to read.
    pub secret: Vec<String>,
    /// Paths in a project that can be rebuilt, so that deleting them is medium risk.
    pub disposable: Vec<String>,
    pub commands: Vec<CommandRule>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommandRule {
    /// A program, then the words that its arguments start with and the flags that they include.
    #[serde(rename = "match")]
    pub pattern: String,
    pub tier: Tier,
    /// What it does, starting with a verb: "restarts the staging server".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub says: Option<String>,
}
