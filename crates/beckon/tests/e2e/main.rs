//! The real agents, terminals and desktops. Only the model is scripted. Run these through `scripts/test`.
#![cfg(target_os = "linux")]

mod claude;
mod watch;

use std::time::Duration;

use beckon_rig::{Model, Scratch, Step, Terminal, wait_until};
use serde_json::{Value, json};

fn scratch() -> Scratch {
    Scratch::new(env!("CARGO_BIN_EXE_beckon"))
}

/// A user who has installed Claude Code and run `beckon setup claude`.
fn with_claude() -> (Scratch, Model) {
    let (mut scratch, model) = (scratch(), Model::start());
    beckon_rig::claude::install(&mut scratch, &model);
    scratch.ok(&["setup", "claude", "--yes"]);
    (scratch, model)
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
