//! The hook. Under the daemon it only starts the hub; elsewhere it carries the session, and hides the prompt while it waits.

use std::path::{Path, PathBuf};

use beckon_core::action::Action;
use beckon_core::request::{CallNews, CallOutcome, Hold, Reply, Request, Subject};
use beckon_core::session::{Place, Process};
use beckon_protocol::{environment, files, new_decision_id, process};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::actions;
use crate::hook::{Reporter, bounded, unreadable};
use crate::json::{error_words, field, questions, text, unknown_tool};
use crate::plain::{self, Happening, Sign};
use crate::{platform, transcript};

const TAIL_BYTES: u64 = 16 << 20;

/// It only ever gains fields, as the report in it does.
#[derive(Serialize, Deserialize)]
pub struct Report {
    /// The socket and the process of the daemon that ran this hook.
    pub daemon: Option<(PathBuf, Process)>,
    pub report: plain::Report,
}

#[derive(Deserialize)]
struct Payload {
    session_id: String,
    hook_event_name: String,
    cwd: String,
    transcript_path: Option<PathBuf>,
    agent_id: Option<String>,
    #[serde(default)]
    tool_name: String,
    #[serde(default)]
    tool_input: Value,
    tool_use_id: Option<String>,
    last_assistant_message: Option<String>,
    status: Option<String>,
}

pub fn handle(payload: &[u8], hub: &Reporter) -> Result<Option<String>, String> {
    let payload: Payload = serde_json::from_slice(payload).map_err(|error| unreadable(&error))?;
    let mut near = process::lineage(std::process::id()).skip(1).take(3);
    let host = near.find(|info| info.name.trim_end_matches(".exe") == super::ID).map(|info| info.process);
    let arguments = host.map(|host| process::arguments(host.pid)).unwrap_or_default();
    let has = |words: &[&str]| arguments.iter().any(|argument| words.contains(&argument.as_str()));
    let is_daemon = has(&["--managed-daemon", "unix://"]) && has(&["app-server"]);
    if payload.hook_event_name == "PermissionRequest"
        && (matches!(super::subcommand(&arguments), "exec" | "e" | "review") || has_reviewer(&payload))
    {
        return Err("Codex will not ask a person".to_owned());
    }
    let hold = if is_daemon { Hold::None } else { Hold::Hiding };
    let Some(happening) = happening(&payload, hold) else { return Ok(None) };
    let waits_for = match &happening {
        Happening::Asks(request) if request.hold == Hold::Hiding => Some(request.id.clone()),
        _ => None,
    };
    // The daemon's variables are those of whichever terminal started it.
    let place = if is_daemon {
        Place::default()
    } else {
        Place { process: host, variables: environment::terminal() }
    };
    let report = plain::Report {
        session: payload.session_id,
        folder: payload.cwd,
        place,
        transcript: payload.transcript_path.map(transcript::Bookmark::at_end),
        happening,
    };
    let daemon = host.filter(|_| is_daemon).map(|daemon| (super::daemon_socket(), daemon));
    let decision = match hub.report(&Report { daemon, report }, waits_for, host)? {
        Some(Reply::Allow { offer: None }) => json!({"behavior": "allow"}),
        Some(Reply::Deny { message }) => {
            json!({"behavior": "deny", "message": message.as_deref().unwrap_or("The user denied this request.")})
        }
        _ => return Ok(None),
    };
    Ok(Some(
        json!({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}})
            .to_string(),
    ))
}

/// A failed turn fires no hook.
pub fn read_sign(record: &Value) -> Option<Sign> {
    let event = &record["payload"];
    match text(&event["type"]) {
        "task_complete" => {
            event["error"]["message"].as_str().map(|message| Sign::Failed(error_words(message)))
        }
        "function_call_output" if text(&event["output"]).starts_with("request_user_input is ") => {
            Some(Sign::Refused)
        }
        "turn_aborted" => Some(Sign::Interrupted),
        _ => None,
    }
}

fn happening(payload: &Payload, hold: Hold) -> Option<Happening> {
    let asks = |hold, subject| {
        let (cwd, from_subagent) = (payload.cwd.clone(), payload.agent_id.is_some());
        Happening::Asks(Request { id: new_decision_id(), cwd, from_subagent, hold, subject })
    };
    Some(match payload.hook_event_name.as_str() {
        "SessionStart" => Happening::Started,
        "UserPromptSubmit" => Happening::Prompted,
        "PreToolUse" if payload.tool_name == "request_user_input" => {
            asks(Hold::None, questions(&payload.tool_input).map_or(Subject::Dialog, Subject::Questions))
        }
        "PreToolUse" => Happening::Call(CallNews::Began {
            id: payload.tool_use_id.clone()?,
            action: action(payload).outline(),
            cwd: payload.cwd.clone(),
        }),
        "PermissionRequest" => {
            asks(hold, Subject::Permission { action: action(payload), offers: Vec::new() })
        }
        "PostToolUse" => {
            Happening::Call(CallNews::Ended { id: payload.tool_use_id.clone()?, outcome: CallOutcome::Ran })
        }
        "PostModelRequest" if payload.status.as_deref() == Some("failed") => Happening::Retrying,
        "Stop" => Happening::Stopped {
            reply: bounded(payload.last_assistant_message.as_deref().unwrap_or_default()),
        },
        "Interrupt" => Happening::Interrupted,
        "SessionEnd" => Happening::Ended,
        _ => return None,
    })
}

fn action(payload: &Payload) -> Action {
    let known = field(&payload.tool_input, "command").and_then(|command| match payload.tool_name.as_str() {
        "Bash" => Some(platform::native_shell(command)),
        "apply_patch" => actions::patch(&command),
        _ => None,
    });
    known.unwrap_or_else(|| unknown_tool(&payload.tool_name, &payload.tool_input))
}

/// The hook runs before Codex's own reviewer, and only the transcript says whether there is one.
fn has_reviewer(payload: &Payload) -> bool {
    const MARK: &[u8] = br#""approvals_reviewer":""#;
    let tail = |path: &Path| {
        files::read_part(path, transcript::length(path).saturating_sub(TAIL_BYTES), TAIL_BYTES).ok()
    };
    let tail = payload.transcript_path.as_deref().and_then(tail).unwrap_or_default();
    memchr::memmem::rfind(&tail, MARK).is_some_and(|at| !tail[at + MARK.len()..].starts_with(b"user\""))
}
