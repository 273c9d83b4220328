//! The built extension in real VS Code.

use beckon_rig::{Editor, EditorWindow, claude};

use super::*;

const ENTER: &str = "\u{E007}";
const CTRL_ALT: &str = "\u{E009}\u{E00A}";

fn change_hooks(window: &EditorWindow, command: &str, bell: &str) {
    window.run_command(command);
    window.wait_for_list("Global");
    window.page.press(ENTER);
    window.page.wait_for_text("The Output panel shows the change");
    window.press_in_notification("Make the Change");
    window.wait_for_item("hooks", bell);
}

fn alerts(scratch: &Scratch) -> usize {
    scratch.status()["alerts"].as_array().unwrap().len()
}

#[test]
fn from_setup_to_removal_with_claude_in_the_terminal() {
    let (mut scratch, model) = (scratch(), Model::start());
    claude::install(&mut scratch, &model);
    let before = std::fs::read(claude::settings_file(&scratch)).unwrap();
    let editor = Editor::start(&scratch);
    let window = editor.open(&scratch, &scratch.project());
    change_hooks(&window, "Beckon: Set Up Integration", "hooks are on");
    assert!(
        std::fs::read_to_string(claude::settings_file(&scratch))
            .unwrap()
            .contains("globalStorage/beckon.beckon/beckon")
    );

    let file = scratch.write("cart.js", "let total = 0;\nlet count = 0;\n");
    let script = [
        vec![Step::tool("Read", json!({"file_path": file}))],
        vec![Step::bash("touch made")],
        vec![Step::tool(
            "Edit",
            json!({"file_path": file, "old_string": "let total", "new_string": "export let total"}),
        )],
        vec![Step::bash("rm -rf src; touch gone")],
        vec![questions()],
    ];
    window.run_command("Terminal: Create New Terminal");
    wait_until("the terminal", || {
        window.page.run("return document.activeElement.closest('.xterm')?.querySelector('.xterm-rows').innerText.trim()").as_str().is_some_and(|text| !text.is_empty())
    });
    window.page.press(&format!("{} {}{ENTER}", scratch.bin().join("claude").display(), model.script(script)));
    window.wait_for_item("status", "Claude: Needs You");
    wait_for_log(&scratch, "no alert, since the user is looking at its window");
    pause_like_a_person();
    window.page.press(&format!("{CTRL_ALT}y"));
    wait_for_file(&scratch, "made");

    window.run_command("View: Show Beckon");
    window.page.wait_for_text("Edits cart.js");
    window.page.press(&format!("{CTRL_ALT}j"));
    window.wait_for_list("Show details");
    window.page.press(ENTER);
    window.page.wait_for_text("cart.js (proposed)");
    window.page.wait_for_text("export let total");
    pause_like_a_person();
    window.page.screenshot("editor");
    window.page.click_on(".editor-actions [aria-label^=Allow]");

    window.page.wait_for_text("High risk. Deletes");
    wait_until("the diff to close", || !window.page.text().contains("(proposed)"));
    window.set_focus(false);
    window.page.wait_for_text("Review…");
    pause_like_a_person();
    window.press_in_notification("Allow");
    window.page.wait_for_text("Type \"allow\" to confirm.");
    assert!(!scratch.project().join("gone").exists());
    window.set_focus(true);
    window.page.press(&format!("allow{ENTER}"));
    wait_for_file(&scratch, "gone");

    // Claude's own dialog shows the bare question, and may do so before the key has anything to open.
    window.page.wait_for_text("Claude is asking. Which database?");
    window.page.press(&format!("{CTRL_ALT}j"));
    window.wait_for_list("Show details");
    window.pick("Postgres");
    window.page.wait_for_text("Claude is asking. Which features?");
    // A list's rows come after its title.
    window.page.wait_for_text("Auth\nAn option");
    window.page.press(&format!("\u{E015} {ENTER}"));
    assert!(model.wait_for_tool_result("Postgres").to_string().contains("Auth"));
    window.wait_for_item("status", "Claude: Done");

    window.run_command("Beckon: Settings");
    window.wait_for_list("alerts.permission");
    window.pick("alerts.plan");
    window.wait_for_list("true");
    window.pick("false");
    wait_until("the setting", || scratch.ok(&["config", "get", "alerts.plan"]) == "false\n");
    window.run_command("Beckon: Toggle Hooks");
    window.wait_for_item("hooks", "hooks are off");
    window.page.click("Beckon's hooks are off");
    window.wait_for_item("hooks", "hooks are on");
    change_hooks(&window, "Beckon: Remove Integration", "hooks are off");
    assert_eq!(std::fs::read(claude::settings_file(&scratch)).unwrap(), before);
}

#[test]
fn each_of_two_nested_windows_has_its_own_sessions_and_survives_the_hub() {
    let scratch = scratch();
    let inner_folder = scratch.write("api/a", "").with_file_name("");
    let editor = Editor::start(&scratch);
    let (outer, inner) = (editor.open(&scratch, &scratch.project()), editor.open(&scratch, &inner_folder));
    inner.set_focus(false);
    let mut plan = payload(&scratch, "two", "PermissionRequest");
    (plan["cwd"], plan["tool_name"]) = (json!(inner_folder), "ExitPlanMode".into());
    plan["tool_input"] = json!({"plan": "Click [here](command:workbench.action.closeWindow) now"});
    let _plan = scratch.hook("claude", plan.clone());
    inner.page.wait_for_text("Claude has a plan. Click [here]");
    assert_eq!(
        inner.page.run("return document.querySelectorAll('.notification-list-item-message a').length"),
        0
    );
    let hook = ask_to_run(&scratch, "one", "make");
    outer.wait_for_item("status", "Claude: Needs You (2)");
    wait_for_log(&scratch, "no alert, since the user is looking at its window");
    assert_eq!(alerts(&scratch), 1);
    inner.set_focus(true);
    wait_until("its own alert to clear", || alerts(&scratch) == 0);
    inner.run_command("Beckon: Show Details");
    wait_until("the plan's tab", || {
        inner.page.run("return document.querySelector('.tab.active')?.innerText") == "Claude has a plan"
    });

    scratch.kill_hub();
    // One more, so that what the window knew of the old hub cannot pass for the new one.
    plan["session_id"] = "three".into();
    let _later_plan = scratch.hook("claude", plan);
    outer.wait_for_item("status", "Claude: Needs You (3)");
    pause_like_a_person();
    outer.page.press(&format!("{CTRL_ALT}x"));
    assert_eq!(behaviour_of(hook), "deny");
    scratch.ok(&["hub", "stop"]);
    outer.wait_for_item("status", "hub is not running");
    outer.page.click("Beckon's hub is not running");
    inner.wait_for_item("status", "No agent is running.");
}
