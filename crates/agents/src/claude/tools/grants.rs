//! Claude's permission suggestions as standing grants. A suggestion can be far wider than its request.

use beckon_core::action::Grant;
use beckon_core::request::{Lasts, Offer};
use serde_json::Value;

use crate::json::{field, split_tool_name};

/// An offer, and the suggestions to send back if it is chosen.
pub struct Suggested {
    pub offer: Offer,
    pub updates: Vec<Value>,
}

/// A change of mode is a choice apart from the rules, so that nobody takes one to get the other.
pub fn offers(suggestions: Vec<Value>, cwd: &str) -> Vec<Suggested> {
    let changes_mode = suggestions.iter().any(|suggestion| suggestion["type"] == "setMode");
    let goes_with_mode = |suggestion: &Value| {
        suggestion["type"] == "setMode" || (changes_mode && suggestion["type"] == "addDirectories")
    };
    let (mode, rules): (Vec<_>, Vec<_>) = suggestions.into_iter().partition(goes_with_mode);
    let suggested = |(id, updates): (&str, Vec<Value>)| {
        let lasts = updates.iter().map(lasts).max()?;
        let grants: Vec<Grant> = updates.iter().flat_map(|update| grants(update, cwd)).collect();
        (!grants.is_empty()).then(|| Suggested { offer: Offer { id: id.to_owned(), grants, lasts }, updates })
    };
    [("always", rules), ("edits", mode)].into_iter().filter_map(suggested).collect()
}

fn lasts(update: &Value) -> Lasts {
    match update["destination"].as_str() {
        Some("session" | "cliArg") => Lasts::ThisSession,
        Some("localSettings" | "projectSettings") => Lasts::ThisProject,
        _ => Lasts::EveryProject,
    }
}

fn grants(update: &Value, cwd: &str) -> Vec<Grant> {
    let items = |name: &str| update[name].as_array().into_iter().flatten();
    let unknown = |description: String| vec![Grant::Unknown { description }];
    match (update["type"].as_str().unwrap_or_default(), update["mode"].as_str()) {
        ("addRules", _) if update["behavior"] == "allow" => {
            items("rules").map(|rule| rule_grant(rule, cwd)).collect()
        }
        ("addDirectories", _) => items("directories")
            .map(|path| Grant::Folder { path: path.as_str().unwrap_or("/").to_owned() })
            .collect(),
        ("setMode", Some("acceptEdits")) => vec![Grant::ProjectEdits],
        ("setMode", Some("bypassPermissions")) => vec![Grant::Everything],
        ("setMode", Some("default" | "plan")) => Vec::new(),
        ("setMode", Some(mode)) => unknown(format!("{mode} mode")),
        (kind, _) => unknown(kind.to_owned()),
    }
}

fn rule_grant(rule: &Value, cwd: &str) -> Grant {
    let tool = rule["toolName"].as_str().unwrap_or_default();
    let content = field(rule, "ruleContent").filter(|content| !content.is_empty());
    let pattern = || match content.as_deref().map(|content| (content, content.strip_suffix(":*"))) {
        None => "*".to_owned(),
        Some((_, Some(prefix))) => format!("{prefix} *"),
        Some((content, None)) => content.to_owned(),
    };
    let glob = || content.as_deref().map_or("/**".to_owned(), |content| absolute_glob(content, cwd));
    match (tool, content.as_deref()) {
        ("Bash", _) => Grant::Commands { pattern: pattern() },
        ("PowerShell", _) => Grant::PowerShellCommands { pattern: pattern() },
        ("Read" | "Glob" | "Grep", _) => Grant::Reads { glob: glob() },
        ("Edit" | "Write" | "MultiEdit" | "NotebookEdit", _) => Grant::Edits { glob: glob() },
        ("WebFetch", content) => Grant::Fetches {
            domain: content.and_then(|content| content.strip_prefix("domain:")).map(str::to_owned),
        },
        ("WebSearch", _) => Grant::WebSearches,
        (_, None) => {
            let (server, name) = split_tool_name(tool);
            Grant::Tools { server, name }
        }
        (_, Some(content)) => Grant::Unknown { description: format!("{tool} {content}") },
    }
}

/// In a rule, `//` starts an absolute path, and a single `/` does not.
fn absolute_glob(content: &str, cwd: &str) -> String {
    match content.strip_prefix("//") {
        Some(absolute) => format!("/{absolute}"),
        None if content.starts_with("~/") => content.to_owned(),
        None => format!("{cwd}/{}", content.trim_start_matches("./").trim_start_matches('/')),
    }
}
