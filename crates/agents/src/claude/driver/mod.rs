//! Claude Code, driven over its JSON-lines protocol.

mod past;
mod requests;
mod trust;

use std::path::Path;
use std::process::Command;

use beckon_core::ids::DecisionId;
use beckon_core::request::{AgentEvent, CallOutcome, Reply};
use beckon_core::text::one_line;
use serde_json::{Value, json};

use self::requests::Requests;
use super::ClaudeCode;
use crate::driver::{
    Drivable, Driver, Event, Failure, Launch, Outbox, Outcome, PastMessage, PastSession, Prompt,
};
use crate::json::{items, text};

#[rustfmt::skip]
const ARGUMENTS: &[&str] = &[
    "-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose",
    "--include-partial-messages", "--permission-prompt-tool", "stdio",
];

impl Drivable for ClaudeCode {
    fn id(&self) -> &str {
        super::ID
    }

    fn name(&self) -> &str {
        super::NAME
    }

    fn launch(&self, launch: &Launch, first: &mut Outbox) -> (Command, Box<dyn Driver>) {
        let session = launch.resume.map_or_else(|| uuid::Uuid::new_v4().to_string(), str::to_owned);
        let mut command = Command::new(crate::driver::program(super::ID));
        command.args(ARGUMENTS).env("CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS", "1");
        command
            .arg(format!("{}={session}", if launch.resume.is_some() { "--resume" } else { "--session-id" }));
        command.args(launch.mode.map(|mode| format!("--permission-mode={mode}")));
        first.emit(Event::Session(session.clone()));
        if trust::has_untrusted_settings(launch.folder) {
            command.arg("--setting-sources=user");
            first.emit(Event::Note(trust::NOTE.to_owned()));
        }
        (command, Box::new(Stream::new(session, launch.folder)))
    }

    fn past_sessions(&self, folder: &Path, limit: usize) -> Vec<PastSession> {
        past::sessions(&past::folder_of(folder), limit)
    }

    fn past_messages(&self, folder: &Path, session: &str) -> Vec<PastMessage> {
        past::messages(&past::folder_of(folder).join(format!("{session}.jsonl"))).collect()
    }
}

struct Stream {
    session: String,
    requests: Requests,
    mode: String,
    /// Whether the text block in hand has come in pieces, so that its whole is not shown again.
    is_streaming: bool,
    /// The kind of API error that the coming result reports.
    api_error: Option<String>,
    /// Whether this version says when it is idle. A result does not: subagents work on after it.
    reports_state: bool,
    interrupts: u64,
}

impl Driver for Stream {
    fn prompt(&mut self, prompt: &Prompt, out: &mut Outbox) {
        let images = prompt.images.iter().map(|image| {
            json!({"type": "image", "source": {"type": "base64", "media_type": image.media_type, "data": image.base64}})
        });
        let text = (!prompt.text.is_empty()).then(|| json!({"type": "text", "text": prompt.text}));
        out.send(json!({"type": "user", "message": {"role": "user", "content": images.chain(text).collect::<Value>()}}));
    }

    fn answer(&mut self, decision: &DecisionId, reply: &Reply, out: &mut Outbox) {
        self.requests.answer(decision, reply, out);
    }

    fn interrupt(&mut self, out: &mut Outbox) {
        self.interrupts += 1;
        let id = format!("interrupt-{}", self.interrupts);
        out.send(json!({"type": "control_request", "request_id": id, "request": {"subtype": "interrupt"}}));
    }

    fn receive(&mut self, message: Value, out: &mut Outbox) {
        let from_subagent = message["parent_tool_use_id"].is_string();
        match text(&message["type"]) {
            "system" => self.on_system(&message, out),
            "stream_event" if !from_subagent => self.on_piece(&message["event"], out),
            "assistant" => self.on_assistant(&message, from_subagent, out),
            "user" => {
                for result in items(&message["message"]["content"])
                    .iter()
                    .filter(|block| block["type"] == "tool_result")
                {
                    out.end_call(text(&result["tool_use_id"]), outcome(result));
                }
            }
            "control_request" => self.requests.ask(message, out),
            "control_cancel_request" => self.requests.withdraw(&message["request_id"], out),
            "result" => self.on_result(&message, out),
            _ => {}
        }
    }
}

impl Stream {
    fn new(session: String, folder: &Path) -> Stream {
        Stream {
            session,
            requests: Requests::new(folder),
            mode: "default".to_owned(),
            is_streaming: false,
            api_error: None,
            reports_state: false,
            interrupts: 0,
        }
    }

    fn on_system(&mut self, message: &Value, out: &mut Outbox) {
        match text(&message["subtype"]) {
            "init" => {
                // `/clear` begins another session in the same process.
                if let Some(session) = message["session_id"].as_str().filter(|id| *id != self.session) {
                    self.session = session.to_owned();
                    out.emit(Event::Session(session.to_owned()));
                    out.emit(Event::Note("Claude starts afresh, without the earlier turns.".to_owned()));
                }
                out.emit(Event::TurnStarted);
                if let Some(mode) = message["permissionMode"].as_str().filter(|mode| *mode != self.mode) {
                    self.mode = mode.to_owned();
                    out.emit(Event::Note(format!("Claude's permission mode is {}.", one_line(mode, 40))));
                }
            }
            "session_state_changed" => {
                self.reports_state = true;
                out.events.extend((message["state"] == "idle").then_some(Event::Idle));
            }
            "task_started" => out.call_runs(text(&message["tool_use_id"])),
            "permission_denied" if message["decision_reason_type"] == "classifier" => {
                let why = text(&message["decision_reason"]).to_owned();
                out.end_call(text(&message["tool_use_id"]), CallOutcome::Refused { why });
            }
            "permission_denied" => out.end_call(text(&message["tool_use_id"]), CallOutcome::NotRun),
            "api_retry" if message["attempt"] != 1 => out.emit(Event::Report(AgentEvent::Retrying)),
            "api_retry" => {
                out.emit(Event::Report(AgentEvent::Retrying));
                let cause = one_line(&text(&message["error"]).replace('_', " "), 40);
                out.emit(Event::Note(format!(
                    "Claude could not reach its model ({cause}), and is retrying."
                )));
            }
            "compact_boundary" => {
                out.emit(Event::Note("Claude summarised the earlier turns to make room.".to_owned()))
            }
            _ => {}
        }
    }

    fn on_piece(&mut self, event: &Value, out: &mut Outbox) {
        if event["delta"]["type"] == "text_delta" {
            self.is_streaming = true;
            out.emit(Event::Text(text(&event["delta"]["text"]).to_owned()));
        } else if event["type"] == "message_start" && std::mem::take(&mut self.is_streaming) {
            // A stream that broke off is being tried again.
            out.emit(Event::TextEnded);
        }
    }

    fn on_assistant(&mut self, message: &Value, from_subagent: bool, out: &mut Outbox) {
        if let (Some(error), false) = (message["error"].as_str(), from_subagent) {
            // Its text comes again in the result.
            self.api_error = Some(error.to_owned());
            return;
        }
        for block in message["message"]["content"].as_array().into_iter().flatten() {
            match text(&block["type"]) {
                "text" if !from_subagent => {
                    if !std::mem::take(&mut self.is_streaming) {
                        out.emit(Event::Text(text(&block["text"]).to_owned()));
                    }
                    out.emit(Event::TextEnded);
                }
                "tool_use" => self.requests.begin_call(block, from_subagent, out),
                _ => {}
            }
        }
    }

    fn on_result(&mut self, result: &Value, out: &mut Outbox) {
        let errors: Vec<&str> = result["errors"].as_array().into_iter().flatten().map(text).collect();
        if result["startup_failure_reason"] == "resume_target_not_found" {
            return out.emit(Event::ContextLost);
        }
        let cause = result["result"].as_str().map_or_else(|| errors.join(" "), str::to_owned);
        self.is_streaming = false;
        out.emit(Event::TurnEnded(match self.api_error.take().as_deref() {
            _ if text(&result["terminal_reason"]).starts_with("aborted") => Outcome::Interrupted,
            _ if result["is_error"] != true => Outcome::Finished,
            Some("authentication_failed") => {
                Outcome::Failed(Failure::NotLoggedIn { command: "claude auth login".to_owned() })
            }
            Some("rate_limit") => Outcome::Failed(Failure::RateLimited { cause }),
            _ if cause.is_empty() => {
                Outcome::Failed(Failure::Other { cause: text(&result["subtype"]).to_owned() })
            }
            _ => Outcome::Failed(Failure::Other { cause }),
        }));
        out.events.extend((!self.reports_state).then_some(Event::Idle));
    }
}

/// A call that a rule or a hook stopped has an error too, but not a command's exit code.
fn outcome(result: &Value) -> CallOutcome {
    let said = result["content"].as_str().unwrap_or(text(&result["content"][0]["text"]));
    match result["is_error"] == true {
        false => CallOutcome::Ran,
        true if said.starts_with("Exit code ") => CallOutcome::Failed,
        true => CallOutcome::NotRun,
    }
}
