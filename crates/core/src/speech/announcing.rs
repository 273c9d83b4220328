//! A decision or a notice as it is spoken.

use std::fmt::Write;

use crate::decision::{Choice, Decision};
use crate::keys::Prompt;
use crate::text::sentence;
use crate::wording::{self, Words};

/// What the listener can do about it, and how much they want to hear.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Manner {
    /// A Beckon surface has the keyboard, with this decision in its menu.
    pub keys: bool,
    /// The microphone opens next.
    pub voice: bool,
    pub names_project: bool,
    pub hints: bool,
}

/// `step` counts a batch's questions from zero.
pub fn decision(decision: &Decision, step: usize, manner: Manner) -> String {
    let prompt = Prompt::new(decision, step);
    let choices = decision.choices_at(step);
    let is_question = !decision.questions.is_empty();
    let mut text = match step {
        0 => notice(&prompt.words, manner.names_project),
        _ => prompt.words.sentence.clone(),
    };
    if choices.is_empty() {
        return format!("{text} {}", wording::answer_in_agent(&decision.words));
    }
    // In the agent's own dialog our "2, Deny" may be "always allow", so numbers need a way to reach Beckon.
    let is_listed =
        |choice: &Choice| manner.keys || (manner.voice && is_question && choice.text_prompt.is_none());
    for (choice, number) in choices.iter().zip(1..).filter(|(choice, _): &(_, u32)| is_listed(choice)) {
        let _ = write!(text, " {number}, {}", sentence(&wording::choice_line(choice)));
    }
    if !manner.hints {
        return text;
    }
    // The last word is never an answer, in case the microphone catches its echo.
    let hint = match (manner.voice, manner.keys) {
        (true, _) if decision.is_multi_select(step) => "Say the numbers after the tone.",
        (true, _) if is_question => "Say the number after the tone.",
        (true, _) => "Say yes or no after the tone.",
        (false, true) => &prompt.hint,
        (false, false) => "Answer with beckon next.",
    };
    format!("{text} {hint}")
}

pub fn notice(words: &Words, names_project: bool) -> String {
    if names_project { words.line() } else { words.without_origin() }
}
