//! What one client asks of another, through the hub, which has checked that the user is the one asking.

use std::path::PathBuf;

use beckon_core::ids::{DecisionId, SessionId};
use serde::{Deserialize, Serialize};

/// Why an errand failed, if whoever it was for is not there or has just left.
pub const NOT_RUNNING: &str = "That part of Beckon is not running. `beckon doctor` says more.";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Errand {
    /// For the phone's process. It answers with an [`Invitation`].
    Pair,
    /// For the phone's process: closes the pages of revoked devices, and fails if it cannot serve.
    CheckDevices,
    /// For whoever drives or watches this session.
    Chat {
        session: SessionId,
        order: ChatOrder,
    },
    /// For the links' process: a line on each link, and the summaries from all of them.
    Links,
    Summaries {
        last_ms: u64,
    },
    /// For the link that carries this decision or session.
    Details(DecisionId),
    LastReply(SessionId),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChatOrder {
    /// A second prompt with the same `key` is taken as sent already. `files` are relative to the project.
    Prompt {
        key: String,
        text: String,
        files: Vec<PathBuf>,
    },
    Interrupt,
    /// To a stored chat, or else to a new one.
    Switch {
        chat: Option<String>,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Invitation {
    /// Without the code.
    pub address: String,
    pub code: String,
    pub minutes: u64,
    /// SHA-256, where the phone will see a certificate that Beckon signed itself.
    pub fingerprint: Option<String>,
}

impl Invitation {
    /// A browser never sends the part after `#`, so no proxy logs the code.
    pub fn url(&self) -> String {
        format!("{}/#code={}", self.address, self.code)
    }
}
