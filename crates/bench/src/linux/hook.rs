//! What a hook costs its agent, and how soon a decision travels each way.

use std::os::unix::net::UnixListener;

use super::*;

pub fn run(bench: &Bench) {
    let stage = Stage::new();
    let socket = stage.scratch.root().join("bare.sock");
    let listener = UnixListener::bind(&socket).unwrap();
    std::thread::spawn(move || {
        listener
            .incoming()
            .flatten()
            .for_each(|mut stream| drop(std::io::copy(&mut stream, &mut std::io::sink())))
    });
    let payload = stage.payload(0, "PreToolUse").to_string();
    let mut bare = stage.scratch.command(beside_this_program("bare-hook"));
    bare.arg(socket);
    // In turns, so that both meet the same noise.
    let pair = |_| {
        let ours = time(|| drop(stage.hook(payload.as_bytes()).wait()));
        (ours, time(|| drop(feed(&mut bare, payload.as_bytes()).wait())))
    };
    let (ours, bares): (Vec<_>, Vec<_>) = (0..500).map(pair).unzip();
    let (ours, bare) = (middle(ours), middle(bares));
    bench.row_in_n("Hook, start to exit", ours, "0.1 N");
    row(
        "The same, against the bare Rust program",
        format!("{bare:.2?} bare"),
        format!("{:.2} times", ours.div_duration_f64(bare)),
        "2 times",
    );

    let mut large = stage.payload(0, "PostToolUse");
    large["tool_response"] = "a line of output\n".repeat(600_000).into();
    let large = large.to_string();
    bench.row_in_n(
        "Hook, with a 10 MB result",
        median(15, || time(|| drop(stage.hook(large.as_bytes()).wait()))),
        "none",
    );

    let request = stage.payload(0, "PermissionRequest").to_string();
    let (delivery, answer) = stage.round_trips(200, || stage.hook(request.as_bytes()));
    bench.row_in_n("Hook start to a surface having the decision", delivery, "0.25 N");
    bench.row_in_n("A surface's answer to the hook's exit", answer, "0.25 N");
}

/// The hub's own processor time, since starting a hook would drown it.
pub fn sessions(_: &Bench) {
    const EVENTS: usize = 3000;
    let per_event = |sessions: usize| {
        let stage = Stage::new();
        let send =
            |session, event| drop(stage.hook(stage.payload(session, event).to_string().as_bytes()).wait());
        (0..sessions).for_each(|session| send(session, "UserPromptSubmit"));
        let schedule = format!("/proc/{}/schedstat", stage.scratch.hub_pid().unwrap());
        let spent = || {
            Duration::from_nanos(
                std::fs::read_to_string(&schedule).unwrap().split(' ').next().unwrap().parse().unwrap(),
            )
        };
        let before = spent();
        (0..EVENTS).for_each(|event| send(event / 2 % sessions, ["PreToolUse", "PostToolUse"][event % 2]));
        (spent() - before) / EVENTS as u32
    };
    let (few, many) = (per_event(100), per_event(1000));
    let ratio = format!("{:.2} times", many.div_duration_f64(few));
    row(
        "Hub time for each event, 1,000 sessions against 100",
        format!("{many:.0?} against {few:.0?}"),
        ratio,
        "1.5 times",
    );
}
