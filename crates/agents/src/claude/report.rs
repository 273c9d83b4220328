//! What the hook tells the watcher. A waiting hook sends this to newer hubs too, so it only ever gains fields.

use std::path::PathBuf;

use beckon_core::action::Action;
use beckon_core::request::{CallOutcome, Request};
use beckon_core::session::Place;
use serde::{Deserialize, Serialize};

use crate::transcript::Bookmark;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Report {
    pub session: String,
    pub folder: String,
    pub title: Option<String>,
    pub place: Place,
    pub transcript: Option<Bookmark>,
    pub session_file: Option<PathBuf>,
    pub subagent: Option<String>,
    pub happening: Happening,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Happening {
    Started,
    Prompted,
    CallBegan { id: String, call: CallMark, action: Action, cwd: String },
    Asks { request: Request, call: CallMark, audience: Audience },
    CallsEnded { ids: Vec<String>, outcome: CallOutcome },
    FormOpened { request: Request, server: String },
    FormClosed { server: String },
    Stopped { reply: String, subagents_work_on: bool },
    Failed { cause: String },
    Interrupted,
    SubagentStopped,
    Ended,
}

/// A permission request does not name its call, so the two are matched by this.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallMark {
    pub tool: String,
    pub input_hash: u64,
}

/// Whether Claude has anybody to ask, going by its arguments and variables. Its session file has the last word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    Likely,
    Doubtful,
    Nobody,
}
