//! The hook. It hides Gemini's prompt while it runs, so it never waits.

use std::path::Path;

use beckon_core::action::Action;
use beckon_core::request::{CallNews, CallOutcome, Hold, Request, Subject};
use beckon_core::session::{Place, Process};
use beckon_protocol::paths::stable_hash;
use beckon_protocol::{environment, new_decision_id, process};
use serde::Deserialize;
use serde_json::Value;

use crate::hook::{Reporter, bounded, unreadable};
use crate::json::{field, items, questions, text, unknown_tool};
use crate::plain::{Happening, Report};
use crate::platform::native_shell;
use crate::transcript::Bookmark;

/// What Gemini reports as the reply of a turn that had none.
const NO_REPLY: &str = "[no response text]";
const SHELLS: [&str; 6] = ["sh", "bash", "dash", "zsh", "pwsh", "powershell"];

#[derive(Deserialize)]
struct Payload {
    session_id: String,
    hook_event_name: String,
    cwd: String,
    transcript_path: Option<String>,
    #[serde(default)]
    tool_name: String,
    #[serde(default)]
    tool_input: Value,
    #[serde(default)]
    tool_response: ToolResponse,
    #[serde(default)]
    mcp_context: Value,
    #[serde(default)]
    notification_type: String,
    #[serde(default)]
    details: Value,
    #[serde(default)]
    prompt_response: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ToolResponse {
    llm_content: Value,
    error: Value,
}

pub fn handle(payload: &[u8], hub: &Reporter) -> Result<(), String> {
    let payload: Payload = serde_json::from_slice(payload).map_err(|error| unreadable(&error))?;
    let Some(happening) = happening(&payload) else { return Ok(()) };
    let report = Report {
        place: Place { process: agent_process(), variables: environment::terminal() },
        session: payload.session_id,
        folder: payload.cwd,
        transcript: payload
            .transcript_path
            .filter(|path| !path.is_empty())
            .map(|path| Bookmark::at_end(path.into())),
        happening,
    };
    hub.report(&report, None, None).map(drop)
}

fn happening(payload: &Payload) -> Option<Happening> {
    let (tool, input) = (payload.tool_name.as_str(), &payload.tool_input);
    // Gemini gives a call no id.
    let id = || format!("{tool}-{:x}", stable_hash(input.to_string().as_bytes()));
    let asks = |subject| {
        let cwd = payload.cwd.clone();
        Happening::Asks(Request {
            id: new_decision_id(),
            cwd,
            from_subagent: false,
            hold: Hold::None,
            subject,
        })
    };
    Some(match payload.hook_event_name.as_str() {
        "SessionStart" => Happening::Started,
        "BeforeAgent" => Happening::Prompted,
        // The notification that follows does not have the questions.
        "BeforeTool" if tool == "ask_user" => {
            asks(questions(input).map_or(Subject::Dialog, Subject::Questions))
        }
        "BeforeTool" => {
            let cwd = Path::new(&payload.cwd).join(text(&input["dir_path"])).display().to_string();
            Happening::Call(CallNews::Began { id: id(), action: call_action(payload).outline(), cwd })
        }
        "Notification" if payload.notification_type == "ToolPermission" => asks(subject(&payload.details)?),
        "AfterTool" => {
            let response = &payload.tool_response;
            let has_exit_code =
                tool == "run_shell_command" && text(&response.llm_content).contains("\nExit Code: ");
            let outcome = if has_exit_code || !response.error.is_null() {
                CallOutcome::Failed
            } else {
                CallOutcome::Ran
            };
            Happening::Call(CallNews::Ended { id: id(), outcome })
        }
        "AfterAgent" => {
            Happening::StoppedSomehow { reply: bounded(&payload.prompt_response.replace(NO_REPLY, "")) }
        }
        "SessionEnd" => Happening::Ended,
        _ => return None,
    })
}

fn subject(details: &Value) -> Option<Subject> {
    let named = |name| field(details, name);
    let action = || {
        Some(match text(&details["type"]) {
            "exec" => native_shell(named("command")?),
            "edit" => Action::Write { path: named("filePath")?, content: named("newContent")? },
            "mcp" => {
                Action::Tool { server: named("serverName"), name: named("toolName")?, input: String::new() }
            }
            "info" => match items(&details["urls"]) {
                [url] => Action::Fetch { url: text(url).to_owned() },
                _ => return None,
            },
            _ => return None,
        })
    };
    match text(&details["type"]) {
        "ask_user" => None,
        "exit_plan_mode" => Some(Subject::Plan { text: String::new(), offers: Vec::new() }),
        _ => Some(
            action().map_or(Subject::Dialog, |action| Subject::Permission { action, offers: Vec::new() }),
        ),
    }
}

fn call_action(payload: &Payload) -> Action {
    let (tool, input) = (payload.tool_name.as_str(), &payload.tool_input);
    let path = || Some(Path::new(&payload.cwd).join(field(input, "file_path")?).display().to_string());
    let known = match tool {
        "run_shell_command" => field(input, "command").map(native_shell),
        "write_file" | "replace" => path().map(|path| Action::Edit { path, replacements: Vec::new() }),
        "read_file" => path().map(|path| Action::Read { path }),
        "google_web_search" => field(input, "query").map(|query| Action::WebSearch { query }),
        _ => field(&payload.mcp_context, "tool_name").map(|name| Action::Tool {
            server: field(&payload.mcp_context, "server_name"),
            name,
            input: input.to_string(),
        }),
    };
    known.unwrap_or_else(|| unknown_tool(tool, input))
}

/// Only Gemini sets the variable, so a script that tries the hook by hand does not count as an agent.
fn agent_process() -> Option<Process> {
    std::env::var_os("GEMINI_SESSION_ID")?;
    let mut near = process::lineage(std::process::id()).skip(1).take(3);
    near.find(|info| !SHELLS.contains(&info.name.trim_end_matches(".exe"))).map(|info| info.process)
}
