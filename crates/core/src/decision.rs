//! A waiting request as surfaces see it. All its text is ready to show.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::ids::{DecisionId, SessionId};
use crate::tier::Tier;
use crate::wording::Words;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    pub id: DecisionId,
    pub session: SessionId,
    pub kind: DecisionKind,
    pub tier: Option<Tier>,
    /// The sentence, without the tier.
    pub summary: String,
    /// Empty where only the agent can take the answer. For a batch of questions, the first one's.
    pub choices: Vec<Choice>,
    pub questions: Vec<AskedQuestion>,
    pub words: Words,
    /// The start of the command, path or address, on one line.
    pub preview: Option<String>,
    /// In Unix milliseconds.
    pub since: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DecisionKind {
    Permission,
    Question,
    Plan,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AskedQuestion {
    pub text: String,
    pub multi_select: bool,
    pub choices: Vec<Choice>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub id: String,
    pub label: String,
    /// Of all that choosing it would let through. The gate goes by this.
    pub tier: Option<Tier>,
    pub role: Role,
    pub description: Option<String>,
    /// Set where the choice comes with typed text: what to ask the user.
    pub text_prompt: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Allow,
    /// Allows this request and others like it.
    Grant,
    Deny,
    /// One of a question's answers.
    Option,
}

impl Decision {
    /// How many picks an answer holds: one for each question, else one.
    pub fn steps(&self) -> usize {
        self.questions.len().max(1)
    }

    pub fn choices_at(&self, step: usize) -> &[Choice] {
        self.questions.get(step).map_or(&self.choices, |question| &question.choices)
    }

    pub fn is_multi_select(&self, step: usize) -> bool {
        self.questions.get(step).is_some_and(|question| question.multi_select)
    }
}

impl Choice {
    pub const ALLOW: &str = "allow";
    pub const DENY: &str = "deny";
    pub const DENY_WITH_MESSAGE: &str = "deny_with_message";
    /// A question's typed answer.
    pub const OTHER: &str = "other";

    pub fn needs_confirmation(&self) -> bool {
        self.tier.is_some_and(Tier::needs_confirmation)
    }
}
