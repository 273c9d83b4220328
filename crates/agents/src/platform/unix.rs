//! Linux and macOS.

use std::io;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use beckon_core::action::Action;
use serde_json::{Value, json};

pub const CLAUDE_MANAGED_SETTINGS: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode/managed-settings.json"
} else {
    "/etc/claude-code/managed-settings.json"
};

/// The only form that stays silent when the program is missing or crashes.
pub fn hook_handler(program: &str, agent: &str) -> Value {
    let quoted = program.replace('\'', r"'\''");
    json!({"type": "command", "command": format!("'{quoted}' hook {agent} 2>/dev/null || true")})
}

/// The program that a handler would run, if it began as ours.
pub fn hook_program(handler: &Value) -> Option<PathBuf> {
    let (quoted, _) = handler["command"].as_str()?.strip_prefix('\'')?.rsplit_once("' hook ")?;
    Some(quoted.replace(r"'\''", "'").into())
}

/// A command in the shell that Codex and Gemini use here.
pub fn native_shell(command: String) -> Action {
    Action::Shell { command }
}

pub fn connect(socket: &Path) -> io::Result<UnixStream> {
    UnixStream::connect(socket)
}
