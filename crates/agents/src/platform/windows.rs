//! Windows.

use std::path::PathBuf;

use serde_json::{Value, json};

pub const CLAUDE_MANAGED_SETTINGS: &str = r"C:\Program Files\ClaudeCode\managed-settings.json";

/// With no shell, since which one an agent would use depends on whether Git is installed.
pub fn hook_handler(program: &str, agent: &str) -> Value {
    json!({"type": "command", "command": program, "args": ["hook", agent]})
}

/// The program that a handler would run, if it began as ours.
pub fn hook_program(handler: &Value) -> Option<PathBuf> {
    handler["command"].as_str().filter(|_| handler["args"][0] == "hook").map(PathBuf::from)
}
