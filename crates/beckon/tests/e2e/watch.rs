//! The keyboard surface in a real terminal.

use super::*;

/// The demo, at its last request: a force-push.
fn at_the_force_push(scratch: &Scratch) -> Terminal {
    let mut events = scratch.watch();
    let demo = Terminal::start(scratch, scratch.beckon(&["demo"]).env("NO_COLOR", "1"));
    for choice in ["allow", "1"] {
        scratch.answer(&events.wait_for("asked")["decision"], &[choice]);
    }
    demo.wait_for_text("Critical risk");
    pause_like_a_person();
    demo
}

#[test]
fn a_second_enter_confirms_but_a_doubled_one_does_not() {
    let scratch = scratch();
    let demo = at_the_force_push(&scratch);
    demo.press(&["d", "1", "Enter", "Enter"]);
    demo.wait_for_text("Details:\n    cd web && rm -rf dist && git push -f origin main");
    demo.wait_for_text("Press Enter again to confirm");
    pause_like_a_person();
    demo.press(&["Enter"; 10]);
    demo.wait_for_text("held or doubled");
    pause_like_a_person();
    scratch.wait_for_decision();
    demo.press(&["Enter"]);
    demo.wait_for_text("allowed the force-push");
    assert_eq!(demo.wait_for_exit(), Some(0));
    assert!(!demo.tmux(&["capture-pane", "-p", "-e", "-S", "-"]).contains('\x1b'), "NO_COLOR was set");
}

#[test]
fn a_paste_answers_nothing_and_control_c_quits_without_answering() {
    let scratch = scratch();
    let _demo = at_the_force_push(&scratch);
    let watch = Terminal::start(&scratch, &scratch.beckon(&["watch"]));
    watch.wait_for_text("Critical risk");
    pause_like_a_person();
    watch.tmux(&["set-buffer", "2\n", ";", "paste-buffer", "-p"]);
    watch.press(&["2"]);
    watch.wait_for_text("2 of 4, Deny");
    watch.press(&["C-c"]);
    assert_eq!(watch.wait_for_exit(), Some(0));
    scratch.wait_for_decision();
}

#[test]
fn an_interactive_setup_asks_and_ends_with_a_test_alert() {
    let scratch = scratch();
    let setup = Terminal::start(&scratch, &scratch.beckon(&["setup", "claude"]));
    setup.wait_for_text("Make this change? [y/N]");
    setup.press(&["y", "Enter"]);
    setup.wait_for_text("Sent a test alert.");
    wait_for_log(&scratch, "beckon:test): alerted");
}
