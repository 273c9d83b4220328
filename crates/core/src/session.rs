//! One running agent, watched or driven.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::ids::SessionId;

/// Stands for the agent in what Beckon tells of itself.
pub const OWN_AGENT: &str = "beckon";

/// A session as surfaces see it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Session {
    #[serde(flatten)]
    pub facts: SessionFacts,
    /// The name of its folder.
    pub project: String,
    pub state: SessionState,
    /// When it entered that state, in Unix milliseconds.
    pub since: u64,
    /// What its latest turn has done, and why it is stuck if it is. May be empty.
    pub summary: String,
}

/// What a watcher or a driver knows of a session.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SessionFacts {
    pub id: SessionId,
    /// As typed on the command line: `claude`.
    pub agent: String,
    /// As said to the user: `Claude`.
    pub agent_name: String,
    /// The project's root.
    pub folder: String,
    /// The linked machine that it runs on.
    pub host: Option<String>,
    pub title: Option<String>,
    pub takes_prompts: bool,
    /// Set where `beckon chat` drives it.
    pub chat: Option<ChatFacts>,
    pub is_off_phone: bool,
    pub speech: Speech,
    pub place: Place,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SessionState {
    Working,
    NeedsYou,
    Finished,
    Failed,
    Stuck,
    Idle,
    /// The link to its machine is down.
    Unreachable,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ChatFacts {
    /// The pid of `beckon chat`, which stays the same when it switches to another chat and session.
    pub process: u32,
    /// In the store. None until its first prompt.
    pub id: Option<String>,
}

/// Whether something is spoken unprompted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Speech {
    #[default]
    BySettings,
    On,
    Off,
}

/// Clues to the window that a session runs in.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    /// The agent itself. The session ends with it, and its descendants may not answer.
    pub process: Option<Process>,
    /// The variables that name its terminal, such as `TMUX_PANE`. Never a secret.
    pub variables: BTreeMap<String, String>,
}

/// A pid is reused; a pid with its start time is not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Process {
    pub pid: u32,
    /// In the platform's own unit; only ever compared.
    pub started: u64,
}

impl SessionState {
    /// The lowest needs the user most.
    pub fn rank(self) -> usize {
        use SessionState::*;
        [NeedsYou, Failed, Stuck, Unreachable, Finished, Working, Idle]
            .iter()
            .take_while(|state| **state != self)
            .count()
    }

    pub fn is_active(self) -> bool {
        matches!(self, SessionState::Working | SessionState::NeedsYou | SessionState::Stuck)
    }
}

impl SessionFacts {
    pub fn new(agent: &str, agent_name: &str, agents_own_id: &str, folder: String) -> SessionFacts {
        SessionFacts {
            id: SessionId::new(agent, agents_own_id),
            agent: agent.to_owned(),
            agent_name: agent_name.to_owned(),
            folder,
            host: None,
            title: None,
            takes_prompts: false,
            chat: None,
            is_off_phone: false,
            speech: Speech::BySettings,
            place: Place::default(),
        }
    }
}
