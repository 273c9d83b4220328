//! Turns a rated request into a decision: its sentence and its choices.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::{Words, first_line};
use crate::action::{Action, Details, DetailsFormat};
use crate::decision::{AskedQuestion, Choice, Decision, DecisionKind, Role};
use crate::request::{Lasts, Offer, Question, Request, Subject};
use crate::session::Session;
use crate::text::{counted, one_line, sentence};
use crate::tier::{Rating, Tier};

const LINE_LIMIT: usize = 1000;
const PREVIEW_LIMIT: usize = 300;
const UNREAD_DIALOG: &str = "It waits at a dialog that Beckon cannot read.";

/// The hub's verdicts on one request.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ratings {
    pub action: Option<Rating>,
    /// For a call that may not ask: its riskiest kind of effect, such as "a force-push".
    pub effect: Option<String>,
    /// One for each offer, in order. An offer without one is not shown.
    pub offers: Vec<Rating>,
}

pub(crate) fn decision(request: &Request, ratings: &Ratings, session: &Session, since: u64) -> Decision {
    let mut questions = Vec::new();
    let mut preview = None;
    let (kind, tier, summary, choices) = match &request.subject {
        Subject::Permission { action, offers } => {
            preview = action_preview(action);
            let (tier, summary) = match &ratings.action {
                Some(rating) => (rating.tier, one_line(&rating.summary, LINE_LIMIT)),
                None => (Tier::High, "Does something that Beckon could not rate.".to_owned()),
            };
            (DecisionKind::Permission, Some(tier), summary, permission_choices(tier, offers, ratings))
        }
        Subject::Plan { text, offers } => {
            (DecisionKind::Plan, None, plan_summary(text), plan_choices(offers, ratings))
        }
        Subject::Questions(asked) => {
            questions = asked.iter().map(asked_question).collect();
            let choices = questions.first().map(|first| first.choices.clone()).unwrap_or_default();
            (DecisionKind::Question, None, questions_summary(&questions), choices)
        }
        Subject::Dialog => (DecisionKind::Question, None, UNREAD_DIALOG.to_owned(), Vec::new()),
        Subject::Form { server, message } => {
            let summary =
                format!("The MCP server {server} wants a form filled in: {}", one_line(message, 300));
            (DecisionKind::Question, None, sentence(&one_line(&summary, LINE_LIMIT)), Vec::new())
        }
    };
    let words = Words::new(kind.into(), tier, summary.clone(), session);
    Decision {
        id: request.id.clone(),
        session: session.facts.id.clone(),
        kind,
        tier,
        summary,
        choices,
        questions,
        words: Words { from_subagent: request.from_subagent, ..words },
        preview,
        since,
    }
}

/// The full text of a subject, or else the action whose details the risk crate writes.
pub fn details_without_action(subject: &Subject) -> Result<Details, &Action> {
    let (format, text) = match subject {
        Subject::Permission { action, .. } => return Err(action),
        Subject::Plan { text, .. } => (DetailsFormat::Markdown, text.clone()),
        Subject::Dialog => (DetailsFormat::Plain, UNREAD_DIALOG.to_owned()),
        Subject::Form { message, .. } => (DetailsFormat::Plain, message.clone()),
        Subject::Questions(questions) => (DetailsFormat::Plain, questions_in_full(questions)),
    };
    Ok(Details { format, text, stakes: Vec::new() })
}

/// A heading that only says "Plan" would repeat the alert's own.
fn plan_summary(text: &str) -> String {
    let says_little = |line: &&str| {
        let words = line.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "");
        matches!(&*words, "" | "plan" | "theplan" | "implementationplan" | "context" | "summary" | "overview")
    };
    first_line(text.lines().find(|line| !says_little(line)).unwrap_or_default())
}

/// Allow is always 1 and Deny always 2, so that hands can learn them.
fn permission_choices(tier: Tier, offers: &[Offer], ratings: &Ratings) -> Vec<Choice> {
    let mut choices = vec![
        Choice { tier: Some(tier), ..choice(Choice::ALLOW, "Allow", Role::Allow) },
        choice(Choice::DENY, "Deny", Role::Deny),
    ];
    choices.extend(grant_choices("Always allow", Some(tier), offers, ratings));
    choices.push(typed(choice(Choice::DENY_WITH_MESSAGE, "Deny with a message", Role::Deny), "Message"));
    choices
}

fn plan_choices(offers: &[Offer], ratings: &Ratings) -> Vec<Choice> {
    let mut choices = vec![
        choice(Choice::ALLOW, "Approve", Role::Allow),
        typed(choice(Choice::DENY, "Send back with feedback", Role::Deny), "Feedback"),
    ];
    choices.extend(grant_choices("Approve, and allow", None, offers, ratings));
    choices
}

fn grant_choices(lead: &str, request_tier: Option<Tier>, offers: &[Offer], ratings: &Ratings) -> Vec<Choice> {
    let grant_choice = |(offer, rating): (&Offer, &Rating)| {
        let lasts = match offer.lasts {
            Lasts::ThisSession => "for this session",
            Lasts::ThisProject => "saved for this project",
            Lasts::EveryProject => "saved for every project",
        };
        let label = format!("{lead} {}, {lasts}", one_line(&rating.summary, LINE_LIMIT));
        // A grant allows the request in hand as well, so it is never rated below it.
        Choice { tier: request_tier.max(Some(rating.tier)), ..choice(&offer.id, &label, Role::Grant) }
    };
    offers.iter().zip(&ratings.offers).map(grant_choice).collect()
}

fn asked_question(question: &Question) -> AskedQuestion {
    let options = question.options.iter().zip(1..).map(|(option, number): (_, u32)| Choice {
        description: option
            .description
            .as_deref()
            .map(|text| one_line(text, LINE_LIMIT))
            .filter(|text| !text.is_empty()),
        ..choice(&number.to_string(), &one_line(&option.label, LINE_LIMIT), Role::Option)
    });
    let other = typed(choice(Choice::OTHER, "Type an answer", Role::Option), "Answer");
    AskedQuestion {
        text: sentence(&one_line(&question.text, LINE_LIMIT)),
        multi_select: question.multi_select,
        choices: options.chain([other]).collect(),
    }
}

fn questions_summary(questions: &[AskedQuestion]) -> String {
    match questions {
        [] => String::new(),
        [only] => only.text.clone(),
        [first, rest @ ..] => format!("{} Then {}.", first.text, counted(rest.len(), "more question")),
    }
}

fn questions_in_full(questions: &[Question]) -> String {
    let mut text = String::new();
    for question in questions {
        let _ = writeln!(text, "{}", question.text);
        for (option, number) in question.options.iter().zip(1..) {
            let _ = writeln!(text, "{number}. {}", option.label);
            for more in option.description.iter().chain(&option.preview) {
                let _ = writeln!(text, "{more}");
            }
        }
    }
    text
}

/// The start of the command, path or address, on one line.
pub fn action_preview(action: &Action) -> Option<String> {
    let text = match action {
        Action::Shell { command } | Action::PowerShell { command } => {
            // Folding a line break into a space would show two commands as one.
            let start: String = command.trim().chars().take(2 * PREVIEW_LIMIT).collect();
            let cut = if start.len() < command.trim().len() { "…" } else { "" };
            return Some(one_line(&format!("{}{cut}", start.replace('\n', " ↵ ")), PREVIEW_LIMIT));
        }
        Action::Read { path }
        | Action::List { path, .. }
        | Action::Search { path, .. }
        | Action::Write { path, .. }
        | Action::Edit { path, .. } => path,
        Action::Patch { .. } => &action.changed_paths().join(", "),
        Action::Fetch { url } => url,
        Action::WebSearch { query } => query,
        Action::Tool { input, .. } => input,
    };
    Some(one_line(text, PREVIEW_LIMIT)).filter(|preview| !preview.is_empty())
}

fn choice(id: &str, label: &str, role: Role) -> Choice {
    Choice {
        id: id.to_owned(),
        label: label.to_owned(),
        tier: None,
        role,
        description: None,
        text_prompt: None,
    }
}

fn typed(choice: Choice, prompt: &str) -> Choice {
    Choice { text_prompt: Some(prompt.to_owned()), ..choice }
}
