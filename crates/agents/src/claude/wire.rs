//! What Claude Code sends to a hook. Fields that we do not name are skipped unread.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

#[derive(Deserialize)]
pub struct Payload<'a> {
    pub session_id: String,
    pub hook_event_name: String,
    pub cwd: String,
    pub transcript_path: Option<String>,
    pub session_title: Option<String>,
    /// Set inside a subagent.
    pub agent_id: Option<String>,

    pub tool_name: Option<String>,
    #[serde(borrow)]
    pub tool_input: Option<&'a RawValue>,
    pub tool_use_id: Option<String>,
    pub tool_calls: Option<Vec<BatchCall>>,
    pub permission_suggestions: Option<Vec<Value>>,

    pub last_assistant_message: Option<String>,
    pub background_tasks: Option<Vec<BackgroundTask>>,
    #[serde(borrow)]
    pub error: Option<&'a RawValue>,

    pub reason: Option<String>,
    pub is_interrupt: Option<bool>,

    pub mcp_server_name: Option<String>,
    pub message: Option<String>,

    // Cursor, Copilot and Codex can run the hooks in Claude's settings. Only their payloads have these.
    timestamp: Option<IgnoredAny>,
    cursor_version: Option<IgnoredAny>,
    conversation_id: Option<IgnoredAny>,
    turn_id: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub struct BatchCall {
    pub tool_use_id: String,
}

#[derive(Deserialize)]
pub struct BackgroundTask {
    #[serde(rename = "type")]
    pub kind: String,
}

impl Payload<'_> {
    pub fn has_foreign_fields(&self) -> bool {
        [self.timestamp, self.cursor_version, self.conversation_id, self.turn_id].iter().any(Option::is_some)
    }
}
