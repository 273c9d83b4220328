//! The board in finished words, for the surfaces that are not written in Rust and so cannot word it themselves.

use std::collections::HashSet;

use serde::Serialize;
use ts_rs::TS;

use crate::decision::{Choice, Decision, DecisionKind, Role};
use crate::event::{Event, Snapshot};
use crate::ids::{DecisionId, SessionId};
use crate::session::{ChatFacts, Session, SessionState};
use crate::tier::Tier;
use crate::wording;

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct BoardView {
    /// Oldest first.
    pub decisions: Vec<DecisionView>,
    /// "2 agents need you. 3 working."
    pub headline: String,
    /// Group by group, whoever needs the user first.
    pub sessions: Vec<SessionView>,
    /// Set exactly while the desk's microphone is open.
    pub listening: Option<String>,
    pub is_muted: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct SessionView {
    pub id: SessionId,
    pub agent: String,
    pub project: String,
    /// Its project and machine.
    pub group: String,
    pub summary: String,
    pub takes_prompts: bool,
    pub is_remote: bool,
    pub title: Option<String>,
    pub state: SessionState,
    pub state_words: String,
    /// In Unix milliseconds.
    pub since: u64,
    pub chat: Option<ChatFacts>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct DecisionView {
    pub id: DecisionId,
    pub session: SessionId,
    pub kind: DecisionKind,
    pub tier: Option<Tier>,
    pub heading: String,
    pub risk: Option<String>,
    pub sentence: String,
    pub origin: String,
    /// All of the above, to be spoken.
    pub line: String,
    pub preview: Option<String>,
    pub since: u64,
    /// An answer has one pick for each.
    pub steps: Vec<StepView>,
    /// What to show in place of the steps, where only the agent can take the answer.
    pub elsewhere: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct StepView {
    pub question: Option<String>,
    pub multi_select: bool,
    pub choices: Vec<ChoiceView>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ChoiceView {
    pub id: String,
    /// A grant's names its tier.
    pub label: String,
    pub description: Option<String>,
    pub role: Role,
    pub needs_confirmation: bool,
    pub text_prompt: Option<String>,
}

impl Event {
    pub fn changes_view(&self) -> bool {
        use Event::*;
        matches!(
            self,
            Snapshot(_)
                | Session { .. }
                | SessionEnded { .. }
                | Asked { .. }
                | Changed { .. }
                | Resolved(_)
                | Listening { .. }
                | Muted { .. }
        )
    }
}

impl BoardView {
    /// Of the sessions that `is_shown` picks.
    pub fn of(board: &Snapshot, is_shown: impl Fn(&Session) -> bool) -> BoardView {
        let sessions: Vec<&Session> = board
            .groups()
            .into_iter()
            .flat_map(|(_, group)| group)
            .filter(|session| is_shown(session))
            .collect();
        let waiting: HashSet<&SessionId> = sessions.iter().map(|session| &session.facts.id).collect();
        BoardView {
            headline: wording::headline(&sessions),
            decisions: board
                .decisions
                .iter()
                .filter(|decision| waiting.contains(&decision.session))
                .map(decision)
                .collect(),
            sessions: sessions.into_iter().map(session).collect(),
            listening: board.listening.as_ref().map(|listening| listening.words.clone()),
            is_muted: board.muted.is_some(),
        }
    }
}

fn session(session: &Session) -> SessionView {
    SessionView {
        id: session.facts.id.clone(),
        agent: session.facts.agent_name.clone(),
        project: session.project.clone(),
        group: wording::place(&session.project, session.facts.host.as_deref()),
        summary: session.summary.clone(),
        takes_prompts: session.facts.takes_prompts,
        is_remote: session.facts.host.is_some(),
        title: session.facts.title.clone(),
        state: session.state,
        state_words: wording::state(session.state).to_owned(),
        since: session.since,
        chat: session.facts.chat.clone(),
    }
}

fn decision(decision: &Decision) -> DecisionView {
    let (words, has_choices) = (&decision.words, !decision.choices.is_empty());
    let step = |step: usize| StepView {
        question: decision.questions.get(step).map(|question| question.text.clone()),
        multi_select: decision.is_multi_select(step),
        choices: decision.choices_at(step).iter().map(choice).collect(),
    };
    DecisionView {
        id: decision.id.clone(),
        session: decision.session.clone(),
        kind: decision.kind,
        tier: decision.tier,
        heading: words.heading.clone(),
        risk: words.risk.clone(),
        sentence: words.sentence.clone(),
        origin: words.origin(),
        line: words.line(),
        preview: decision.preview.clone(),
        since: decision.since,
        steps: (0..if has_choices { decision.steps() } else { 0 }).map(step).collect(),
        elsewhere: (!has_choices).then(|| wording::answer_in_agent(words)),
    }
}

fn choice(choice: &Choice) -> ChoiceView {
    ChoiceView {
        id: choice.id.clone(),
        label: if choice.role == Role::Grant { wording::choice_line(choice) } else { choice.label.clone() },
        description: choice.description.clone(),
        role: choice.role,
        needs_confirmation: choice.needs_confirmation(),
        text_prompt: choice.text_prompt.clone(),
    }
}
