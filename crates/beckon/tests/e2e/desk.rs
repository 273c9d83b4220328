//! The floating card, under a real X server and window manager.

use beckon_rig::{Place, claude, signal};

use super::*;

fn on_desktop() -> (Scratch, Desktop) {
    let mut scratch = scratch();
    let desktop = Desktop::start(&mut scratch);
    (scratch, desktop)
}

/// The card, once it takes clicks.
#[track_caller]
fn settled_card(scratch: &Scratch) -> Place {
    wait_for("the card to settle", || {
        let card = scratch.card()?;
        pause_like_a_person();
        Some(card).filter(|card| scratch.card() == Some(*card) && scratch.is_card_solid(*card))
    })
}

#[test]
fn above_a_full_screen_window_it_leaves_typing_alone_and_allow_runs_the_command() {
    let (mut scratch, model) = with_claude();
    let _desktop = Desktop::start(&mut scratch);
    let _claude = claude::start(&scratch, &[&model.script([vec![Step::Pause, Step::bash("touch made")]])]);
    let _typing = scratch.xterm("typing", &["-fullscreen", "-bg", "#123456", "-e", "sh -c 'cat >typed'"]);
    scratch.tool(&["xdotool", "type", "before "]);
    model.resume();
    let card = settled_card(&scratch);
    scratch.tool(&["wmctrl", "-s", "1"]);
    assert_eq!(scratch.colour_at(card.margin()), "FFFFFF");
    scratch.tool(&["wmctrl", "-a", "typing"]);
    wait_until("the full-screen window", || {
        scratch.colour_at((card.x - 9, 500)) == "123456" && scratch.active_title() == "typing"
    });
    wait_until("the card above it", || scratch.colour_at(card.margin()) == "FFFFFF");
    scratch.tool(&["xdotool", "type", "during 1 "]);
    scratch.click(card.allow(), 1);
    wait_for_file(&scratch, "made");
    scratch.tool(&["xdotool", "type", "after\n"]);
    wait_until("all the typing", || {
        std::fs::read_to_string(scratch.project().join("typed")).unwrap() == "before during 1 after\n"
    });
}

#[test]
fn high_risk_takes_a_separate_click_that_no_run_of_clicks_gives() {
    let (scratch, _desktop) = on_desktop();
    let mut hook = ask_to_run(&scratch, "one", "git push");
    let card = settled_card(&scratch);
    scratch.click(card.allow(), 2);
    wait_until("the confirmation", || scratch.card() != Some(card));
    scratch.click(settled_card(&scratch).allow(), 1);
    wait_until("the way back", || scratch.card() == Some(card));
    assert!(hook.is_running());
    scratch.click(settled_card(&scratch).allow(), 1);
    wait_until("the confirmation", || scratch.card() != Some(card));
    scratch.click(settled_card(&scratch).left_button(), 1);
    assert_eq!(behaviour_of(hook), "allow");
    wait_until("the card to go", || scratch.card().is_none());
}

#[test]
fn a_card_that_moves_under_the_pointer_takes_no_click_meant_for_the_last() {
    let (scratch, _desktop) = on_desktop();
    let first = ask_to_run(&scratch, "one", "make");
    let deny = settled_card(&scratch).deny();
    let mut second = ask_to_run(&scratch, "two", "make");
    scratch.wait_for_decisions(2);
    settled_card(&scratch);
    scratch.click(deny, 2);
    assert_eq!(behaviour_of(first), "deny");
    assert_eq!(settled_card(&scratch).deny(), deny);
    assert!(second.is_running());
}

#[test]
fn a_click_raises_the_right_terminal_and_pane_and_looking_there_holds_alerts_back() {
    let (mut scratch, model) = with_claude();
    let _desktop = Desktop::start(&mut scratch);
    let prompt = model.script([vec![Step::Pause, Step::bash("touch one")], vec![Step::bash("touch two")]]);
    let terminal = claude::start(&scratch, &[&prompt]);
    terminal.tmux(&["split-window", "cat"]);
    let socket = terminal.tmux(&["display-message", "-p", "#{socket_path}"]);
    let _agents = scratch.xterm("agent", &["-e", "tmux", "-S", socket.trim(), "attach"]);
    wait_until("tmux to attach", || !terminal.tmux(&["list-clients"]).is_empty());
    let _other = scratch.xterm("other", &["-e", "cat"]);
    model.resume();
    scratch.click(settled_card(&scratch).margin(), 1);
    wait_until("the agent's window", || scratch.active_title() == "agent");
    assert_eq!(terminal.tmux(&["display-message", "-p", "#{pane_id}"]).trim(), "%0");
    wait_until("the card to go", || scratch.card().is_none());

    scratch.answer(&scratch.wait_for_decision(), &["allow"]);
    wait_for_log(&scratch, "no alert, since the user is looking at its window");
    terminal.tmux(&["select-pane", "-t", "%1"]);
    scratch.wait_for_card();
}

#[test]
fn with_no_process_a_click_goes_to_the_editor_window_of_the_closest_folder() {
    let (scratch, _desktop) = on_desktop();
    let titles = [
        "a.rs - shop - Visual Studio Code",
        "b.rs - tmp - Visual Studio Code",
        "shop.rs - blog - Visual Studio Code",
    ];
    let _editors = titles.map(|title| scratch.xterm(title, &["-class", "Code", "-e", "cat"]));
    let _hook = ask_to_run(&scratch, "one", "make");
    scratch.click(settled_card(&scratch).margin(), 1);
    wait_until("the project's window", || scratch.active_title() == titles[0]);
}

#[test]
fn next_takes_the_keyboard_and_gives_it_back() {
    let (scratch, _desktop) = on_desktop();
    let _editor = scratch.xterm("editor", &["-e", "cat"]);
    let mut hook = ask_to_run(&scratch, "one", "git push");
    scratch.wait_for_card();
    scratch.ok(&["next"]);
    wait_until("the card to have the keyboard", || scratch.active_title() == "Beckon");
    pause_like_a_person();
    scratch.tool(&["xdotool", "key", "3", "Return", "type", "Not now!"]);
    scratch.tool(&["xdotool", "key", "Return"]);
    assert_eq!(hook.wait().json()["hookSpecificOutput"]["decision"]["message"], "Not now!");
    wait_until("the keyboard to go back", || scratch.active_title() == "editor");
}

#[test]
fn a_crashed_desk_costs_no_decision_and_comes_back_at_the_screens_scale() {
    let (scratch, _desktop) = on_desktop();
    let hook = ask_to_run(&scratch, "one", "make");
    let width = scratch.wait_for_card().width;
    scratch.spawn(&["xrdb", "-nocpp", "-merge"]).write("Xft.dpi: 192\n").finish().ok();
    let is_desk = |pid: &u32| beckon_protocol::process::arguments(*pid).ends_with(&["desk".to_owned()]);
    signal(scratch.processes().into_iter().find(is_desk).unwrap(), "KILL");
    wait_until("a card of twice the size", || scratch.card().is_some_and(|card| card.width == 2 * width));
    scratch.answer(&scratch.wait_for_decision(), &["allow"]);
    assert_eq!(behaviour_of(hook), "allow");
}

#[test]
fn a_notification_stands_in_for_a_card_but_never_comes_with_one() {
    let (mut scratch, _desktop) = on_desktop();
    let dunst = scratch.start_dunst();
    scratch.ok(&["test", "failed"]);
    scratch.wait_for_card();
    scratch.ok(&["hub", "stop"]);
    scratch.set_variable("DISPLAY", "");
    let _hook = ask_to_run(&scratch, "one", "touch '<b>x'");
    dunst.wait_for_text("Permission needed. Medium risk.");
    dunst.wait_for_text("Creates &lt;b&gt;x.");
    assert!(!dunst.stdout().contains("failed"));
    scratch.answer(&scratch.wait_for_decision(), &["deny"]);
    wait_until("it to close", || scratch.tool(&["dunstctl", "count", "displayed"]).trim() == "0");
}

#[test]
fn with_no_desktop_the_agents_terminal_rings() {
    let (scratch, model) = with_claude();
    let terminal = claude::start(&scratch, &[&model.script([vec![Step::bash("touch made")]])]);
    wait_until("the bell", || terminal.tmux(&["display-message", "-p", "#{window_bell_flag}"]).trim() == "1");
}
