//! Codex's commands and file changes in Beckon's terms.

use beckon_core::action::{Action, FileChange};
use serde_json::Value;

use crate::json::{field, items, text};

/// What the transcript calls it, and what it does. None for an item that is no tool call.
pub fn of_item(item: &Value) -> Option<(&'static str, Action)> {
    Some(match text(&item["type"]) {
        "commandExecution" => ("Shell", command(item["command"].as_str()?)),
        "fileChange" => (
            "Edit",
            Action::Patch { files: items(&item["changes"]).iter().map(change).collect::<Option<_>>()? },
        ),
        "webSearch" => ("Search", Action::WebSearch { query: field(item, "query")? }),
        "mcpToolCall" => {
            let input = item["arguments"].to_string();
            ("MCP", Action::Tool { server: field(item, "server"), name: field(item, "tool")?, input })
        }
        _ => return None,
    })
}

/// Without the shell that Codex wraps around it. One in any other folder could be anything, and so stays.
pub fn command(line: &str) -> Action {
    let words = shlex::split(line).unwrap_or_default();
    let is_shell = |path: &str| {
        let name = ["/bin/", "/usr/bin/"].into_iter().find_map(|folder| path.strip_prefix(folder));
        matches!(name, Some("bash" | "zsh" | "sh"))
    };
    let command = match &words[..] {
        [shell, flag, script] if is_shell(shell) && matches!(&**flag, "-lc" | "-c") => script,
        _ => line,
    };
    Action::Shell { command: command.to_owned() }
}

fn change(change: &Value) -> Option<FileChange> {
    let (path, diff) = (field(change, "path"), change["diff"].as_str()?);
    let marked = |mark: &str| diff.lines().flat_map(|line| [mark, line, "\n"]).collect();
    path.as_ref()?;
    Some(match text(&change["kind"]["type"]) {
        "add" => FileChange { from: None, to: path, hunks: marked("+") },
        "delete" => FileChange { from: path, to: None, hunks: marked("-") },
        "update" => FileChange {
            to: field(&change["kind"], "move_path").or(path.clone()),
            from: path,
            hunks: diff.to_owned(),
        },
        _ => return None,
    })
}

/// The text of an `apply_patch` call, which is all that a hook gets. Codex takes a header with any space around it.
pub fn patch(patch: &str) -> Option<Action> {
    let mut files: Vec<FileChange> = Vec::new();
    for line in patch.lines() {
        let header =
            line.trim().strip_prefix("*** ").map(|header| header.split_once(": ").unwrap_or((header, "")));
        let named = |path: &str| Some(path.trim().to_owned());
        let (from, to) = match header {
            Some(("Add File", path)) => (None, named(path)),
            Some(("Delete File", path)) => (named(path), None),
            Some(("Update File", path)) => (named(path), named(path)),
            Some(("Move to", path)) => {
                files.last_mut()?.to = named(path);
                continue;
            }
            Some(("Begin Patch" | "End Patch" | "End of File", _)) => continue,
            Some(_) => return None,
            None => {
                files.last_mut().into_iter().for_each(|file| file.hunks.extend([line, "\n"]));
                continue;
            }
        };
        files.push(FileChange { from, to, hunks: String::new() });
    }
    (!files.is_empty()).then_some(Action::Patch { files })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_systems_own_shell_is_unwrapped() {
        for (line, inner) in
            [(r#"/bin/bash -lc 'echo "a b"'"#, r#"echo "a b""#), ("./bash -lc ls", "./bash -lc ls")]
        {
            assert_eq!(command(line), Action::Shell { command: inner.into() });
        }
    }

    #[test]
    fn a_patch_names_every_file_that_it_touches() {
        let text = "*** Begin Patch\r\n*** Update File: a\n*** Move to: b\n@@\n-x\n+y\n  *** Delete File: c\n*** End Patch";
        let change = |from: &str, to: Option<&str>, hunks: &str| FileChange {
            from: Some(from.into()),
            to: to.map(Into::into),
            hunks: hunks.into(),
        };
        assert_eq!(
            patch(text),
            Some(Action::Patch {
                files: vec![change("a", Some("b"), "@@\n-x\n+y\n"), change("c", None, "")]
            })
        );
        assert_eq!(patch("*** Add File: a\n*** Chmod File: b"), None);
    }
}
