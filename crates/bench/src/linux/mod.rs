//! The parts, and what they share.

mod agents;
mod alert;
mod chat;
mod commands;
mod fuzz;
mod hook;
mod idle;
mod limits;
mod link;
mod pages;
mod rating;
mod soak;
mod voice;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use beckon_core::answer::{Answer, Step, Via};
use beckon_core::event::Event;
use beckon_core::ids::DecisionId;
use beckon_protocol::client::{Hub, Incoming};
use beckon_protocol::follower::{AfterStop, Follower};
use beckon_rig::{Running, Scratch, patience};
use serde_json::{Value, json};

type Part = (&'static str, fn(&Bench));
const PARTS: &[Part] = &[
    ("hook", hook::run),
    ("sessions", hook::sessions),
    ("idle", idle::run),
    ("alert", alert::run),
    ("chat", chat::run),
    ("voice", voice::run),
    ("rating", rating::run),
    ("agents", agents::run),
    ("link", link::run),
    ("phone", pages::phone),
    ("editor", pages::editor),
    ("commands", commands::run),
    ("limits", limits::run),
];
/// These run only when they are named.
const TRIALS: &[Part] = &[("soak", soak::run), ("fuzz", fuzz::run)];

struct Bench {
    /// The wall time of `node -e 0`.
    node: Duration,
}

/// A hub, a surface that follows it, and a process to stand for the agent.
struct Stage {
    scratch: Scratch,
    hub: Follower,
    events: Receiver<(Instant, Box<Event>)>,
    agent: Running,
}

pub fn run() {
    let node = median(40, || time(|| assert!(node().args(["-e", "0"]).status().unwrap().success())));
    println!(
        "N, the wall time of `node -e 0`, is {node:.1?}.\n\n| What | Measured | Ratio | Goal |\n|---|---|---|---|"
    );
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    let named = PARTS.iter().chain(TRIALS).filter(|(name, _)| chosen.iter().any(|choice| choice == name));
    for (_, part) in named.chain(PARTS.iter().filter(|_| chosen.is_empty())) {
        part(&Bench { node });
    }
}

impl Bench {
    fn row_in_n(&self, what: &str, time: Duration, goal: &str) {
        row(what, format!("{time:.2?}"), format!("{:.3} N", time.div_duration_f64(self.node)), goal);
    }
}

impl Stage {
    fn new() -> Stage {
        Stage::on(Scratch::new(beside_this_program("beckon")))
    }

    fn on(scratch: Scratch) -> Stage {
        scratch.status();
        let (sender, events) = mpsc::channel();
        let receive = move |incoming| {
            if let Incoming::Event(event) = incoming {
                let _ = sender.send((Instant::now(), event));
            }
        };
        let hub = Follower::start(&scratch.paths(), AfterStop::WaitForIt, receive).unwrap();
        Stage { agent: Running::start(scratch.command("sleep").arg("3600")), scratch, hub, events }
    }

    fn payload(&self, session: usize, event: &str) -> Value {
        json!({
            "session_id": session.to_string(), "cwd": self.scratch.project(), "hook_event_name": event,
            "transcript_path": self.scratch.root().join("transcript.jsonl"), "tool_use_id": "toolu_1",
            "tool_name": "Bash", "tool_input": {"command": "cargo test --workspace 2>&1 | tail -20", "description": "Test"},
        })
    }

    fn hook(&self, payload: &[u8]) -> Child {
        feed(
            self.scratch.beckon(&["hook", "claude"]).env("CLAUDE_PID", self.agent.pid().to_string()),
            payload,
        )
    }

    /// The median times from starting a hook to our having its decision, and from our answer to its exit.
    fn round_trips(&self, runs: usize, start_hook: impl Fn() -> Child) -> (Duration, Duration) {
        let round = |_| {
            let (start, mut hook) = (Instant::now(), start_hook());
            let (arrived, id) = self.next_decision();
            let answered = time(|| {
                self.hub.answer(Answer::choosing(id, "allow", Step::First, Via::Terminal)).unwrap();
                hook.wait().unwrap();
            });
            (arrived - start, answered)
        };
        let (deliveries, answers) = (0..runs).map(round).unzip();
        (middle(deliveries), middle(answers))
    }

    fn next_decision(&self) -> (Instant, DecisionId) {
        self.next(|event| if let Event::Asked { decision } = event { Some(decision.id) } else { None })
    }

    /// What `pick` makes of the next event that it wants, and when that came.
    fn next<T>(&self, pick: impl Fn(Event) -> Option<T>) -> (Instant, T) {
        let mut events = std::iter::repeat_with(|| self.events.recv_timeout(patience()).unwrap());
        events.find_map(|(when, event)| Some((when, pick(*event)?))).unwrap()
    }
}

fn feed(command: &mut Command, input: &[u8]) -> Child {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child
}

fn node() -> Command {
    let mut command = Command::new(beckon_rig::installed_program("BECKON_BENCH_NODE"));
    command.env_clear();
    command
}

fn beside_this_program(name: &str) -> PathBuf {
    std::env::current_exe().unwrap().with_file_name(name)
}

fn row(what: &str, measured: String, ratio: String, goal: &str) {
    println!("| {what} | {measured} | {ratio} | {goal} |");
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn median(runs: usize, mut measure: impl FnMut() -> Duration) -> Duration {
    middle((0..runs).map(|_| measure()).collect())
}

fn middle(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

/// A number from `/proc/PID/status`, or from a thread's.
fn status_field(folder: impl Into<PathBuf>, name: &str) -> u64 {
    let status = std::fs::read_to_string(folder.into().join("status")).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}
