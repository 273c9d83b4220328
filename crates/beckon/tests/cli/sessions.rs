use beckon_rig::{signal, wait_until};

use super::*;

#[test]
fn each_sign_of_an_answer_in_the_terminal_clears_the_request() {
    let scratch = scratch();
    let claude = Claude::start(&scratch, "one");
    let ended = |fixture: &str, field: &str, id: Value| {
        let mut payload = claude.payload(fixture);
        payload[field] = id;
        claude.hook(&payload).wait().assert_silent();
    };
    let started = || {
        drop(scratch.write(
            scratch.root().join("transcript.jsonl"),
            "{\"type\":\"call-started\",\"toolUseId\":\"make a\"}\n",
        ))
    };
    let signs: [(&str, &dyn Fn()); 5] = [
        ("make a", &started),
        ("make b", &|| ended("post_tool_use_bash", "tool_use_id", json!("make b"))),
        ("make c", &|| ended("post_tool_batch", "tool_calls", json!([{"tool_use_id": "make c"}]))),
        ("make d", &|| claude.send("interrupt_escape")),
        ("make e", &|| claude.set_status("busy")),
    ];
    for (command, sign) in signs {
        claude.set_status("waiting");
        let mut hook = claude.ask_to_run(command);
        wait_for_choices(&scratch);
        sign();
        hook.wait().assert_silent();
        claude.set_status("busy");
        scratch.wait_for_decisions(0);
    }
}

#[test]
fn a_critical_call_that_starts_before_the_hub_hears_of_it_still_alerts() {
    let scratch = scratch();
    let (claude, mut events) = (Claude::start(&scratch, "one"), scratch.watch());
    let mut call = claude.payload("pre_tool_use_bash");
    (call["tool_use_id"], call["tool_input"]) =
        ("a".into(), json!({"command": "git push --force origin main"}));
    let hub = scratch.hub_pid().unwrap();
    signal(hub, "STOP");
    claude.hook(&call).wait().assert_silent();
    scratch
        .write(scratch.root().join("transcript.jsonl"), "{\"type\":\"call-started\",\"toolUseId\":\"a\"}\n");
    signal(hub, "CONT");
    assert_eq!(events.wait_for("unasked")["summary"], "Force-pushes to main, overwriting its history.");
}

#[test]
fn a_run_that_finishes_and_exits_while_the_hub_is_busy_has_not_failed() {
    let scratch = scratch();
    let (claude, mut events) = (Claude::start(&scratch, "one"), scratch.watch());
    claude.send("user_prompt_submit");
    scratch.wait_for_state("working");
    let hub = scratch.hub_pid().unwrap();
    signal(hub, "STOP");
    ["pre_tool_use_bash", "post_tool_use_bash", "stop"].into_iter().for_each(|event| claude.send(event));
    drop(claude);
    // Until the hub is due to look for dead agents.
    std::thread::sleep(std::time::Duration::from_millis(500));
    signal(hub, "CONT");
    events.wait_for("finished");
    assert_eq!(events.count("failed"), 0);
}

#[test]
fn of_two_parallel_requests_only_the_answered_one_clears() {
    let scratch = scratch();
    let claude = Claude::start(&scratch, "one");
    let (mut first, mut second) = (claude.ask_to_run("make a"), claude.ask_to_run("make b"));
    scratch.wait_for_decisions(2);
    let mut ended = claude.payload("post_tool_use_bash");
    ended["tool_use_id"] = "make b".into();
    claude.hook(&ended).wait();
    second.wait().assert_silent();
    assert_eq!(scratch.wait_for_decision()["preview"], "make a");
    assert!(first.is_running());
}

#[test]
fn a_hook_that_is_ended_leaves_an_alert_only_while_the_dialog_stays() {
    let scratch = scratch();
    let claude = Claude::start(&scratch, "one");
    claude.set_status("waiting");
    let hook = claude.ask_to_run("make");
    wait_for_choices(&scratch);
    signal(hook.pid(), "TERM");
    wait_until("the choices to go", || scratch.wait_for_decision()["choices"] == json!([]));
    claude.set_status("idle");
    scratch.wait_for_decisions(0);
}

#[test]
fn a_run_with_nobody_to_ask_is_let_go_without_an_alert() {
    let scratch = scratch();
    let events = scratch.watch();
    let claude = Claude { is_attended: false, ..Claude::start(&scratch, "one") };
    claude.ask_to_run("make").wait().assert_silent();
    claude.set_status("busy");
    claude.ask_to_run("make").wait().assert_silent();
    assert_eq!(events.count("asked"), 0);
    assert!(scratch.log().contains("nobody to ask") && scratch.log().contains("shows no dialog"));
}

#[test]
fn a_host_that_shows_its_own_prompt_is_raced() {
    let scratch = scratch();
    let claude = Claude { is_attended: false, ..Claude::start(&scratch, "one") };
    claude.set_status("waiting");
    let hook = claude.ask_to_run("make");
    scratch.answer(&wait_for_choices(&scratch), &["allow"]);
    assert_eq!(decision_of(hook)["behavior"], "allow");
}

#[test]
fn a_request_that_hides_the_prompt_is_let_go_and_its_alert_stays() {
    let scratch = scratch();
    scratch.ok(&["config", "set", "alerts.hold_seconds", "1"]);
    let claude = Claude::start(&scratch, "one");
    claude.set_status("busy");
    claude.send("pre_tool_use_subagent");
    claude.send("permission_request_subagent");
    assert_eq!(scratch.wait_for_decision()["choices"], json!([]));
    claude.send("subagent_stop");
    scratch.wait_for_decisions(0);
}

#[test]
fn finished_comes_once_and_only_when_all_the_work_is_done() {
    let scratch = scratch();
    let mut events = scratch.watch();
    let claude = Claude::start(&scratch, "one");
    for fixture in ["session_start_named", "user_prompt_submit", "stop_background_tasks", "subagent_stop"] {
        claude.send(fixture);
    }
    let mut compacted = claude.payload("session_start_startup");
    compacted["source"] = "compact".into();
    claude.hook(&compacted).wait();
    claude.send("notification_permission_prompt");
    assert_eq!(scratch.wait_for_state("working")["title"], "Fix login");
    let mut stop = claude.payload("stop");
    stop["last_assistant_message"] = "## Added **two** tests\n\nMore".into();
    stop["background_tasks"] = json!([{"type": "shell"}]);
    claude.hook(&stop).wait();
    assert_eq!(events.wait_for("finished")["summary"], "Added two tests.");
    assert_eq!((events.count("finished"), events.count("asked")), (1, 0));
    claude.send("session_end_exit");
    scratch.wait_for_status("no session", |status| (status["sessions"] == json!([])).then_some(()));
}

#[test]
fn a_rate_limit_or_a_lost_login_is_a_failure_with_its_cause() {
    let scratch = scratch();
    let mut events = scratch.watch();
    let claude = Claude::start(&scratch, "one");
    for (fixture, cause) in
        [("stop_failure_429", "It reached a rate limit."), ("stop_failure_401", "Its login failed.")]
    {
        claude.send(fixture);
        assert!(events.wait_for("failed")["summary"].as_str().unwrap().starts_with(cause));
    }
    scratch.wait_for_state("failed");
}

#[test]
fn a_turn_that_ends_with_no_event_does_not_work_for_ever() {
    let scratch = scratch();
    let claude = Claude::start(&scratch, "one");
    claude.set_status("busy");
    claude.send("user_prompt_submit");
    scratch.wait_for_state("working");
    claude.set_status("idle");
    scratch.wait_for_state("idle");
}

#[test]
fn a_killed_agent_fails_and_its_orphaned_hook_leaves() {
    let scratch = scratch();
    let mut events = scratch.watch();
    let mut claude = Claude::start(&scratch, "one");
    let mut hook = claude.ask_to_run("make");
    events.wait_for("asked");
    claude.process.kill();
    hook.wait().assert_silent();
    events.wait_for("resolved");
    events.wait_for("failed");
    assert_eq!(scratch.status()["sessions"], json!([]));
}
