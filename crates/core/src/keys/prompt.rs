//! How a menu introduces the decision, or the question, in hand.

use super::Menu;
use crate::wording::{self, Words};

pub const HELP: &str = "A number, or Up and Down, selects. Enter commits. D gives the details, R repeats, \
    N moves to the next decision, and O goes to the agent's own window.";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Prompt {
    /// In a batch, the sentence is the question in hand.
    pub words: Words,
    /// In order, without their numbers.
    pub choices: Vec<String>,
    pub hint: String,
}

impl Menu {
    pub fn prompt(&self) -> Prompt {
        let mut words = self.decision.words.clone();
        let (step, steps) = (self.step(), self.decision.steps());
        if steps > 1 && !self.choices().is_empty() {
            words.sentence =
                format!("Question {} of {steps}: {}", step + 1, self.decision.questions[step].text);
        }
        let hint = if self.choices().is_empty() {
            wording::answer_in_agent(&words)
        } else if self.is_multi_select() {
            "Press the number of each that you want, then Enter. H for help.".to_owned()
        } else {
            "Press a number, then Enter. D for details, H for help.".to_owned()
        };
        Prompt { words, choices: self.choices().iter().map(wording::choice_line).collect(), hint }
    }
}
