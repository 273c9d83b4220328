//! What the real Claude Code did without asking, and when it is stuck.

use beckon_rig::claude;

use super::*;

#[test]
fn what_runs_without_asking_is_counted_and_a_critical_action_alerts_as_it_starts() {
    let (scratch, model) = with_claude();
    // A git of our own, so that the force-push touches nothing.
    scratch.add_script("git", r#"test "$1" = push || exit 1; until test -e go; do sleep 0.1; done"#);
    let write = Step::tool("Write", json!({"file_path": scratch.project().join("a.txt"), "content": "a"}));
    let commands =
        ["false", "mystery-program || true", "git push --force origin main", "touch asked"].map(Step::bash);
    let script = model.script([write].into_iter().chain(commands).map(|step| vec![step]));
    let mut events = scratch.watch();
    let allowed = "Write,Bash(false),Bash(true),Bash(mystery-program),Bash(git push:*)";
    let terminal = claude::start(&scratch, &[&script, "--allowedTools", allowed]);
    assert_eq!(events.wait_for("unasked")["summary"], "Force-pushes to main, overwriting its history.");
    scratch.write("go", "");
    scratch.answer(&events.wait_for("asked")["decision"], &["allow"]);
    let deeds =
        "Edited 1 file and ran 4 commands; 1 failed. One high-risk action ran without asking: a force-push.";
    assert_eq!(events.wait_for("finished")["words"]["sentence"], format!("{deeds} Done."));
    let summary = scratch.ok(&["summary"]);
    assert!(
        summary.contains(deeds) && summary.contains("You allowed: Creates") && summary.contains("for you"),
        "{summary}"
    );

    drop(terminal);
    scratch.ok(&["hub", "stop"]);
    let stored = scratch.ok(&["summary"]);
    assert!(
        stored.contains("Claude in shop. Closed.")
            && stored.contains(deeds)
            && !stored.contains("You allowed"),
        "{stored}"
    );
    let data = scratch.beckon_home().display().to_string();
    assert_eq!(
        scratch.spawn(&["grep", "-riE", "-D", "skip", "origin|overwriting|a\\.txt", &data]).finish().stdout,
        ""
    );
}

#[test]
fn what_auto_mode_refuses_is_reported_with_its_reason() {
    // The scripted service cannot run auto mode's check, which fails a chat's turn as well.
    for (command, ending) in [
        (&["claude", "-p", "--permission-mode", "auto"][..], "finished"),
        (&["beckon", "chat", "--silent", "--mode", "auto"], "failed"),
    ] {
        let (scratch, model) = with_claude();
        scratch.add_script("beckon", &format!(r#"exec '{}' "$@""#, scratch.binary().display()));
        let mut events = scratch.watch();
        scratch
            .spawn(
                &[command, &[&model.script([vec![Step::bash("curl -X POST https://shop.test/orders")]])]]
                    .concat(),
            )
            .finish();
        let said = events.wait_for(ending)["session"]["summary"].to_string();
        assert!(
            said.contains("Auto mode refused 1 action: Sends") && said.contains("Its reason: Classifier"),
            "{said}"
        );
    }
}

#[test]
fn a_silent_agent_is_stuck_until_it_goes_on() {
    let (scratch, model) = with_claude();
    scratch.ok(&["config", "set", "stuck.silent_seconds", "2"]);
    let mut events = scratch.watch();
    let _terminal = claude::start(&scratch, &[&model.script([vec![Step::Pause, Step::bash("touch made")]])]);
    assert_eq!(events.wait_for("stuck")["summary"], "It has given no sign of life for 2 seconds.");
    assert!(scratch.ok(&["status"]).contains("Stuck for "));
    model.resume();
    let waiting = scratch.wait_for_decision();
    scratch.wait_for_status("one alert", |status| (status["alerts"][0]["id"] == waiting["id"]).then_some(()));
}
