//! The real binary in a scratch home, fed with payloads captured from the real agents.
#![cfg(unix)]

mod answering;
mod bad_input;
mod hub;
mod risk;
mod sessions;
mod settings;
mod setup;
mod typescript;

use std::process::Command;

use beckon_rig::{Running, Scratch};
use serde_json::{Value, json};

fn scratch() -> Scratch {
    Scratch::new(env!("CARGO_BIN_EXE_beckon"))
}

/// A stand-in for one Claude process: it has a pid and a session file, and sends captured payloads.
struct Claude<'a> {
    scratch: &'a Scratch,
    process: Running,
    session: String,
    is_attended: bool,
}

impl Claude<'_> {
    fn start<'a>(scratch: &'a Scratch, session: &str) -> Claude<'a> {
        let process = Running::start(scratch.command("sleep").arg("600"));
        Claude { scratch, process, session: session.to_owned(), is_attended: true }
    }

    fn payload(&self, fixture: &str) -> Value {
        let path = format!("{}/../agents/fixtures/claude/{fixture}.json", env!("CARGO_MANIFEST_DIR"));
        let text = std::fs::read_to_string(path).unwrap();
        let mut payload: Value = serde_json::from_str(
            &text.replace("/home/dev/project", &self.scratch.project().to_string_lossy()),
        )
        .unwrap();
        payload["session_id"] = self.session.clone().into();
        payload["transcript_path"] = json!(self.scratch.root().join("transcript.jsonl"));
        payload
    }

    fn hook_command(&self) -> Command {
        let mut command = self.scratch.beckon(&["hook", "claude"]);
        command.env("CLAUDE_PID", self.process.pid().to_string());
        command.env("CLAUDE_CODE_SESSION_ATTENDED", u8::from(self.is_attended).to_string());
        command
    }

    fn hook(&self, payload: &Value) -> Running {
        let mut hook = Running::start(&mut self.hook_command());
        hook.write(payload.to_string()).close_stdin();
        hook
    }

    #[track_caller]
    fn send(&self, fixture: &str) {
        self.hook(&self.payload(fixture)).wait().assert_silent();
    }

    /// The call's id is the command itself.
    #[track_caller]
    fn ask_to_run(&self, command: &str) -> Running {
        let [mut call, mut request] =
            ["pre_tool_use_bash", "permission_request_bash"].map(|name| self.payload(name));
        (call["tool_input"], request["tool_input"]) =
            (json!({"command": command}), json!({"command": command}));
        call["tool_use_id"] = command.into();
        self.hook(&call).wait().assert_silent();
        self.hook(&request)
    }

    fn set_status(&self, status: &str) {
        let path = self.scratch.home().join(format!(".claude/sessions/{}.json", self.process.pid()));
        self.scratch.write(path, json!({"sessionId": self.session, "status": status}).to_string());
    }
}

/// What a hook told Claude.
#[track_caller]
fn decision_of(mut hook: Running) -> Value {
    hook.wait().json()["hookSpecificOutput"]["decision"].take()
}

/// While its status is "waiting", a Claude whose hook is slow has a decision with no choices first.
#[track_caller]
fn wait_for_choices(scratch: &Scratch) -> Value {
    beckon_rig::wait_for("a decision with choices", || {
        Some(scratch.wait_for_decision()).filter(|decision| decision["choices"] != json!([]))
    })
}

fn id_of(decision: &Value) -> &str {
    decision["id"].as_str().unwrap()
}
