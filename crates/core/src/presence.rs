//! Where the user is, as far as the desk can tell.

use serde::{Deserialize, Serialize};

use crate::ids::SessionId;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Presence {
    /// Since the last key or pointer movement, where that can be known.
    pub idle_ms: Option<u64>,
    pub do_not_disturb: bool,
    /// Only the sessions named here are judged again.
    pub focus: Vec<(SessionId, Focus)>,
}

/// Whether a session's own window, and its pane in that window, has the keyboard.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Focus {
    Here,
    Elsewhere,
    #[default]
    Unknown,
}
