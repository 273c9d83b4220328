//! The real agents, terminals and desktops. Only the model is scripted. Run these through `scripts/test`.
#![cfg(target_os = "linux")]

mod agents;
mod chat;
mod claude;
mod desk;
mod editor;
mod link;
mod phone;
mod sound;
mod speech;
mod summary;
mod voice;
mod watch;

use std::time::Duration;

use beckon_rig::{Desktop, Model, Room, Running, Scratch, Step, Terminal, wait_for, wait_until};
use serde_json::{Value, json};

/// `BECKON_TEST_PROGRAM` names an installed copy to test instead.
fn scratch() -> Scratch {
    Scratch::new(std::env::var("BECKON_TEST_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_beckon").to_owned()))
}

/// A user who has installed Claude Code and run `beckon setup claude`.
fn with_claude() -> (Scratch, Model) {
    let (mut scratch, model) = (scratch(), Model::start());
    beckon_rig::claude::install(&mut scratch, &model);
    scratch.ok(&["setup", "claude", "--yes"]);
    scratch.write(scratch.paths().settings_file(), "[phone]\noffer = false\n");
    (scratch, model)
}

/// A request from a session that has no process, and so no window. Returns its waiting hook.
fn ask_to_run(scratch: &Scratch, session: &str, command: &str) -> Running {
    let mut payload = payload(scratch, session, "PermissionRequest");
    (payload["tool_name"], payload["tool_input"]) = ("Bash".into(), json!({"command": command}));
    scratch.hook("claude", payload)
}

fn payload(scratch: &Scratch, session: &str, event: &str) -> Value {
    json!({"session_id": session, "cwd": scratch.project(), "hook_event_name": event})
}

#[track_caller]
fn behaviour_of(mut hook: Running) -> Value {
    hook.wait().json()["hookSpecificOutput"]["decision"]["behavior"].take()
}

#[track_caller]
fn wait_for_log(scratch: &Scratch, text: &str) {
    wait_until(&format!("{text:?} in the log"), || scratch.log().contains(text));
}

/// Beckon ignores keys and clicks for half a second after what they would answer changes.
fn pause_like_a_person() {
    std::thread::sleep(beckon_core::time::INPUT_GUARD + Duration::from_millis(150));
}

#[track_caller]
fn wait_for_file(scratch: &Scratch, name: &str) {
    wait_until(&format!("the file {name}"), || scratch.project().join(name).exists());
}

/// A batch whose second question is multi-select.
fn questions() -> Step {
    let question = |text: &str, labels: [&str; 2], is_multi: bool| {
        let options = labels.map(|label| json!({"label": label, "description": "An option"}));
        json!({"question": text, "header": "Pick", "multiSelect": is_multi, "options": options})
    };
    let batch = [
        question("Which database?", ["SQLite", "Postgres"], false),
        question("Which features?", ["Auth", "Search"], true),
    ];
    Step::tool("AskUserQuestion", json!({"questions": batch}))
}
