use super::*;

#[test]
fn an_answer_reaches_the_hook_and_every_surface() {
    let scratch = scratch();
    let mut events = scratch.watch();
    let claude = Claude::start(&scratch, "one");
    let hook = claude.ask_to_run("npm test");
    let decision = events.wait_for("asked")["decision"].take();
    assert_eq!(
        (&decision["kind"], &decision["tier"], &decision["session"]),
        (&json!("permission"), &json!("medium"), &json!("claude:one"))
    );
    let session = scratch.wait_for_state("needs_you");
    assert_eq!((&session["agent"], &session["project"]), (&json!("claude"), &json!("shop")));
    assert!(scratch.ok(&[]).contains(id_of(&decision)));

    assert_eq!(scratch.answer(&decision, &["Allow"]), "Allow sent.\n");
    assert_eq!(decision_of(hook), json!({"behavior": "allow"}));
    assert_eq!(events.wait_for("resolved")["id"], decision["id"]);
    assert!(scratch.run(&["answer", id_of(&decision), "deny"]).failed().contains("already ended"));
    assert!(scratch.ok(&["status", "--recent"]).contains("Allow sent from the command line."));
}

#[test]
fn two_waiting_requests_each_get_their_own_answer() {
    let scratch = scratch();
    let (one, two) = (Claude::start(&scratch, "one"), Claude::start(&scratch, "two"));
    let first = one.ask_to_run("make");
    scratch.wait_for_decision();
    let second = two.ask_to_run("make");
    let decisions = scratch.wait_for_decisions(2);
    scratch.wait_for_status("an alert for each", |status| {
        (status["alerts"].as_array()?.len() == 2).then_some(())
    });
    scratch.answer(&decisions[1], &["deny", "--message", "Use \"just\""]);
    assert_eq!(decision_of(second), json!({"behavior": "deny", "message": "Use \"just\""}));
    scratch.answer(&decisions[0], &["1"]);
    assert_eq!(decision_of(first), json!({"behavior": "allow"}));
}

#[test]
fn high_risk_needs_confirming_and_so_does_a_wide_grant() {
    let scratch = scratch();
    let claude = Claude::start(&scratch, "one");
    let mut payload = claude.payload("permission_request_bash_rule");
    payload["tool_input"]["command"] = "git push origin topic".into();
    let hook = claude.hook(&payload);
    let decision = scratch.wait_for_decision();
    assert_eq!((&decision["tier"], &decision["choices"][2]["tier"]), (&json!("high"), &json!("critical")));
    for choice in ["allow", "allow", "always"] {
        assert!(scratch.run(&["answer", id_of(&decision), choice]).failed().contains("--confirm"));
    }
    scratch.answer(&decision, &["always", "--confirm"]);
    assert_eq!(decision_of(hook)["updatedPermissions"], payload["permission_suggestions"]);
}

#[test]
fn a_whole_batch_of_questions_takes_several_picks_and_typed_text() {
    let scratch = scratch();
    let claude = Claude::start(&scratch, "one");
    let hook = claude.hook(&claude.payload("permission_request_question_many"));
    let decision = scratch.wait_for_decision();
    assert_eq!((&decision["kind"], &decision["tier"]), (&json!("question"), &Value::Null));
    assert!(scratch.ok(&["status"]).contains("Question 3: What name?"));
    assert!(scratch.run(&["answer", id_of(&decision), "1"]).failed().contains("3 choices"));
    scratch.answer(&decision, &["postgres", "1,3", "other", "--message", "gamma"]);
    let expected =
        json!({"Which database?": "Postgres", "Which features?": "Auth, Export", "What name?": "gamma"});
    assert_eq!(decision_of(hook)["updatedInput"]["answers"], expected);
}

#[test]
fn a_form_alerts_without_choices() {
    let scratch = scratch();
    let claude = Claude::start(&scratch, "one");
    claude.send("elicitation");
    let decision = scratch.wait_for_decision();
    assert_eq!(decision["choices"], json!([]));
    assert!(scratch.run(&["answer", id_of(&decision), "allow"]).failed().contains("Claude's own window"));
    claude.send("elicitation_result");
    scratch.wait_for_decisions(0);
}

#[test]
fn an_agent_and_its_children_cannot_answer_or_change_settings() {
    let scratch = scratch();
    let mut shell = Running::start(scratch.command("sh").env("BECKON", scratch.binary()));
    let claude = Claude::start(&scratch, "one");
    let mut hook = Running::start(claude.hook_command().env("CLAUDE_PID", shell.pid().to_string()));
    hook.write(claude.payload("permission_request_bash").to_string());
    let id = scratch.wait_for_decision()["id"].take();
    shell.write(format!(
        "for call in 'answer '{id}' allow' 'config set alerts.permission false' mute 'hub stop' \
         'phone revoke a' 'phone push http://127.0.0.1:1' 'link box -- false'; do\n"
    ));
    shell.write("sh -c '\"$BECKON\" $0' \"$call\" 2>&1 | grep -o 'from an agent'; done; echo done\n");
    shell.wait_for_text("done");
    assert_eq!(shell.stdout(), "from an agent\n".repeat(7) + "done\n");
    assert!(hook.is_running());
}

#[test]
fn a_command_stays_text_and_never_reaches_a_file() {
    let scratch = scratch();
    let claude = Claude::start(&scratch, "one");
    let hook = claude.ask_to_run("touch unmistakable\u{1b}[2J\u{202E}");
    let decision = scratch.wait_for_decision();
    assert!(scratch.ok(&["status"]).contains("touch unmistakable<U+001B>[2J<U+202E>"));
    scratch.answer(&decision, &["deny"]);
    decision_of(hook);
    let mut search = scratch.command("grep");
    let found =
        Running::start(search.args(["-r", "-D", "skip", "unmistakable"]).arg(scratch.root())).finish();
    assert_eq!((found.code, found.stdout.as_str()), (Some(1), ""));
    assert!(scratch.log().contains("Deny sent from the command line"));
}

#[test]
fn the_demo_runs_through_the_hub() {
    let scratch = scratch();
    let mut events = scratch.watch();
    let mut demo = scratch.start(&["demo"]);
    for choice in ["allow", "2", "deny"] {
        scratch.answer(&events.wait_for("asked")["decision"], &[choice]);
    }
    assert!(demo.wait().ok().contains("You allowed the tests, chose Postgres, and denied the force-push."));
}
