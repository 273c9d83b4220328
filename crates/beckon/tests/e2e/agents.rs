//! The same scenarios for every real agent, watched in its own terminal and driven by a chat.

use beckon_rig::{claude, codex, gemini, signal};

use super::*;

#[derive(Clone, Copy, PartialEq)]
enum Agent {
    Claude,
    Codex,
    /// Outside its daemon.
    CodexAlone,
    Gemini,
}

/// One test for each agent that claims the ability.
macro_rules! for_each {
    ($scenario:ident: $($name:ident $agent:ident),*) => {
        mod $scenario {
            $(#[test]
            fn $name() {
                super::$scenario(super::Agent::$agent)
            })*
        }
    };
}

for_each!(alerts_and_clears: claude Claude, codex Codex, codex_alone CodexAlone, gemini Gemini);
for_each!(takes_answers: claude Claude, codex Codex, codex_alone CodexAlone);
for_each!(holds_a_chat: claude Claude, codex Codex, gemini Gemini);
for_each!(tells_of_an_unasked_call_while_it_runs: claude Claude, gemini Gemini);

impl Agent {
    fn id(self) -> &'static str {
        match self {
            Agent::Claude => "claude",
            Agent::Codex | Agent::CodexAlone => "codex",
            Agent::Gemini => "gemini",
        }
    }

    fn set_up(self) -> (Scratch, Model) {
        let (mut scratch, model) = (scratch(), Model::start());
        match self {
            Agent::Claude => claude::install(&mut scratch, &model),
            Agent::Codex | Agent::CodexAlone => codex::install(&mut scratch, &model, ""),
            Agent::Gemini => gemini::install(&mut scratch, &model),
        }
        assert!(scratch.ok(&["setup", "--yes"]).contains("is set up."));
        scratch.write(scratch.paths().settings_file(), "[phone]\noffer = false\n");
        (scratch, model)
    }

    fn start(self, scratch: &Scratch) -> Terminal {
        match self {
            Agent::Claude => {
                let terminal = claude::start(scratch, &[]);
                terminal.wait_for_text("❯");
                terminal
            }
            Agent::Codex => codex::start(scratch, &[]),
            Agent::CodexAlone => codex::start(scratch, &["--no-daemon"]),
            Agent::Gemini => gemini::start(scratch),
        }
    }

    fn press_in_prompt(self, terminal: &Terminal, key: &str) {
        let prompt = match self {
            Agent::Claude => "Do you want to",
            Agent::Codex | Agent::CodexAlone => "Would you like to",
            Agent::Gemini => "Allow once",
        };
        terminal.wait_for_text(prompt);
        pause_like_a_person();
        terminal.press(&[key]);
    }
}

fn write(scratch: &Scratch, name: &str) -> Step {
    Step::tool("Write", json!({"file_path": scratch.project().join(name), "content": "hello\n"}))
}

fn alerts_and_clears(agent: Agent) {
    let (scratch, model) = agent.set_up();
    scratch.ok(&["config", "set", "alerts.hold_seconds", "1"]);
    let (mut events, terminal) = (scratch.watch(), agent.start(&scratch));
    let waits = "touch made; until test -e go; do sleep 0.2; done";
    claude::send_prompt(
        &terminal,
        &model.script([vec![Step::bash(waits)], vec![Step::say("All **made**.")]]),
    );
    let asked = events.wait_for("asked")["decision"].take();
    assert_eq!((&asked["tier"], asked["choices"] == json!([])), (&json!("medium"), agent == Agent::Gemini));
    agent.press_in_prompt(&terminal, "Enter");
    // While the command still runs.
    scratch.wait_for_decisions(0);
    scratch.write("go", "");
    let finished = events.wait_for("finished");
    assert_eq!(
        (&finished["summary"], &finished["session"]["summary"]),
        (&json!("All made."), &json!("Ran 1 command."))
    );

    claude::send_prompt(&terminal, &model.script([vec![Step::bash("git push --force origin main")]]));
    assert_eq!(
        events.wait_for("asked")["decision"]["summary"],
        "Force-pushes to main, overwriting its history."
    );
    agent.press_in_prompt(&terminal, "Escape");
    scratch.wait_for_state("idle");

    let look = vec![Step::say("Let me look."), Step::tool("NoSuchTool", json!({}))];
    claude::send_prompt(&terminal, &model.script([look, vec![Step::Fail(400)]]));
    assert!(events.wait_for("failed")["summary"].to_string().contains("scripted failure"));
    claude::send_prompt(&terminal, &model.script([vec![questions()]]));
    assert_eq!(events.wait_for("asked")["decision"]["summary"], "Which database? Then 1 more question.");
    assert_eq!(scratch.status()["sessions"].as_array().unwrap().len(), 1);
    assert_eq!(["asked", "finished", "unasked"].map(|kind| events.count(kind)), [3, 1, 0]);
    assert!(scratch.ok(&["chat", "--list"]).contains("RUN:0"));
    drop(terminal);
    scratch.wait_for_status("its end", |status| (status["sessions"] == json!([])).then_some(()));
}

fn takes_answers(agent: Agent) {
    let (scratch, model) = agent.set_up();
    scratch.ok(&["config", "set", "alerts.hold_seconds", "600"]);
    let (mut events, terminal) = (scratch.watch(), agent.start(&scratch));
    let try_to_answer = format!("{} mute 2>refused", scratch.binary().display());
    let script = [
        vec![write(&scratch, "note.txt")],
        vec![Step::bash(&try_to_answer)],
        vec![Step::bash("touch denied")],
    ];
    claude::send_prompt(&terminal, &model.script(script));
    let edit = events.wait_for("asked")["decision"].take();
    assert_eq!(edit["summary"], "Creates note.txt, with 1 line.");
    scratch.answer(&edit, &["allow"]);
    wait_for_file(&scratch, "note.txt");
    scratch.answer(&events.wait_for("asked")["decision"], &["allow", "--confirm"]);
    let last = events.wait_for("asked")["decision"].take();
    assert!(std::fs::read_to_string(scratch.project().join("refused")).unwrap().contains("from an agent"));

    scratch.kill_hub();
    let again = scratch.wait_for_decision();
    assert_eq!(again["summary"], last["summary"]);
    scratch.answer(&again, &["deny", "--message", "Use the makefile"]);
    model.wait_to_hear("Use the makefile");
    scratch.wait_for_state("finished");
    assert!(!scratch.project().join("denied").exists());
}

fn holds_a_chat(agent: Agent) {
    let (scratch, model) = agent.set_up();
    let mut chat = scratch.start(&["chat", "--silent", "--agent", agent.id()]);
    let script =
        [vec![Step::bash("touch made")], vec![write(&scratch, "note.txt")], vec![Step::say("Both there.")]];
    chat.write(format!("remember quince {}\n", model.script(script)));
    for (file, choice) in [("made", "allow"), ("note.txt", "3")] {
        scratch.answer(&scratch.wait_for_decision(), &[choice, "--confirm"]);
        wait_for_file(&scratch, file);
    }
    chat.wait_for_text("Both there.\nEdited 1 file and ran 1 command.\n[SPEAK] Edited 1 file");
    assert_eq!(scratch.wait_for_state("finished")["summary"], "Edited 1 file and ran 1 command.");
    chat.write(format!("{}\n", model.script([vec![Step::bash("make denied")]])));
    scratch.answer(&scratch.wait_for_decision(), &["deny", "--message", "Use the makefile"]);
    model.wait_to_hear("Use the makefile");
    chat.finish().ok();

    // The chat remembers its agent, and the agent its context.
    let phone = phone::paired(&scratch, &[]);
    let chat = scratch.start(&["chat", "--profile", "phone"]);
    phone::tap(&phone, "Idle", "remember quince");
    phone.type_into("#draft", &model.script([vec![Step::say("Looking."), Step::Pause]]));
    phone.type_into(
        "#files",
        scratch.write("shot.png", include_bytes!("../../../../docs/cards.png")).to_str().unwrap(),
    );
    phone::tap(&phone, "is attached.", "Send");
    phone.wait_for_text("Looking.");
    let last = model
        .requests()
        .iter()
        .map(Value::to_string)
        .rfind(|request| request.contains("Attached: "))
        .unwrap();
    assert!(
        last.contains("quince") && last.contains("image/") && !chat.stdout().contains("afresh"),
        "{}",
        chat.stdout()
    );
    phone.click("Stop the turn");
    phone.wait_for_text("Interrupted.");
    assert_eq!(scratch.status()["sessions"].as_array().unwrap().len(), 1);
    drop(chat);
    let failing = model.script([vec![Step::Fail(400)]]);
    assert!(
        scratch
            .run(&["chat", "--silent", "--new", "--agent", agent.id(), &failing])
            .failed()
            .contains("scripted failure")
    );
}

fn tells_of_an_unasked_call_while_it_runs(agent: Agent) {
    let (scratch, model) = agent.set_up();
    // A git of our own, so that the force-push touches nothing, and never ends.
    scratch.add_script("git", r#"test "$1" = push || exit 1; exec sleep 600"#);
    let mode = if agent == Agent::Claude {
        scratch.write(claude::settings_file(&scratch), r#"{"permissions": {"allow": ["Bash(git push:*)"]}}"#);
        "default"
    } else {
        "yolo"
    };
    let mut events = scratch.watch();
    let prompt = model.script([vec![Step::bash("git push --force origin main")]]);
    let _chat = scratch.start(&["chat", "--silent", "--agent", agent.id(), "--mode", mode, &prompt]);
    assert_eq!(events.wait_for("unasked")["summary"], "Force-pushes to main, overwriting its history.");
}

#[test]
fn codex_takes_answers_and_prompts_from_the_phone_and_is_rejoined_until_removed() {
    let (scratch, model) = Agent::Codex.set_up();
    let terminal = Agent::Codex.start(&scratch);
    claude::send_prompt(&terminal, &model.script([vec![questions()]]));
    scratch.answer(&scratch.wait_for_decision(), &["Postgres", "other", "--message", "Mail"]);
    model.wait_to_hear("Mail");
    let phone = phone::paired(&scratch, &[]);
    phone::tap(&phone, "Finished", "Scripted title");
    phone.type_into("#draft", &model.script([vec![Step::say("From afar.")]]));
    phone.click("Send");
    terminal.wait_for_text("From afar.");
    phone.wait_for_text("From afar.");

    drop(terminal);
    scratch.tool(&["codex", "app-server", "daemon", "restart"]);
    let terminal = Agent::Codex.start(&scratch);
    claude::send_prompt(&terminal, &model.script([vec![Step::bash("touch later")]]));
    scratch.answer(&scratch.wait_for_decision(), &["allow"]);
    wait_for_file(&scratch, "later");

    drop(terminal);
    scratch.ok(&["remove", "codex", "--yes"]);
    let terminal = Agent::Codex.start(&scratch);
    claude::send_prompt(&terminal, &model.script([vec![Step::bash("touch unwatched")]]));
    terminal.wait_for_text("Would you like to");
    pause_like_a_person();
    assert_eq!(scratch.status()["decisions"], json!([]));
}

#[test]
fn codex_keeps_its_trust_through_another_setup_and_doctor_knows() {
    let (scratch, _model) = Agent::Codex.set_up();
    assert!(scratch.run(&["doctor"]).stdout.contains("Fault: Codex does not trust Beckon's hooks yet."));
    drop(Agent::CodexAlone.start(&scratch));
    assert!(scratch.ok(&["setup", "codex", "--yes"]).contains("already set up"));
    let findings = scratch.run(&["doctor"]).stdout;
    assert!(
        findings.contains("A trial event went through") && !findings.contains("does not trust"),
        "{findings}"
    );
}

#[test]
fn what_codexs_own_reviewer_decides_alerts_nobody() {
    for arguments in [&[][..], &["--no-daemon"]] {
        let (mut scratch, model) = (scratch(), Model::start());
        codex::install(&mut scratch, &model, r#"approvals_reviewer = "auto_review""#);
        scratch.ok(&["setup", "codex", "--yes"]);
        let (mut events, terminal) = (scratch.watch(), codex::start(&scratch, arguments));
        claude::send_prompt(&terminal, &model.script([vec![Step::bash("touch made")]]));
        events.wait_for("finished");
        assert_eq!((events.count("asked"), scratch.project().join("made").exists()), (0, true));
    }
}

#[test]
fn a_codex_turn_that_fails_before_its_daemon_is_joined_still_alerts() {
    let (scratch, model) = Agent::Codex.set_up();
    let (mut events, terminal) = (scratch.watch(), Agent::Codex.start(&scratch));
    let hub = scratch.hub_pid().unwrap();
    signal(hub, "STOP");
    claude::send_prompt(&terminal, &model.script([vec![Step::Fail(400)]]));
    terminal.wait_for_text("scripted failure");
    signal(hub, "CONT");
    assert_eq!(events.wait_for("failed")["session"]["agent"], "codex");
}

#[test]
fn any_acp_agent_is_one_entry_in_the_settings() {
    let (scratch, model) = Agent::Gemini.set_up();
    scratch.ok(&["config", "set", "chat.agents", r#"[{name = "Other", command = ["gemini", "--acp"]}]"#]);
    let printed =
        scratch.ok(&["chat", "--silent", "--agent", "other", &model.script([vec![Step::say("Hello.")]])]);
    assert!(printed.contains("Other: Hello."), "{printed}");
}
