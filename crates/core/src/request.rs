//! What watchers and drivers tell the board, and what they get back.
//!
//! A waiting hook sends its [`Request`] again to a newer hub and reads that hub's [`Reply`], so those two
//! only ever gain fields.

use serde::{Deserialize, Serialize};

use crate::action::{Action, Grant};
use crate::alert::AlertKind;
use crate::ids::DecisionId;
use crate::session::SessionState;
use crate::tier::Tier;
use crate::wording::Ratings;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AgentEvent {
    Working,
    /// Waiting for a prompt, with nothing to tell: it has just started, or the user interrupted it.
    Idle,
    Finished {
        reply: String,
    },
    Failed {
        cause: String,
    },
    /// The session closed in the ordinary way.
    Ended,
    /// The agent's process is gone without having said so.
    Died,
    /// A chat has stored more of its transcript.
    Stored,
    Call(CallNews),
    /// A request to the model failed, and is being made again.
    Retrying,
    Relayed(Relayed),
    Asked(Request),
    HoldChanged {
        decision: DecisionId,
        hold: Hold,
    },
    /// The request no longer waits, and no surface answered it.
    Withdrawn {
        decision: DecisionId,
        why: Withdrawal,
    },
}

/// Of a tool call, whether or not it asks.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallNews {
    /// The agent means to make it. The action may be an outline.
    Began {
        id: String,
        action: Action,
        cwd: String,
    },
    /// It is past every check. Not every agent tells this.
    Running {
        id: String,
    },
    Ended {
        id: String,
        outcome: CallOutcome,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallOutcome {
    Ran,
    Failed,
    /// By the agent's own automatic review.
    Refused {
        why: String,
    },
    NotRun,
}

/// What another machine's board has made of one of its sessions. None of its text is trusted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relayed {
    State { state: SessionState, for_ms: u64, summary: String },
    Asked { request: Request, ratings: Ratings },
    Notice { kind: AlertKind, tier: Option<Tier>, heading: String, sentence: String },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub id: DecisionId,
    /// The folder that relative paths start from.
    pub cwd: String,
    pub from_subagent: bool,
    pub hold: Hold,
    pub subject: Subject,
}

/// How waiting for our answer bears on the agent's own prompt.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hold {
    /// The agent shows its prompt meanwhile, and the first answer wins.
    Racing,
    /// The agent hides its prompt until we let go.
    Hiding,
    /// There is no other prompt: Beckon drives the agent.
    Sole,
    /// Nothing waits for us, so only the agent can take the answer.
    None,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Permission {
        action: Action,
        offers: Vec<Offer>,
    },
    Questions(Vec<Question>),
    Plan {
        text: String,
        offers: Vec<Offer>,
    },
    /// Input that an MCP server wants, which only the agent's own form can take.
    Form {
        server: String,
        message: String,
    },
    /// The agent waits at a dialog that it told us nothing about.
    Dialog,
}

/// A way to allow this request and others like it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    /// Becomes the id of its choice.
    pub id: String,
    pub grants: Vec<Grant>,
    pub lasts: Lasts,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lasts {
    ThisSession,
    ThisProject,
    EveryProject,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    pub text: String,
    pub options: Vec<QuestionOption>,
    pub multi_select: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct QuestionOption {
    pub label: String,
    pub description: Option<String>,
    pub preview: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Withdrawal {
    AnsweredInAgent,
    /// The link to its machine has gone.
    OutOfReach,
    EndedRemotely,
    /// Refused in the agent, interrupted, timed out or ended: it cannot always be told which.
    NoLongerWaiting,
}

/// A person's answer, on its way to the agent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Allow {
        offer: Option<String>,
    },
    Deny {
        message: Option<String>,
    },
    /// For each question, the labels chosen and any text typed.
    Answers(Vec<Vec<String>>),
}
