//! The `[chat]` section: further agents that a chat can run.

use serde::{Deserialize, Deserializer, Serialize};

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
    #[serde(deserialize_with = "not_blank")]
    pub name: String,
    pub command: Vec<String>,
}

fn not_blank<'a, Source: Deserializer<'a>>(from: Source) -> Result<String, Source::Error> {
    let name = Some(String::deserialize(from)?).filter(|name| !name.trim().is_empty());
    name.ok_or_else(|| serde::de::Error::custom("expected a name for the agent"))
}
