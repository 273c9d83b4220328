//! One JSON value a line, each way. These types are exported to `editors/vscode/src/types.d.ts`.

use beckon_core::action::{Details, DetailsFormat};
use beckon_core::answer::{Pick, Step};
use beckon_core::html;
use beckon_core::ids::{DecisionId, SessionId};
use beckon_core::session::SessionState;
use beckon_core::view::BoardView;
use beckon_protocol::messages::EditorWindow;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

#[derive(Deserialize, TS)]
pub struct EditorRequest {
    pub id: u64,
    pub call: EditorCall,
}

#[derive(Deserialize, TS)]
#[serde(tag = "call", rename_all = "snake_case")]
pub enum EditorCall {
    Window { window: EditorWindow },
    Answer { decision: DecisionId, picks: Vec<Pick>, step: Step },
    Details { decision: DecisionId },
    Attend { decision: DecisionId, attending: bool },
    GoTo { session: SessionId },
    Hooks { folder: Option<String> },
}

#[derive(Serialize, TS)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum EditorEvent {
    /// This window's own sessions come first.
    Board {
        board: BoardView,
        own: Vec<SessionId>,
        status: Status,
    },
    Offline,
    Alert {
        session: SessionId,
        decision: Option<DecisionId>,
        line: String,
        is_urgent: bool,
    },
    Confirming {
        decision: DecisionId,
        choice: String,
        words: String,
    },
    Reveal {
        terminal: Option<u32>,
        title: Option<String>,
    },
    Response {
        id: u64,
        #[ts(type = "{ Ok: unknown } | { Err: string }")]
        result: Result<Value, String>,
    },
}

#[derive(Serialize, TS)]
pub struct Status {
    pub text: String,
    /// For a screen reader.
    pub label: String,
    pub state: Option<SessionState>,
}

/// The agents that have Beckon's hooks.
#[derive(Serialize, TS)]
pub struct Hooks {
    pub global: Vec<String>,
    pub project: Vec<String>,
}

/// A decision's details, in the form that the editor shows best.
#[derive(Debug, PartialEq, Serialize, TS)]
#[serde(tag = "form", rename_all = "snake_case")]
pub enum Evidence {
    Text {
        text: String,
        language: String,
    },
    /// Only the lines around each change.
    Comparison {
        name: String,
        before: String,
        after: String,
    },
    Page {
        html: String,
    },
}

impl Evidence {
    pub fn of(Details { format, text, stakes }: Details) -> Evidence {
        let language = match format {
            DetailsFormat::Markdown => return Evidence::Page { html: html::render(&text, false) },
            DetailsFormat::Diff => "diff",
            DetailsFormat::Command => "shellscript",
            DetailsFormat::Plain => "plaintext",
        };
        let comparison =
            (format == DetailsFormat::Diff && stakes.is_empty()).then(|| compare(&text)).flatten();
        let notes: String = stakes.iter().map(|stake| format!("\n\n# {stake}")).collect();
        comparison.unwrap_or(Evidence::Text { text: text + &notes, language: language.to_owned() })
    }
}

/// None unless it is plainly the diff of one file.
fn compare(diff: &str) -> Option<Evidence> {
    let mut lines = diff.lines();
    let (from, to) = (lines.next()?.strip_prefix("--- ")?, lines.next()?.strip_prefix("+++ ")?);
    let (mut before, mut after) = (String::new(), String::new());
    for line in lines {
        let sides = match line.split_at_checked(1).unwrap_or((" ", "")) {
            _ if line.starts_with("+++ ") => return None,
            ("@", _) if before.is_empty() && after.is_empty() => [None; 2],
            ("@", _) => [Some("⋯"); 2],
            ("-", text) => [Some(text), None],
            ("+", text) => [None, Some(text)],
            (" ", text) => [Some(text); 2],
            _ => [None; 2],
        };
        for (side, text) in [&mut before, &mut after].into_iter().zip(sides) {
            side.extend(text.into_iter().flat_map(|text| [text, "\n"]));
        }
    }
    (from == to || from == "/dev/null").then(|| Evidence::Comparison { name: to.to_owned(), before, after })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_diff_of_one_file_becomes_a_comparison() {
        let one = "--- a.rs\n+++ a.rs\n@@ -1 +1 @@\n same\n-old\n+new\n@@ -9 +9 @@\n+é\n";
        let (name, before, after) = ("a.rs".into(), "same\nold\n⋯\n".into(), "same\nnew\n⋯\né\n".into());
        assert_eq!(compare(one), Some(Evidence::Comparison { name, before, after }));
        assert_eq!(compare(&one.repeat(2)), None);
    }
}
