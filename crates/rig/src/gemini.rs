//! The real Gemini CLI, with a scripted model and no account.

use serde_json::json;

use crate::model::Model;
use crate::needs::installed_program;
use crate::scratch::Scratch;
use crate::terminal::Terminal;

/// Puts `gemini` on the scratch's `PATH`, past its first-run dialogs and without hooks.
#[track_caller]
pub fn install(scratch: &mut Scratch, model: &Model) {
    scratch.link_program("BECKON_TEST_NODE", "node");
    scratch.add_script(
        "gemini",
        &format!(r#"exec node '{}' "$@""#, installed_program("BECKON_TEST_GEMINI").display()),
    );
    scratch.set_variable("GEMINI_API_KEY", "dummy");
    scratch.set_variable("GOOGLE_GEMINI_BASE_URL", model.url());
    let settings = json!({
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
        "privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false},
        "model": {"name": "gemini-2.5-flash"},
    });
    scratch.write(
        scratch.home().join(".gemini/settings.json"),
        format!("// Comments are allowed here.\n{settings:#}"),
    );
    let trusted = json!({scratch.project().display().to_string(): "TRUST_FOLDER"});
    scratch.write(scratch.home().join(".gemini/trustedFolders.json"), trusted.to_string());
}

/// The interactive interface, ready for a prompt.
#[track_caller]
pub fn start(scratch: &Scratch) -> Terminal {
    let terminal = Terminal::start(scratch, &scratch.command(scratch.bin().join("gemini")));
    terminal.wait_for_text("Type your message");
    terminal
}
