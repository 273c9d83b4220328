//! `beckon chat` with the real Claude Code.

use beckon_rig::{claude, signal};

use super::*;

fn open(scratch: &Scratch, arguments: &[&str]) -> Terminal {
    let chat = Terminal::start(scratch, scratch.beckon(&["chat", "--silent"]).args(arguments));
    wait_for_prompt(&chat);
    chat
}

#[track_caller]
fn wait_for_prompt(chat: &Terminal) {
    chat.wait_for_screen("an empty prompt", |screen| screen.ends_with("you>"));
}

#[track_caller]
fn send(chat: &Terminal, line: &str) {
    wait_for_prompt(chat);
    chat.type_text(line);
    chat.wait_for_text(&format!("you> {line}"));
    chat.press(&["Enter"]);
}

#[track_caller]
fn choose(chat: &Terminal, once_shown: &str, keys: &[&str]) {
    chat.wait_for_text(once_shown);
    pause_like_a_person();
    chat.press(keys);
}

fn agents(scratch: &Scratch) -> Vec<u32> {
    let is_agent = |pid: &u32| beckon_protocol::process::arguments(*pid).contains(&"stream-json".to_owned());
    scratch.processes().into_iter().filter(is_agent).collect()
}

#[test]
fn it_allows_denies_and_keeps_no_command_text() {
    let (scratch, model) = with_claude();
    let events = scratch.watch();
    let chat = open(&scratch, &[]);
    let reply = Step::say("Made **one**.\n```sh\nls\n```");
    send(
        &chat,
        &model.script([vec![Step::bash("touch allowed")], vec![Step::bash("touch denied")], vec![reply]]),
    );
    choose(
        &chat,
        "[SPEAK] Permission needed. Medium risk. Creates allowed. 1, Allow. 2, Deny.",
        &["1", "Enter"],
    );
    choose(&chat, "    touch denied", &["C-c"]);
    let screen = chat.wait_for_text("[SPEAK] Made one.\n[SPEAK] Code, 1 line, not read.");
    assert!(screen.contains("Tool: Bash, touch allowed") && screen.contains("Claude: Made **one**."));
    assert_eq!(["allowed", "denied"].map(|name| scratch.project().join(name).exists()), [true, false]);
    assert_eq!(events.count("asked"), 2, "the hooks must not ask again");
    send(&chat, "exit");
    assert_eq!((chat.wait_for_exit(), agents(&scratch)), (Some(0), vec![]));
    let history = scratch.ok(&["chat", "--history"]);
    assert!(
        history.starts_with("Today\n")
            && history.contains("Decision: Bash. Medium risk. Denied from the terminal."),
        "{history}"
    );
    assert_eq!(
        scratch
            .spawn(&["grep", "-r", "-D", "skip", "touch", &scratch.beckon_home().to_string_lossy()])
            .finish()
            .code,
        Some(1)
    );
}

#[test]
fn piped_numbers_answer_a_batch_and_a_plan() {
    let (scratch, model) = with_claude();
    let prompt = model.script([vec![Step::Pause, questions()], vec![Step::tool("ExitPlanMode", json!({}))]]);
    let mut chat = scratch.start(&["chat", "--silent", "--mode", "plan"]);
    chat.write(format!("\u{FEFF}{prompt}\r\n2\r\n1, 3\r\nMail\r\nd\r\n1\r\n")).close_stdin();
    claude::write_plan(&scratch, &model, "# Add a README\n\nStep one");
    model.resume();
    let output = chat.wait().ok();
    assert!(
        output.contains("Claude has a plan. Add a README.") && output.contains("    Step one"),
        "{output}"
    );
    assert!(model.wait_for_tool_result("Postgres").to_string().contains("Auth, Mail"));
    model.wait_for_tool_result("approved your plan");
}

#[test]
fn a_decision_takes_no_keys_from_a_draft_and_survives_the_hub() {
    let (scratch, model) = with_claude();
    let chat = open(&scratch, &[]);
    send(&chat, &model.script([vec![Step::Pause, Step::bash("touch made")]]));
    chat.type_text("then do ");
    chat.wait_for_text("you> then do");
    model.resume();
    choose(
        &chat,
        "Your draft still has the keys.",
        &["1", "Left", "Left", "BSpace", "BSpace", "t", "r", "y"],
    );
    chat.wait_for_screen("the draft below the decision", |screen| {
        screen.ends_with("Tab goes to the decision.\nyou> then try 1")
    });
    let before = scratch.wait_for_decision();
    scratch.kill_hub();
    assert_eq!(scratch.wait_for_decision()["id"], before["id"]);
    chat.press(&["Tab"]);
    pause_like_a_person();
    chat.press(&["1", "Enter"]);
    wait_for_file(&scratch, "made");
    chat.wait_for_screen("the draft again", |screen| {
        screen.contains("Claude: Done.") && screen.ends_with("you> then try 1")
    });
}

#[test]
fn control_c_interrupts_a_turn_and_then_exits() {
    let (scratch, model) = with_claude();
    let chat = open(&scratch, &[]);
    send(&chat, &model.script([vec![Step::say("Starting."), Step::Pause]]));
    chat.wait_for_text("Claude: Starting.");
    chat.press(&["C-c"]);
    chat.wait_for_text("Interrupted.");
    wait_for_prompt(&chat);
    chat.tmux(&["set-buffer", &format!("one\ntwo {}\n", model.script([])), ";", "paste-buffer", "-p"]);
    chat.wait_for_text("you> one↵two");
    chat.press(&["Enter"]);
    scratch.wait_for_state("finished");
    assert!(json!(model.requests()).to_string().contains(r"one\ntwo"));
    chat.press(&["C-c"]);
    assert_eq!(chat.wait_for_exit(), Some(0));
}

#[test]
fn one_prompt_waits_for_a_background_subagent_and_tells_success_from_failure() {
    let (scratch, model) = with_claude();
    let helper = model.script([vec![Step::Pause, Step::bash("touch helped")]]);
    let mut launch = Step::subagent(&helper);
    if let Step::Tool { input, .. } = &mut launch {
        input["run_in_background"] = true.into();
    }
    let mut chat =
        scratch.start(&["chat", "--silent", &model.script([vec![launch], vec![Step::say("Launched.")]])]);
    chat.wait_for_text("[SPEAK] Launched.");
    model.resume();
    scratch.answer(&scratch.wait_for_decision(), &["allow"]);
    assert!(chat.wait().ok().contains("A subagent of Claude in shop"));
    assert!(scratch.project().join("helped").exists());
    for (status, words) in [(429, "rate or usage limit"), (401, "Run `claude auth login`")] {
        assert!(
            scratch
                .run(&["chat", "--silent", &model.script([vec![Step::Fail(status)]])])
                .failed()
                .contains(words)
        );
    }
    std::fs::remove_file(scratch.bin().join("claude")).unwrap();
    assert!(scratch.run(&["chat", "hello"]).failed().contains("Claude is not installed"));
}

#[test]
fn chats_resume_with_their_own_context_or_say_that_it_is_lost() {
    let (scratch, model) = with_claude();
    let last_request = || model.requests().last().unwrap().to_string();
    scratch.ok(&["chat", "--silent", "remember the apple"]);
    scratch.ok(&["chat", "--silent", "--new", "remember the pear"]);
    let chat = open(&scratch, &[]);
    chat.wait_for_text("Chat 2 with Claude: remember the pear.");
    assert!(scratch.run(&["chat", "--resume", "2", "again"]).failed().contains("already open"));
    scratch.ok(&["chat", "--silent", "--resume", "1", "which fruit"]);
    assert!(last_request().contains("apple") && !last_request().contains("the pear"));
    for (line, shown) in [
        ("Switch 1", "Chat 1 with"),
        ("history", "You: which fruit"),
        ("delete 2", "Type yes"),
        ("yes", "Chat 2 is deleted."),
    ] {
        send(&chat, line);
        chat.wait_for_text(shown);
    }
    chat.press(&["C-d"]);
    chat.wait_for_exit();
    std::fs::remove_dir_all(scratch.home().join(".claude/projects")).unwrap();
    assert!(scratch.ok(&["chat", "--silent", "and now"]).contains("no longer has this chat's context"));
    assert!(
        last_request().contains("and now")
            && scratch.ok(&["chat", "--history"]).contains("You: remember the apple")
    );
}

#[test]
fn a_session_begun_outside_goes_on_as_a_chat() {
    let (scratch, model) = with_claude();
    scratch.tool(&["claude", "-p", "remember the plum"]);
    let list = scratch.ok(&["chat", "--list"]);
    scratch.ok(&["chat", "--silent", "--resume", list.trim().rsplit_once("ID ").unwrap().1, "which fruit"]);
    assert!(model.requests().last().unwrap().to_string().contains("remember the plum"));
    assert!(scratch.ok(&["chat", "--list"]).starts_with("1. remember the plum."));
}

#[test]
fn a_killed_agent_is_told_and_a_killed_chat_loses_nothing_and_leaves_no_agent() {
    let (scratch, model) = with_claude();
    let chat = open(&scratch, &[]);
    send(&chat, &model.script([vec![Step::say("First."), Step::Pause]]));
    chat.wait_for_text("Claude: First.");
    signal(agents(&scratch)[0], "KILL");
    chat.wait_for_text("Claude stopped unexpectedly");
    send(&chat, &model.script([vec![Step::say("Second."), Step::Pause]]));
    chat.wait_for_text("Claude: Second.");
    signal(chat.pid(), "KILL");
    wait_until("the agent to end", || agents(&scratch).is_empty());
    assert!(scratch.ok(&["chat", "--history"]).ends_with("Claude: Second.\n"));
}

#[test]
fn a_dictated_prompt_is_read_back_and_its_reply_is_spoken_once() {
    let (mut scratch, model) = with_claude();
    let _room = Room::start(&mut scratch);
    let hears = speech::note_speech(&scratch);
    voice::turn_voice_on(&scratch);
    let chat = Terminal::start(&scratch, &scratch.beckon(&["chat"]));
    wait_for_prompt(&chat);
    chat.press(&["C-t"]);
    scratch.say_into_microphone(&voice::phrase("run all of the tests again"));
    hears("all of the tests again");
    assert_eq!(model.requests(), [Value::Null; 0]);
    chat.press(&["Enter"]);
    hears("Done.");
    scratch.wait_for_state("finished");
    send(&chat, "help");
    assert_eq!(hears("The commands are").matches("Done.").count(), 1);
}
