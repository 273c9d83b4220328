//! The real Claude Code, with a scripted model and no account.

use std::path::PathBuf;

use serde_json::json;

use crate::model::Model;
use crate::scratch::Scratch;
use crate::terminal::Terminal;

const DUMMY_KEY: &str = "sk-ant-dummy-00000000000000000000";

/// Puts `claude` on the scratch's `PATH`, past its first-run dialogs, asking for permissions, and without hooks.
#[track_caller]
pub fn install(scratch: &mut Scratch, model: &Model) {
    scratch.link_program("BECKON_TEST_CLAUDE", "claude");
    scratch.set_variable("ANTHROPIC_API_KEY", DUMMY_KEY);
    scratch.set_variable("ANTHROPIC_BASE_URL", model.url());
    scratch.set_variable("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    scratch.set_variable("CLAUDE_CODE_MAX_RETRIES", "0");
    let first_run = json!({
        "hasCompletedOnboarding": true,
        "hasSeenAutoDefaultNudge": true,
        "customApiKeyResponses": {"approved": [DUMMY_KEY[DUMMY_KEY.len() - 20..]], "rejected": []},
        "projects": {scratch.project().display().to_string(): {"hasTrustDialogAccepted": true}},
    });
    scratch.write(scratch.home().join(".claude.json"), first_run.to_string());
    // Otherwise it starts in auto mode, whose checks run on the real service.
    scratch.write(settings_file(scratch), json!({"permissions": {"defaultMode": "default"}}).to_string());
}

pub fn settings_file(scratch: &Scratch) -> PathBuf {
    scratch.home().join(".claude/settings.json")
}

/// The interactive interface. An argument that is not an option is its first prompt.
#[track_caller]
pub fn start(scratch: &Scratch, arguments: &[&str]) -> Terminal {
    Terminal::start(scratch, scratch.command(scratch.bin().join("claude")).args(arguments))
}

/// Claude shows a plan only from the file that it names to the model, so write that before the model asks.
#[track_caller]
pub fn write_plan(scratch: &Scratch, model: &Model, plan: &str) {
    let name = crate::wait_for("the plan's file name", || {
        let request = json!(model.requests()).to_string();
        Some(request.split_once("/.claude/plans/")?.1.split_once(".md")?.0.to_owned())
    });
    scratch.write(scratch.home().join(format!(".claude/plans/{name}.md")), plan);
}

/// Types a prompt and sends it. An Enter that comes with the text would count as part of a paste.
#[track_caller]
pub fn send_prompt(terminal: &Terminal, prompt: &str) {
    let before = terminal.screen().matches(prompt).count();
    terminal.type_text(prompt);
    terminal.wait_for_screen("the typed prompt", |screen| screen.matches(prompt).count() > before);
    std::thread::sleep(std::time::Duration::from_millis(200));
    terminal.press(&["Enter"]);
}
