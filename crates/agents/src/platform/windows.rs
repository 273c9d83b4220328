//! Windows.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use beckon_core::action::Action;
use serde_json::{Value, json};

pub const CLAUDE_MANAGED_SETTINGS: &str = r"C:\Program Files\ClaudeCode\managed-settings.json";

/// Claude can run a hook with no shell. For the others a plain path suits any shell, and any other path PowerShell.
pub fn hook_handler(program: &str, agent: &str) -> Value {
    let plain = program.replace('\\', "/");
    let command = match agent {
        "claude" => return json!({"type": "command", "command": program, "args": ["hook", agent]}),
        _ if plain.chars().all(|letter| letter.is_alphanumeric() || ":/._-".contains(letter)) => plain,
        _ => format!("& '{}'", program.replace('\'', "''")),
    };
    json!({"type": "command", "command": format!("{command} hook {agent}")})
}

/// The program that a handler would run, if it began as ours.
pub fn hook_program(handler: &Value) -> Option<PathBuf> {
    let command = handler["command"].as_str()?;
    if handler["args"][0] == "hook" {
        return Some(command.into());
    }
    let (program, _) = command.rsplit_once(" hook ")?;
    let quoted = program.strip_prefix("& '").and_then(|rest| rest.strip_suffix('\''));
    Some(quoted.map_or(program.into(), |quoted| quoted.replace("''", "'").into()))
}

/// A command in the shell that Codex and Gemini use here.
pub fn native_shell(command: String) -> Action {
    Action::PowerShell { command }
}

/// Rust has no Unix sockets here, so Codex is watched through its hooks alone.
pub fn connect(_socket: &Path) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}
