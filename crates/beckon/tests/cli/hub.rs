use std::io::Write;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;

use beckon_rig::{signal, wait_until};

use super::*;

#[test]
fn a_waiting_decision_survives_a_crash_with_its_id() {
    let scratch = scratch();
    let mut events = scratch.watch();
    let claude = Claude::start(&scratch, "one");
    claude.set_status("waiting");
    let hook = claude.ask_to_run("make");
    let before = wait_for_choices(&scratch);
    scratch.kill_hub();
    events.wait_for("snapshot");
    assert_eq!(scratch.wait_for_decision()["id"], before["id"]);
    scratch.answer(&before, &["allow"]);
    assert_eq!(decision_of(hook)["behavior"], "allow");
}

#[test]
fn a_newer_binary_replaces_the_hub_and_keeps_the_decision() {
    let scratch = scratch();
    let copy = scratch.bin().join("beckon");
    let install =
        || Running::start(scratch.command("install").arg(scratch.binary()).arg(&copy)).finish().ok();
    let status = || Running::start(scratch.command(&copy).arg("status")).finish().ok();
    install();
    status();
    let claude = Claude::start(&scratch, "one");
    let hook = claude.ask_to_run("make");
    let (decision, old_hub) = (scratch.wait_for_decision(), scratch.hub_pid());
    install();
    status();
    assert_eq!(scratch.wait_for_decision()["id"], decision["id"]);
    assert_ne!(scratch.hub_pid(), old_hub);
    scratch.answer(&decision, &["allow"]);
    assert_eq!(decision_of(hook)["behavior"], "allow");
}

#[test]
fn after_a_stop_the_hook_leaves_silently_and_starts_no_hub() {
    let scratch = scratch();
    let claude = Claude::start(&scratch, "one");
    let mut hook = claude.ask_to_run("make");
    scratch.wait_for_decision();
    scratch.ok(&["hub", "stop"]);
    hook.wait().assert_silent();
    assert_eq!(scratch.ok(&["hub", "stop"]), "The hub is not running.\n");
}

#[test]
fn a_hung_hub_blocks_no_agent_and_can_be_stopped() {
    let scratch = scratch();
    scratch.status();
    signal(scratch.hub_pid().unwrap(), "STOP");
    Claude::start(&scratch, "one").ask_to_run("make").wait().assert_silent();
    assert!(scratch.ok(&["hub", "stop"]).contains("not responding"));
    scratch.status();
}

#[test]
fn fifty_hooks_at_once_start_one_hub() {
    let scratch = scratch();
    let claude = Claude::start(&scratch, "one");
    std::thread::scope(|threads| {
        for number in 0..50 {
            let (claude, mut payload) = (&claude, claude.payload("user_prompt_submit"));
            payload["session_id"] = number.to_string().into();
            threads.spawn(move || claude.hook(&payload).wait().assert_silent());
        }
    });
    scratch
        .wait_for_status("50 sessions", |status| (status["sessions"].as_array()?.len() == 50).then_some(()));
    assert_eq!(scratch.log().matches("hub: started").count(), 1);
}

#[test]
fn ending_the_hook_that_started_the_hub_does_not_end_it_or_leak_its_key() {
    let scratch = scratch();
    let claude = Claude::start(&scratch, "one");
    let mut hook =
        Running::start(claude.hook_command().env("ANTHROPIC_API_KEY", "sk-dummy").process_group(0));
    hook.write(claude.payload("permission_request_bash").to_string());
    wait_until("the request", || scratch.log().contains("asked"));
    let hub = scratch.hub_pid().unwrap();
    Running::start(scratch.command("kill").args(["-TERM", "--", &format!("-{}", hook.pid())])).finish().ok();
    hook.wait();
    scratch.wait_for_decisions(0);
    assert_eq!(scratch.hub_pid(), Some(hub));
    let environment =
        Running::start(scratch.command("ps").args(["eww", "-p", &hub.to_string()])).finish().ok();
    assert!(environment.contains("BECKON_HOME") && !environment.contains("sk-dummy"));
}

#[test]
fn a_client_that_stops_reading_slows_nobody() {
    let scratch = scratch();
    scratch.status();
    let mut stalled = UnixStream::connect(scratch.paths().socket()).unwrap();
    let calls = "{\"call\":{\"id\":1,\"call\":\"status\"}}\n".repeat(10_000);
    // The hub cuts it off part of the way through.
    let _ = stalled.write_all(format!("{{\"call\":{{\"call\":\"subscribe\"}}}}\n{calls}").as_bytes());
    let claude = Claude::start(&scratch, "one");
    let hook = claude.ask_to_run("make");
    scratch.answer(&scratch.wait_for_decision(), &["allow"]);
    assert_eq!(decision_of(hook)["behavior"], "allow");
}
