//! The `[chat]` section: further agents that a chat can run.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ChatSettings {
    pub agents: Vec<AcpAgent>,
}

/// Any program that speaks the Agent Client Protocol.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AcpAgent {
    /// As said to the user. In any letter case, it is also what `--agent` takes.
    pub name: String,
    pub command: Vec<String>,
}
