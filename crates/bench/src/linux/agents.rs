//! The hook and delivery goals for Codex and Gemini CLI.

use beckon_core::answer::Step as GateStep;
use beckon_rig::{Model, Step, claude, codex};

use super::*;

pub fn run(bench: &Bench) {
    let stage = Stage::new();
    let hook = |agent: &str, payload: &Value| {
        feed(&mut stage.scratch.beckon(&["hook", agent]), payload.to_string().as_bytes())
    };
    let mut before_tool = stage.payload(0, "BeforeTool");
    before_tool["tool_name"] = "run_shell_command".into();
    for (agent, name, payload) in
        [("codex", "Codex", stage.payload(0, "PreToolUse")), ("gemini", "Gemini", before_tool)]
    {
        bench.row_in_n(
            &format!("{name}'s hook, start to exit"),
            median(300, || time(|| drop(hook(agent, &payload).wait()))),
            "0.1 N",
        );
    }
    let (delivery, answer) = stage.round_trips(200, || hook("codex", &stage.payload(0, "PermissionRequest")));
    bench.row_in_n("Codex's hook to a surface having the decision", delivery, "0.25 N");
    bench.row_in_n("The answer to its exit", answer, "0.25 N");
    let mut notification = stage.payload(0, "Notification");
    (notification["notification_type"], notification["details"]) =
        ("ToolPermission".into(), json!({"type": "exec", "command": "make"}));
    let alert = || {
        let (start, _) = (Instant::now(), hook("gemini", &notification).wait());
        let (arrived, ()) = stage.next(|event| matches!(event, Event::Asked { .. }).then_some(()));
        hook("gemini", &stage.payload(0, "AfterTool")).wait().unwrap();
        arrived - start
    };
    bench.row_in_n("Gemini's hook to a surface having the decision", median(200, alert), "0.25 N");
    daemon(bench);
}

/// With the real Codex, from the model's reply, so Codex's own time is in it.
fn daemon(bench: &Bench) {
    const ROUNDS: usize = 15;
    let (mut scratch, model) = (Scratch::new(beside_this_program("beckon")), Model::start());
    codex::install(&mut scratch, &model, "");
    scratch.ok(&["setup", "codex", "--yes"]);
    let terminal = codex::start(&scratch, &[]);
    let stage = Stage::on(scratch);
    claude::send_prompt(&terminal, &model.script(vec![vec![Step::Pause, Step::bash("make")]; ROUNDS]));
    let round = || {
        std::thread::sleep(Duration::from_millis(700));
        let start = Instant::now();
        model.resume();
        let (arrived, id) = stage.next_decision();
        stage.hub.answer(Answer::choosing(id, "deny", GateStep::First, Via::Terminal)).unwrap();
        arrived - start
    };
    bench.row_in_n(
        "The model's reply, through Codex and its daemon, to a surface",
        median(ROUNDS, round),
        "none",
    );
}
