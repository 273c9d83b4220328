//! How a menu introduces the decision, or the question, in hand.

use super::Menu;
use crate::decision::Decision;
use crate::text::sentence;
use crate::wording::{self, Words};

pub const HELP: &str = "A number, or Up and Down, selects. Enter commits. D gives the details, R repeats, \
    V listens for a spoken answer, Escape stops speech, N moves to the next decision, \
    and O goes to the agent's own window.";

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
        Prompt::new(&self.decision, self.step())
    }
}

impl Prompt {
    /// All of it, for a screen reader.
    pub fn in_one_breath(&self) -> String {
        let choices = self
            .choices
            .iter()
            .zip(1..)
            .map(|(choice, number): (_, u32)| format!(" {number}, {}", sentence(choice)));
        format!("{}{} {}", self.words.line(), choices.collect::<String>(), self.hint)
    }

    pub fn new(decision: &Decision, step: usize) -> Prompt {
        let mut words = decision.words.clone();
        let (choices, steps) = (decision.choices_at(step), decision.steps());
        if steps > 1 && !choices.is_empty() {
            words.sentence = format!("Question {} of {steps}: {}", step + 1, decision.questions[step].text);
        }
        let hint = if choices.is_empty() {
            wording::answer_in_agent(&words)
        } else if decision.is_multi_select(step) {
            "Press the number of each that you want, then Enter. H for help.".to_owned()
        } else {
            "Press a number, then Enter. D for details, H for help.".to_owned()
        };
        Prompt { words, choices: choices.iter().map(wording::choice_line).collect(), hint }
    }
}
