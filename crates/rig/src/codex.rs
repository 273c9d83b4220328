//! The real Codex, with a scripted model and no account.

use crate::model::Model;
use crate::scratch::Scratch;
use crate::terminal::Terminal;

/// Puts `codex` on the scratch's `PATH`, in a read-only sandbox so that it asks. `more` goes at the top of its settings.
#[track_caller]
pub fn install(scratch: &mut Scratch, model: &Model, more: &str) {
    scratch.link_program("BECKON_TEST_CODEX", "codex");
    scratch.set_variable("SCRIPTED_KEY", "dummy");
    scratch.set_variable("SHELL", "/bin/bash");
    let (url, project) = (model.url(), scratch.project().display().to_string());
    let settings = format!(
        r#"{more}
model = "gpt-6-sol"
model_provider = "scripted"
approval_policy = "on-request"
sandbox_mode = "read-only"
check_for_update_on_startup = false
suppress_unstable_features_warning = true
analytics.enabled = false
feedback.enabled = false
features = {{ plugins = false, apps = false, daemon_updates = false, default_mode_request_user_input = true }}
[projects."{project}"]
trust_level = "trusted"
[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
"#
    );
    scratch.write(scratch.home().join(".codex/config.toml"), settings);
}

/// The interactive interface, ready for a prompt, with any new hooks trusted as a user would.
#[track_caller]
pub fn start(scratch: &Scratch, arguments: &[&str]) -> Terminal {
    let settings = || std::fs::read_to_string(scratch.home().join(".codex/config.toml")).unwrap();
    let needs_review =
        scratch.home().join(".codex/hooks.json").exists() && !settings().contains("trusted_hash");
    let terminal = Terminal::start(scratch, scratch.command(scratch.bin().join("codex")).args(arguments));
    if needs_review {
        terminal.wait_for_text("Hooks need review");
        terminal.wait_for_screen("the second choice", |screen| {
            // It drops a key that comes as the screen opens, but any key moves by one.
            if screen.contains("› 1.") || screen.contains("› 3.") {
                terminal.press(&["Down"]);
                std::thread::sleep(std::time::Duration::from_millis(500));
            }
            screen.contains("› 2. Trust all")
        });
        terminal.press(&["Enter"]);
        crate::wait_until("the trust to be saved", || settings().contains("trusted_hash"));
    }
    terminal.wait_for_text("GPT-6-Sol");
    terminal
}
