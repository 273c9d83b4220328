//! Claude Code's own terminal interface, watched.

use beckon_rig::{claude, signal};

use super::*;

const DIALOG: &str = "Do you want to proceed?";
/// Until this shows, the spinner has words of its own: tips, and the hooks that it is running.
const TURN_OVER: &str = "· done";

/// Claude's dialog, too, ignores keys that come at once.
pub fn press_in_dialog(terminal: &Terminal, key: &str) {
    terminal.wait_for_text(DIALOG);
    pause_like_a_person();
    terminal.press(&[key]);
}

#[test]
fn a_number_and_enter_in_watch_run_the_command() {
    let (scratch, model) = with_claude();
    let watch = Terminal::start(&scratch, &scratch.beckon(&["watch"]));
    let prompt = model.script([vec![Step::bash("touch made")], vec![Step::say("Made it.\nMore.")]]);
    let terminal = claude::start(&scratch, &["--name", "Fix login", &prompt]);
    watch.wait_for_text("Claude in shop: Fix login.\n    touch made\n  1. Allow");
    terminal.wait_for_text(DIALOG);
    pause_like_a_person();
    watch.press(&["1", "Enter"]);
    wait_for_file(&scratch, "made");
    watch.wait_for_text("Claude finished. Ran 1 command. Made it. Claude in shop");
    assert!(!terminal.wait_for_text(TURN_OVER).to_lowercase().contains("error"));
}

#[test]
fn a_yes_in_claudes_dialog_clears_it_while_the_command_still_runs() {
    let (scratch, model) = with_claude();
    let mut events = scratch.watch();
    let terminal = claude::start(&scratch, &[&model.script([vec![Step::bash("touch began; sleep 100")]])]);
    events.wait_for("asked");
    press_in_dialog(&terminal, "1");
    assert_eq!(events.wait_for("resolved")["outcome"], "Answered in Claude.");
    wait_for_file(&scratch, "began");
    scratch.wait_for_state("working");
    terminal.press(&["Escape"]);
    scratch.wait_for_state("idle");
    assert_eq!(events.count("finished"), 0);
}

#[test]
fn escape_in_the_dialog_clears_it_and_spares_the_hub() {
    let (scratch, model) = with_claude();
    let terminal = claude::start(&scratch, &[&model.script([vec![Step::bash("touch made")]])]);
    terminal.wait_for_text(DIALOG);
    scratch.wait_for_decision();
    press_in_dialog(&terminal, "Escape");
    scratch.wait_for_state("idle");
    assert_eq!(scratch.log().matches("hub: started").count(), 1);
}

#[test]
fn a_denial_carries_its_message_and_a_grant_lasts() {
    let (scratch, model) = with_claude();
    let mut events = scratch.watch();
    let write = |name: &str| {
        vec![Step::tool("Write", json!({"file_path": scratch.project().join(name), "content": "x\n"}))]
    };
    let git = |name: &str| vec![Step::bash(&format!("git init {name}"))];
    let script = [vec![Step::bash("touch denied")], git("one"), git("two"), write("a.txt"), write("b.txt")];
    let _terminal = claude::start(&scratch, &[&model.script(script)]);
    scratch.answer(&events.wait_for("asked")["decision"], &["deny", "--message", "Not that file"]);
    model.wait_for_tool_result("Not that file");
    scratch.answer(&events.wait_for("asked")["decision"], &["always", "--confirm"]);
    scratch.answer(&events.wait_for("asked")["decision"], &["edits"]);
    events.wait_for("finished");
    assert_eq!(events.count("asked"), 3);
    let exists = |name: &str| scratch.project().join(name).exists();
    assert_eq!(["denied", "two", "b.txt"].map(exists), [false, true, true]);
}

#[test]
fn a_batch_of_questions_is_answered_from_watch() {
    let (scratch, model) = with_claude();
    let watch = Terminal::start(&scratch, &scratch.beckon(&["watch"]));
    let _terminal = claude::start(&scratch, &[&model.script([vec![questions()]])]);
    watch.wait_for_text("Question 1 of 2: Which database?");
    pause_like_a_person();
    watch.press(&["Down", "Down", "Enter"]);
    watch.wait_for_text("Question 2 of 2");
    pause_like_a_person();
    watch.press(&["1", "3", "Enter", "Mail", "Enter"]);
    let result = model.wait_for_tool_result("Postgres").to_string();
    assert!(result.contains("Auth, Mail"), "{result}");
}

#[test]
fn a_plan_is_sent_back_and_then_approved() {
    let (scratch, model) = with_claude();
    let mut events = scratch.watch();
    let plan = || Step::tool("ExitPlanMode", json!({}));
    let prompt = model.script([vec![Step::Pause, plan()], vec![plan()], vec![Step::bash("touch made")]]);
    let _terminal = claude::start(&scratch, &["--permission-mode", "plan", &prompt]);
    claude::write_plan(&scratch, &model, "# Add a README\n\n1. Write it");
    model.resume();
    let first = events.wait_for("asked")["decision"].take();
    assert_eq!((&first["kind"], &first["summary"]), (&json!("plan"), &json!("Add a README.")));
    scratch.answer(&first, &["deny", "--message", "Add tests too"]);
    model.wait_for_tool_result("Add tests too");
    scratch.answer(&events.wait_for("asked")["decision"], &["allow"]);
    assert_eq!(
        events.wait_for("asked")["decision"]["preview"],
        "touch made",
        "a plain approval grants no edits"
    );
}

#[test]
fn a_background_subagent_is_answered_here_or_gets_its_dialog_back() {
    let (scratch, model) = with_claude();
    let mut events = scratch.watch();
    let helper = model
        .script([vec![Step::bash("touch first")], vec![Step::Pause, Step::bash("touch second; sleep 100")]]);
    let terminal = claude::start(&scratch, &[&model.script([vec![Step::subagent(&helper)]])]);
    scratch.answer(&events.wait_for("asked")["decision"], &["allow"]);
    wait_for_file(&scratch, "first");
    scratch.ok(&["config", "set", "alerts.hold_seconds", "1"]);
    model.resume();
    assert_eq!(events.wait_for("changed")["decision"]["choices"], json!([]));
    press_in_dialog(&terminal, "1");
    wait_for_file(&scratch, "second");
    scratch.wait_for_decisions(0);
    assert_eq!(events.count("finished"), 0);
}

#[test]
fn a_decision_survives_the_hub_and_a_killed_agent_fails() {
    let (scratch, model) = with_claude();
    let mut events = scratch.watch();
    let terminal = claude::start(
        &scratch,
        &[&model.script([vec![Step::bash("touch one")], vec![Step::bash("touch two")]])],
    );
    let first = events.wait_for("asked")["decision"].take();
    terminal.wait_for_text(DIALOG);
    scratch.kill_hub();
    assert_eq!(scratch.wait_for_decision()["id"], first["id"]);
    scratch.answer(&first, &["allow"]);
    wait_for_file(&scratch, "one");
    scratch.wait_for_decision();
    signal(terminal.pid(), "KILL");
    events.wait_for("failed");
    assert_eq!(scratch.status()["decisions"], json!([]));
}

#[test]
fn claudes_own_prompt_works_after_the_hub_is_stopped() {
    let (scratch, model) = with_claude();
    let terminal = claude::start(&scratch, &[&model.script([vec![Step::bash("touch made")]])]);
    scratch.wait_for_decision();
    scratch.ok(&["hub", "stop"]);
    press_in_dialog(&terminal, "1");
    wait_for_file(&scratch, "made");
    assert!(!terminal.wait_for_text(TURN_OVER).to_lowercase().contains("hook"));
}

#[test]
fn a_headless_run_is_never_held_and_its_failure_is_told() {
    let (scratch, model) = with_claude();
    let mut events = scratch.watch();
    let prompt = model.script([vec![Step::bash("touch made")], vec![Step::Fail(429)]]);
    Running::start(scratch.command("claude").args(["-p", &prompt])).finish();
    assert!(events.wait_for("failed")["summary"].as_str().unwrap().contains("rate limit"));
    assert_eq!(events.count("asked"), 0);
}

#[test]
fn an_editors_panel_is_raced_and_either_side_may_answer() {
    let (scratch, model) = with_claude();
    let mut events = scratch.watch();
    let prompt = model.script([vec![Step::bash("touch one")], vec![Step::bash("touch two; sleep 100")]]);
    let mut command = scratch.command("claude");
    command.args(["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]);
    let mut panel = Running::start(
        command.args(["--permission-prompt-tool", "stdio"]).env("CLAUDE_CODE_ENTRYPOINT", "claude-vscode"),
    );
    panel.write(format!("{}\n", json!({"type": "user", "message": {"role": "user", "content": prompt}})));
    scratch.answer(&events.wait_for("asked")["decision"], &["allow"]);
    wait_for_file(&scratch, "one");
    events.wait_for("asked");
    let request: Value = beckon_rig::wait_for("the panel's own request", || {
        let output = panel.stdout();
        serde_json::from_str(
            output.lines().find(|line| line.contains("can_use_tool") && line.contains("touch two"))?,
        )
        .ok()
    });
    let response =
        json!({"subtype": "success", "request_id": request["request_id"], "response": {"behavior": "allow"}});
    panel.write(format!("{}\n", json!({"type": "control_response", "response": response})));
    assert_eq!(events.wait_for("resolved")["outcome"], "Answered in Claude.");
}

#[test]
fn a_dialog_that_fires_no_hook_still_alerts() {
    let (scratch, model) = with_claude();
    let terminal = claude::start(
        &scratch,
        &[
            "--permission-mode",
            "auto",
            &model.script([vec![Step::bash("curl -X POST https://shop.test/orders")]]),
        ],
    );
    terminal.wait_for_text("enter to stay in auto mode");
    pause_like_a_person();
    terminal.press(&["Enter"]);
    let decision = scratch.wait_for_decision();
    assert_eq!((&decision["tier"], &decision["choices"]), (&json!("high"), &json!([])));
    press_in_dialog(&terminal, "Escape");
    scratch.wait_for_decisions(0);
}
