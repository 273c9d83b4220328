//! The one wording that every surface uses. The order is kind, tier, sentence, project.

mod decisions;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(crate) use self::decisions::decision;
pub use self::decisions::{Ratings, action_preview, details_without_action};
use crate::alert::AlertKind;
use crate::answer::Via;
use crate::decision::{Choice, Role};
use crate::request::{Hold, Withdrawal};
use crate::session::{Session, SessionState};
use crate::text::{duration, list, one_line, sentence};
use crate::tier::Tier;

pub const SESSION_ENDED: &str = "That session has ended.";

/// A decision or a notice in words, in parts that a surface can lay out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Words {
    /// "Permission needed", "Claude is asking".
    pub heading: String,
    /// "High risk".
    pub risk: Option<String>,
    /// May be empty.
    pub sentence: String,
    pub agent: String,
    /// Empty in private mode.
    pub project: String,
    pub title: Option<String>,
    pub from_subagent: bool,
}

impl Words {
    pub(crate) fn new(kind: AlertKind, tier: Option<Tier>, sentence: String, session: &Session) -> Words {
        let agent = &session.facts.agent_name;
        Words {
            heading: match kind {
                AlertKind::Permission => "Permission needed".to_owned(),
                AlertKind::Question => format!("{agent} is asking"),
                AlertKind::Plan => format!("{agent} has a plan"),
                AlertKind::Finished => format!("{agent} finished"),
                AlertKind::Failed => format!("{agent} failed"),
                AlertKind::Stuck => format!("{agent} is stuck"),
                AlertKind::Unasked => format!("{agent} acted without asking"),
                AlertKind::Paired => "A phone was paired".to_owned(),
            },
            risk: tier.map(|tier| tier.words().to_owned()),
            sentence,
            agent: agent.clone(),
            project: place(&session.project, session.facts.host.as_deref()),
            title: session.facts.title.clone(),
            from_subagent: false,
        }
    }

    /// "Permission needed. High risk."
    pub fn kind_and_tier(&self) -> String {
        match &self.risk {
            Some(risk) => format!("{}. {risk}.", self.heading),
            None => format!("{}.", self.heading),
        }
    }

    /// "Permission needed. High risk. Pushes main."
    pub fn without_origin(&self) -> String {
        format!("{} {}", self.kind_and_tier(), self.sentence).trim_end().to_owned()
    }

    /// "Claude in api: Fix login"
    pub fn origin(&self) -> String {
        let who =
            if self.from_subagent { format!("A subagent of {}", self.agent) } else { self.agent.clone() };
        origin(&who, &self.project, self.title.as_deref())
    }

    /// Everything, on one line.
    pub fn line(&self) -> String {
        format!("{} {}", self.without_origin(), sentence(&self.origin()))
    }

    pub fn private(&self) -> Words {
        Words { sentence: String::new(), project: String::new(), title: None, ..self.clone() }
    }
}

/// "Claude: Fix login. Working for 3 minutes. Edited 2 files." Its project heads its group.
pub fn session_line(session: &Session, now_ms: u64) -> String {
    let title = session.facts.title.as_ref().map_or(String::new(), |title| format!(": {title}"));
    let (state, lasted) = (state(session.state), duration(now_ms.saturating_sub(session.since)));
    let timed = match session.state {
        SessionState::Finished | SessionState::Failed => format!("{state} {lasted} ago."),
        _ => format!("{state} for {lasted}."),
    };
    let who = sentence(&format!("{}{title}", session.facts.agent_name));
    format!("{who} {timed} {}", session.summary).trim_end().to_owned()
}

/// "5 agents need you. 1 failed and 30 working."
pub fn headline(sessions: &[&Session]) -> String {
    let mut counts = BTreeMap::new();
    for session in sessions {
        counts.entry(session.state.rank()).or_insert((session.state, 0)).1 += 1;
    }
    let needy = counts.remove(&SessionState::NeedsYou.rank()).map_or(0, |(_, count)| count);
    let others: Vec<String> =
        counts.values().map(|(kind, count)| format!("{count} {}", state(*kind).to_lowercase())).collect();
    let lead = if sessions.is_empty() { "No agent is running.".to_owned() } else { agents_need_you(needy) };
    format!("{lead} {}", sentence(&list(&others))).trim_end().to_owned()
}

pub fn agents_need_you(count: usize) -> String {
    match count {
        0 => "Nothing needs you.".to_owned(),
        1 => "1 agent needs you.".to_owned(),
        _ => format!("{count} agents need you."),
    }
}

/// "api", or "api on build-box".
pub fn place(project: &str, host: Option<&str>) -> String {
    host.map_or(project.to_owned(), |host| format!("{project} on {host}"))
}

pub fn state(state: SessionState) -> &'static str {
    match state {
        SessionState::Working => "Working",
        SessionState::NeedsYou => "Needs you",
        SessionState::Finished => "Finished",
        SessionState::Failed => "Failed",
        SessionState::Stuck => "Stuck",
        SessionState::Idle => "Idle",
        SessionState::Unreachable => "Unreachable",
    }
}

/// A choice as it is listed: a grant names its own tier, since that can be far above the request's.
pub fn choice_line(choice: &Choice) -> String {
    match (choice.role, choice.tier, &choice.description) {
        (Role::Grant, Some(tier), _) => format!("{} ({})", choice.label, tier.words().to_lowercase()),
        (_, _, Some(description)) => format!("{}: {description}", choice.label),
        _ => choice.label.clone(),
    }
}

/// What stands in for the choices of a decision that has none.
pub fn answer_in_agent(words: &Words) -> String {
    format!("Answer in {}'s own window.", words.agent)
}

pub(crate) fn origin(who: &str, project: &str, title: Option<&str>) -> String {
    match (project, title) {
        ("", _) => who.to_owned(),
        (_, None) => format!("{who} in {project}"),
        (_, Some(title)) => format!("{who} in {project}: {title}"),
    }
}

pub(crate) fn project_name(folder: &str) -> String {
    one_line(folder.rsplit(['/', '\\']).find(|name| !name.is_empty()).unwrap_or(folder), 80)
}

/// The first line of a reply that says something, without the Markdown around it.
pub(crate) fn first_line(markdown: &str) -> String {
    let line = markdown
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with("```"))
        .find(|line| line.chars().any(char::is_alphanumeric))
        .unwrap_or_default();
    let unmarked = line.trim_start_matches(['#', '>']);
    let line = if unmarked.starts_with(' ') { unmarked } else { line };
    let line = line.strip_prefix("- ").or(line.strip_prefix("* ")).unwrap_or(line);
    sentence(one_line(line, 200).replace("**", "").replace('`', "").trim_end_matches(':'))
}

/// What the second step would do.
pub(crate) fn confirmation(choice: &Choice, summary: &str) -> String {
    let risk = choice.tier.map_or("", Tier::words);
    match choice.role {
        Role::Grant => format!("{risk}. {}", sentence(&choice.label)),
        _ => format!("{risk}. {summary}"),
    }
}

/// In a race the agent may have had its own answer first, so all that we know is that ours was sent.
pub(crate) fn answered(role: Role, hold: Hold) -> &'static str {
    match (role, hold) {
        (Role::Option, _) => "Answer sent",
        (Role::Allow | Role::Grant, Hold::Racing) => "Allow sent",
        (Role::Deny, Hold::Racing) => "Deny sent",
        (Role::Allow | Role::Grant, _) => "Allowed",
        (Role::Deny, _) => "Denied",
    }
}

pub(crate) fn answered_via(role: Role, hold: Hold, via: Via) -> String {
    let surface = match via {
        Via::Terminal => "from the terminal",
        Via::CommandLine => "from the command line",
        Via::Alert => "from the alert",
        Via::Voice => "by voice",
        Via::Editor => "from the editor",
        Via::Phone => "from the phone",
        Via::Link => "from a linked machine",
    };
    format!("{} {surface}.", answered(role, hold))
}

pub(crate) fn withdrawn(why: Withdrawal, agent: &str) -> String {
    match why {
        Withdrawal::AnsweredInAgent => format!("Answered in {agent}."),
        Withdrawal::OutOfReach => format!("Its machine is out of reach. {agent}'s own prompt still works."),
        Withdrawal::EndedRemotely => "Answered or withdrawn on its own machine.".to_owned(),
        Withdrawal::NoLongerWaiting => format!("{agent} is no longer waiting."),
    }
}

#[cfg(test)]
mod tests {
    use super::first_line;

    #[test]
    fn the_first_line_of_a_reply_is_plain() {
        for (reply, line) in [
            ("Done.\nMore", "Done."),
            ("\r\n## Fixed **three** bugs in `api`:\r\n- one", "Fixed three bugs in api."),
            ("---\n```sh\nmake\n```", "make."),
            ("#12 is closed", "#12 is closed."),
            ("ok\x1b[2J", "ok<U+001B>[2J."),
            ("", ""),
        ] {
            assert_eq!(first_line(reply), line);
        }
    }
}
