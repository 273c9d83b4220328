//! The hook: reduces a payload to a report, and turns a person's answer into Claude's.

use std::env;

use beckon_core::request::{CallOutcome, Hold, Request, Subject};
use beckon_core::session::{Place, Process};
use beckon_protocol::paths::stable_hash;
use beckon_protocol::{environment, new_decision_id, process};
use serde_json::{Value, json};

use super::report::{Audience, CallMark, Happening, Report};
use super::session_file;
use super::tools::{self, Asking};
use super::wire::Payload;
use crate::hook::{Reporter, bounded, unreadable};
use crate::transcript::Bookmark;

pub fn handle(payload: &[u8], hub: &Reporter) -> Result<Option<String>, String> {
    let mut payload: Payload = serde_json::from_slice(payload).map_err(|error| unreadable(&error))?;
    let is_claudes = env::var("CLAUDE_CODE_SESSION_ID").is_ok_and(|id| id == payload.session_id);
    if payload.has_foreign_fields() && !is_claudes {
        return Err("the payload is from another program than Claude Code".to_owned());
    }
    let agent = agent_process();
    let asking =
        (payload.hook_event_name == "PermissionRequest").then(|| asking(&mut payload)).transpose()?;
    let happening = match &asking {
        Some(asking) => Happening::Asks {
            request: request(&payload, Hold::Racing, asking.subject()),
            call: call_mark(&payload),
            audience: audience(agent),
        },
        None => match happening(&payload) {
            Some(happening) => happening,
            None => return Ok(None),
        },
    };
    let waits_for =
        if let Happening::Asks { request, .. } = &happening { Some(request.id.clone()) } else { None };
    let report = Report {
        session: payload.session_id,
        folder: env::var("CLAUDE_PROJECT_DIR")
            .ok()
            .filter(|folder| !folder.is_empty())
            .unwrap_or(payload.cwd),
        title: payload.session_title,
        place: Place { process: agent, variables: environment::terminal() },
        transcript: payload.transcript_path.map(|path| Bookmark::at_end(path.into())),
        session_file: agent.map(|agent| session_file::path(agent.pid)),
        subagent: payload.agent_id,
        happening,
    };
    let reply = hub.report(&report, waits_for, agent)?;
    Ok(asking.zip(reply).and_then(|(asking, reply)| asking.decision(&reply)).map(|decision| {
        json!({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}})
            .to_string()
    }))
}

fn asking(payload: &mut Payload) -> Result<Asking, String> {
    let (tool, input) =
        payload.tool_name.clone().zip(payload.tool_input).ok_or("the request names no tool call")?;
    let input: Value = serde_json::from_str(input.get()).map_err(|error| unreadable(&error))?;
    Ok(Asking::new(tool, input, payload.permission_suggestions.take().unwrap_or_default(), &payload.cwd))
}

/// None for an event that does not matter.
fn happening(payload: &Payload) -> Option<Happening> {
    let server = || payload.mcp_server_name.clone().unwrap_or_default();
    let said = bounded(payload.last_assistant_message.as_deref().unwrap_or_default());
    let ended = |outcome| Some(Happening::CallsEnded { ids: vec![payload.tool_use_id.clone()?], outcome });
    Some(match payload.hook_event_name.as_str() {
        "SessionStart" => Happening::Started,
        "UserPromptSubmit" => Happening::Prompted,
        "PreToolUse" => {
            let input = payload.tool_input.and_then(|input| serde_json::from_str(input.get()).ok());
            let (call, cwd) = (call_mark(payload), payload.cwd.clone());
            let action = tools::action(&call.tool, &input.unwrap_or_default()).outline();
            Happening::CallBegan { id: payload.tool_use_id.clone()?, call, action, cwd }
        }
        "PostToolUseFailure" if payload.is_interrupt != Some(true) => ended(CallOutcome::Failed)?,
        "PostToolUse" | "PostToolUseFailure" => ended(CallOutcome::Ran)?,
        "PermissionDenied" => {
            ended(CallOutcome::Refused { why: payload.reason.clone().unwrap_or_default() })?
        }
        // Those that ran have each had an event of their own.
        "PostToolBatch" => Happening::CallsEnded {
            ids: payload.tool_calls.iter().flatten().map(|call| call.tool_use_id.clone()).collect(),
            outcome: CallOutcome::NotRun,
        },
        "Elicitation" => {
            let form =
                Subject::Form { server: server(), message: payload.message.clone().unwrap_or_default() };
            Happening::FormOpened { request: request(payload, Hold::None, form), server: server() }
        }
        "ElicitationResult" => Happening::FormClosed { server: server() },
        "Stop" => Happening::Stopped {
            reply: said,
            // A background command may be a dev server, which never ends.
            subagents_work_on: payload.background_tasks.iter().flatten().any(|task| task.kind == "subagent"),
        },
        "StopFailure" => {
            let kind = payload.error.and_then(|error| serde_json::from_str(error.get()).ok());
            Happening::Failed { cause: failure_cause(kind.unwrap_or_default(), &said) }
        }
        "Interrupt" => Happening::Interrupted,
        "SubagentStop" => Happening::SubagentStopped,
        "SessionEnd" => Happening::Ended,
        _ => return None,
    })
}

fn failure_cause(kind: &str, said: &str) -> String {
    let cause = match kind {
        "rate_limit" => "It reached a rate limit.",
        "authentication_failed" => "Its login failed.",
        "billing_error" => "There is a billing problem.",
        "server_error" | "overloaded" => "Its service has a fault.",
        _ if said.is_empty() => "The turn ended with an error.",
        _ => "",
    };
    format!("{cause} {said}")
}

fn request(payload: &Payload, hold: Hold, subject: Subject) -> Request {
    let from_subagent = payload.agent_id.is_some();
    Request { id: new_decision_id(), cwd: payload.cwd.clone(), from_subagent, hold, subject }
}

fn call_mark(payload: &Payload) -> CallMark {
    let input = payload.tool_input.map_or("", |input| input.get());
    CallMark {
        tool: payload.tool_name.clone().unwrap_or_default(),
        input_hash: stable_hash(input.as_bytes()),
    }
}

/// Never just the parent: a script that tries the hook by hand would then count as an agent.
fn agent_process() -> Option<Process> {
    if let Ok(pid) = env::var("CLAUDE_PID") {
        return Some(process::inspect(pid.parse().ok()?)?.process);
    }
    env::var_os("CLAUDE_PROJECT_DIR")?;
    let mut near = process::lineage(std::process::id()).skip(1).take(2);
    let is_claude = |info: &process::ProcessInfo| {
        info.name.trim_end_matches(".exe") == "claude" || session_file::path(info.process.pid).exists()
    };
    near.find(is_claude).map(|info| info.process)
}

fn audience(agent: Option<Process>) -> Audience {
    let arguments = agent.map(|agent| process::arguments(agent.pid)).unwrap_or_default();
    let has = |option: &str| arguments.iter().any(|argument| argument.split('=').next() == Some(option));
    let is_unattended = match env::var("CLAUDE_CODE_SESSION_ATTENDED") {
        Ok(attended) => attended == "0",
        Err(_) => env::var("CLAUDE_CODE_ENTRYPOINT").is_ok_and(|entry| entry.starts_with("sdk-")),
    };
    match (is_unattended, has("-p") || has("--print")) {
        _ if has("--permission-prompt-tool") && !is_unattended => Audience::Likely,
        (true, true) if !has("--permission-prompt-tool") => Audience::Nobody,
        (false, false) => Audience::Likely,
        _ => Audience::Doubtful,
    }
}
