//! Claude's tool calls in Beckon's terms, and Beckon's replies in Claude's. Hooks and the driver share these.

mod grants;
#[cfg(test)]
mod tests;

use beckon_core::action::{Action, Replacement};
use beckon_core::request::{Reply, Subject};
use serde_json::{Map, Value, json};

use self::grants::Suggested;
use crate::json::{field, questions, unknown_tool};

pub const QUESTION_TOOL: &str = "AskUserQuestion";
pub const PLAN_TOOL: &str = "ExitPlanMode";

/// A tool call that waits for permission.
pub struct Asking {
    tool: String,
    input: Value,
    offers: Vec<Suggested>,
}

impl Asking {
    pub fn new(tool: String, input: Value, mut suggestions: Vec<Value>, cwd: &str) -> Asking {
        if tool == PLAN_TOOL {
            suggestions = vec![json!({"type": "setMode", "mode": "acceptEdits", "destination": "session"})];
        }
        Asking { tool, input, offers: grants::offers(suggestions, cwd) }
    }

    pub fn subject(&self) -> Subject {
        let offers = self.offers.iter().map(|suggested| suggested.offer.clone()).collect();
        match (self.tool.as_str(), questions(&self.input)) {
            (QUESTION_TOOL, Some(questions)) => Subject::Questions(questions),
            (PLAN_TOOL, _) => Subject::Plan { text: field(&self.input, "plan").unwrap_or_default(), offers },
            _ => Subject::Permission { action: action(&self.tool, &self.input), offers },
        }
    }

    /// None if the reply does not fit this request. Never has `interrupt`: sent late, that would abort a command
    /// which the user has just approved in the terminal.
    pub fn decision(&self, reply: &Reply) -> Option<Value> {
        let mut allow = json!({"behavior": "allow"});
        match reply {
            Reply::Deny { message } => {
                return Some(json!({"behavior": "deny", "message": self.denial(message)}));
            }
            Reply::Answers(answers) => {
                let asked = questions(&self.input)?.into_iter().map(|question| question.text);
                let answers: Map<_, _> =
                    asked.zip(answers.iter().map(|labels| labels.join(", ").into())).collect();
                allow["updatedInput"] = self.input.clone();
                allow["updatedInput"]["answers"] = answers.into();
            }
            Reply::Allow { offer } => {
                // Claude ignores a bare allow for a plan.
                if self.tool == PLAN_TOOL {
                    allow["updatedInput"] = self.input.clone();
                }
                if let Some(id) = offer {
                    let chosen = self.offers.iter().find(|suggested| suggested.offer.id == *id)?;
                    allow["updatedPermissions"] = chosen.updates.clone().into();
                }
            }
        }
        Some(allow)
    }

    fn denial(&self, message: &Option<String>) -> String {
        let plain = match self.tool.as_str() {
            PLAN_TOOL => "The user did not approve this plan.",
            QUESTION_TOOL => "The user declined to answer.",
            _ => "The user denied this request.",
        };
        message.clone().unwrap_or_else(|| plain.to_owned())
    }
}

/// A known tool with input that we cannot read is as good as unknown.
pub fn action(tool: &str, input: &Value) -> Action {
    known_action(tool, input).unwrap_or_else(|| unknown_tool(tool, input))
}

fn known_action(tool: &str, input: &Value) -> Option<Action> {
    let field = |name| field(input, name);
    let folder = || field("path").unwrap_or_else(|| ".".to_owned());
    Some(match tool {
        "Bash" | "Monitor" => Action::Shell { command: field("command")? },
        "PowerShell" => Action::PowerShell { command: field("command")? },
        "Read" => Action::Read { path: field("file_path")? },
        "Glob" => Action::List { path: folder(), glob: field("pattern")? },
        "Grep" => Action::Search { path: folder(), pattern: field("pattern")?, glob: field("glob") },
        "Write" => Action::Write { path: field("file_path")?, content: field("content")? },
        "Edit" => Action::Edit { path: field("file_path")?, replacements: vec![replacement(input)?] },
        "MultiEdit" => Action::Edit {
            path: field("file_path")?,
            replacements: input["edits"].as_array()?.iter().map(replacement).collect::<Option<_>>()?,
        },
        "NotebookEdit" => {
            let old = match input["edit_mode"].as_str() {
                Some("insert") => String::new(),
                _ => format!("[all of the cell {}]", field("cell_id").unwrap_or_default()),
            };
            let cell = Replacement { old, new: field("new_source")?, everywhere: false };
            Action::Edit { path: field("notebook_path")?, replacements: vec![cell] }
        }
        "WebFetch" => Action::Fetch { url: field("url")? },
        "WebSearch" => Action::WebSearch { query: field("query")? },
        _ => return None,
    })
}

fn replacement(edit: &Value) -> Option<Replacement> {
    let everywhere = edit["replace_all"] == true;
    Some(Replacement { old: field(edit, "old_string")?, new: field(edit, "new_string")?, everywhere })
}
