use super::*;

#[test]
fn the_hook_is_silent_whatever_its_arguments_or_input() {
    let scratch = scratch();
    let request = Claude::start(&scratch, "one").payload("permission_request_bash").to_string();
    let deep = "[".repeat(100_000);
    for input in [
        b"" as &[u8],
        b"garbage}",
        b"\xff\xfe{\0",
        b"null",
        b"{}",
        deep.as_bytes(),
        &request.as_bytes()[..200],
    ] {
        scratch.start(&["hook", "claude"]).write(input).finish().assert_silent();
    }
    for arguments in [&["hook"][..], &["hook", "--help"], &["hook", "nobody", "--what"]] {
        scratch.start(arguments).write(&request).finish().assert_silent();
    }
    assert_eq!(scratch.status()["sessions"], json!([]));
    assert!(scratch.log().contains("could not be read") && !scratch.log().contains("garbage"));
}

#[test]
fn another_programs_payload_raises_nothing() {
    let scratch = scratch();
    let claude = Claude::start(&scratch, "one");
    for (field, value) in [("cursor_version", json!("2.4")), ("timestamp", json!(1))] {
        let mut payload = claude.payload("stop");
        payload[field] = value;
        claude.hook(&payload).wait().assert_silent();
    }
    assert_eq!(scratch.status()["sessions"], json!([]));
}

#[test]
fn stdin_that_never_closes_holds_nothing_up() {
    let scratch = scratch();
    let stop = Claude::start(&scratch, "one").payload("stop");
    scratch.start(&["hook", "claude"]).write(format!("\u{FEFF}{stop:#}\r\n")).wait().assert_silent();
    scratch.wait_for_state("finished");
    scratch.start(&["hook", "claude"]).write("{\"session_id\":").wait().assert_silent();
}

#[test]
fn a_large_request_is_answered_and_one_past_the_limit_is_logged() {
    let scratch = scratch();
    let claude = Claude::start(&scratch, "one");
    let mut payload = claude.payload("permission_request_write");
    payload["tool_input"]["content"] = "line }\n".repeat(300_000).into();
    let hook = claude.hook(&payload);
    scratch.answer(&scratch.wait_for_decision(), &["allow"]);
    assert_eq!(decision_of(hook), json!({"behavior": "allow"}));
    scratch.start(&["hook", "claude"]).write(vec![b' '; 65 << 20]).finish().assert_silent();
    assert!(scratch.log().contains("over the limit of 64 MB"));
}

#[test]
fn a_broken_settings_file_stops_no_alert() {
    let scratch = scratch();
    scratch.write(scratch.paths().settings_file(), "[alerts]\npermission = maybe\n");
    let claude = Claude::start(&scratch, "one");
    let hook = claude.ask_to_run("make");
    scratch.answer(&scratch.wait_for_decision(), &["allow"]);
    assert_eq!(decision_of(hook)["behavior"], "allow");
    assert!(scratch.run(&["doctor"]).stdout.contains("config.toml, line 2"));
}

#[test]
fn a_typo_in_the_settings_keeps_the_last_good_ones_even_across_a_restart() {
    let scratch = scratch();
    let rule = "[risk]\ncommands = [{ match = \"make\", tier = \"critical\" }]\n";
    scratch.write(scratch.paths().settings_file(), rule);
    scratch.status();
    scratch.write(scratch.paths().settings_file(), format!("{rule}oops\n"));
    scratch.ok(&["hub", "stop"]);
    let claude = Claude::start(&scratch, "one");
    let _hook = claude.ask_to_run("make");
    assert_eq!(scratch.wait_for_decision()["tier"], "critical");
}

#[test]
fn a_home_that_cannot_be_used_never_shows_in_the_agent() {
    let scratch = scratch();
    scratch.write(scratch.beckon_home(), "a file, not a folder");
    Claude::start(&scratch, "one").ask_to_run("make").wait().assert_silent();
    assert!(scratch.run(&["status"]).failed().contains("Could not reach the hub"));
}
