//! Checks what a surface picked against a decision's choices, and makes the agent's reply from it.

use std::collections::BTreeSet;

use crate::answer::{MAX_TEXT_BYTES, Pick, Refusal};
use crate::decision::{Choice, Decision, Role};
use crate::request::Reply;
use crate::text::{counted, one_line};

pub(super) struct Chosen {
    pub role: Role,
    pub reply: Reply,
    /// The choice, if it has to pass the gate.
    pub risky: Option<Choice>,
}

pub(super) fn read(
    decision: &Decision,
    agents_labels: &[Vec<String>],
    picks: &[Pick],
) -> Result<Chosen, Refusal> {
    if picks.iter().any(|pick| pick.text.as_ref().is_some_and(|text| text.len() > MAX_TEXT_BYTES)) {
        return Err(Refusal::TextTooLong);
    }
    if let [pick] = picks
        && declines_questions(decision, pick)
    {
        return Ok(Chosen { role: Role::Deny, reply: Reply::Deny { message: typed(pick) }, risky: None });
    }
    if picks.len() != decision.steps() {
        return Err(Refusal::WrongCount { wanted: counted(decision.steps(), "choice"), given: picks.len() });
    }
    if decision.questions.is_empty() {
        return single_choice(&decision.choices, &picks[0]);
    }
    let answers = picks.iter().zip(agents_labels).enumerate().map(|(step, (pick, labels))| {
        question_answer(decision.choices_at(step), labels, decision.is_multi_select(step), pick)
    });
    Ok(Chosen { role: Role::Option, reply: Reply::Answers(answers.collect::<Result<_, _>>()?), risky: None })
}

/// Questions list no Deny, but anything can be refused.
fn declines_questions(decision: &Decision, pick: &Pick) -> bool {
    !decision.questions.is_empty()
        && matches!(&pick.choices[..], [only] if only.eq_ignore_ascii_case(Choice::DENY)
            && position(&decision.choices, only).is_err())
}

fn single_choice(choices: &[Choice], pick: &Pick) -> Result<Chosen, Refusal> {
    let [given] = &pick.choices[..] else { return Err(Refusal::NotOneChoice) };
    let choice = &choices[position(choices, given)?];
    let reply = match (choice.role, typed(pick)) {
        (Role::Deny, message) => Reply::Deny { message },
        (_, Some(_)) => return Err(Refusal::TextUnwanted),
        (Role::Grant, None) => Reply::Allow { offer: Some(choice.id.clone()) },
        (Role::Allow | Role::Option, None) => Reply::Allow { offer: None },
    };
    Ok(Chosen { role: choice.role, reply, risky: choice.needs_confirmation().then(|| choice.clone()) })
}

fn question_answer(
    choices: &[Choice],
    labels: &[String],
    multi: bool,
    pick: &Pick,
) -> Result<Vec<String>, Refusal> {
    let chosen: BTreeSet<usize> =
        pick.choices.iter().map(|given| position(choices, given)).collect::<Result<_, _>>()?;
    if chosen.is_empty() || (chosen.len() > 1 && !multi) {
        return Err(Refusal::NotOneChoice);
    }
    let mut text = typed(pick);
    let answer =
        |index: usize| labels.get(index).cloned().or_else(|| text.take()).ok_or(Refusal::TextMissing);
    let answers = chosen.into_iter().map(answer).collect::<Result<_, _>>()?;
    if text.is_some() { Err(Refusal::TextUnwanted) } else { Ok(answers) }
}

/// An id or a number comes before a label, so that an agent's label cannot take over "2".
fn position(choices: &[Choice], given: &str) -> Result<usize, Refusal> {
    let given = given.trim();
    let by_id = || choices.iter().position(|choice| choice.id.eq_ignore_ascii_case(given));
    let by_number = || given.parse::<usize>().ok()?.checked_sub(1).filter(|index| *index < choices.len());
    let by_label = || choices.iter().position(|choice| choice.label.to_lowercase() == given.to_lowercase());
    by_id().or_else(by_number).or_else(by_label).ok_or_else(|| {
        let listed =
            choices.iter().zip(1..).map(|(choice, number): (_, u32)| match choice.id.parse::<u32>() {
                Ok(_) => format!("{number} ({})", choice.label),
                Err(_) => format!("{number} or {} ({})", choice.id, choice.label),
            });
        Refusal::NoSuchChoice { given: one_line(given, 40), choices: listed.collect::<Vec<_>>().join("; ") }
    })
}

fn typed(pick: &Pick) -> Option<String> {
    pick.text.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned)
}
