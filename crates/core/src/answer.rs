//! What a surface sends when a person chooses, and what the board says to it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::ids::DecisionId;

/// The most text that an answer or a prompt may carry.
pub const MAX_TEXT_BYTES: usize = 1 << 20;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    pub decision: DecisionId,
    /// One for each question, else one.
    pub picks: Vec<Pick>,
    pub step: Step,
    pub via: Via,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Pick {
    /// Each is a choice's id, number or label. Several only for a multi-select question.
    pub choices: Vec<String>,
    pub text: Option<String>,
}

/// Which of the gate's two steps this is. Low and medium risk need only the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    First,
    Second,
    /// `beckon answer --confirm`.
    Both,
}

/// The surface that an answer came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Via {
    Terminal,
    CommandLine,
    Alert,
    Voice,
    Editor,
    Phone,
    /// The user's own machine, whose gate it has passed.
    Link,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The answer won, and is on its way to the agent.
    Taken { words: String },
    /// The first step is done; nothing is allowed yet.
    NeedsConfirmation { words: String },
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("No decision with the id {0} is waiting. `beckon status` lists those that are.")]
    Unknown(String),
    #[error("That decision has already ended: {0}")]
    Ended(String),
    #[error("This one can only be answered in {0}'s own window.")]
    OnlyInAgent(String),
    #[error("There is no choice \"{given}\". The choices are: {choices}.")]
    NoSuchChoice { given: String, choices: String },
    #[error("It needs {wanted}, in order, and got {given}.")]
    WrongCount { wanted: String, given: usize },
    #[error("Give exactly one choice here.")]
    NotOneChoice,
    #[error("That choice needs some text with it.")]
    TextMissing,
    #[error("Only a denial, or a question's own answer, can carry text.")]
    TextUnwanted,
    #[error("The text is over the limit of 1 MB. Send less.")]
    TextTooLong,
    #[error("High and critical risk must be confirmed with a key, click or tap.")]
    CannotConfirm,
    #[error("That came too soon after the first step to count. Confirm again.")]
    TooSoon,
}

impl Answer {
    /// An answer of one choice, with no text.
    pub fn choosing(decision: DecisionId, choice: &str, step: Step, via: Via) -> Answer {
        Answer { decision, picks: vec![Pick { choices: vec![choice.to_owned()], text: None }], step, via }
    }
}
