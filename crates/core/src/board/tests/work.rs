//! Summaries and stuck agents.

use super::*;
use crate::request::{CallNews, CallOutcome};

const MINUTE: u64 = 60_000;

impl Bench {
    fn begin(&mut self, action: Action, tier: Tier) {
        let rating = Rating { tier, summary: "Force-pushes to main.".into() };
        let ratings =
            Ratings { action: Some(rating), effect: Some("a force-push".into()), offers: Vec::new() };
        self.report("s", AgentEvent::Working);
        self.report_rated(
            "s",
            AgentEvent::Call(CallNews::Began { id: "c".into(), action, cwd: "/".into() }),
            ratings,
        );
    }

    fn end(&mut self, outcome: CallOutcome) {
        self.report("s", AgentEvent::Call(CallNews::Ended { id: "c".into(), outcome }));
    }

    fn call(&mut self, action: Action, tier: Tier, outcome: CallOutcome) {
        self.begin(action, tier);
        self.end(outcome);
    }

    /// Since the last call.
    fn notices(&mut self) -> Vec<String> {
        self.take_events()
            .iter()
            .filter_map(Event::notice)
            .map(|notice| notice.words.without_origin())
            .collect()
    }

    fn state(&self) -> SessionState {
        self.board.sessions().next().unwrap().state
    }
}

fn shell(command: &str) -> Action {
    Action::Shell { command: command.into() }
}

fn edit(path: &str) -> Action {
    Action::Edit { path: path.into(), replacements: Vec::new() }
}

#[test]
fn finished_says_what_happened_and_stays_if_that_was_risky() {
    let mut bench = Bench::default();
    ["a", "b", "a"].into_iter().for_each(|path| bench.call(edit(path), Tier::Medium, CallOutcome::Ran));
    bench.call(shell("test"), Tier::Medium, CallOutcome::Failed);
    bench.call(shell("push"), Tier::High, CallOutcome::Ran);
    bench.call(shell("again"), Tier::High, CallOutcome::Refused { why: "Not asked for".into() });
    bench.begin(shell("make"), Tier::Critical);
    bench.ask("s", "d", Tier::Critical, Hold::Racing);
    bench.wait(12 * MINUTE);
    bench.answer("d", "allow", Step::Both, Via::CommandLine).unwrap();
    bench.end(CallOutcome::Ran);
    let [summary] = &bench.board.summaries(0, bench.now.unix_ms)[..] else { panic!("one session") };
    assert_eq!((summary.tally.waited_ms, &summary.allowed[..]), (12 * MINUTE, &["Builds.".to_owned()][..]));

    bench.report("s", AgentEvent::Finished { reply: "Done".into() });
    let expected = "Claude finished after 12 minutes. High risk. Edited 2 files and ran 3 commands; 1 failed. \
        One high-risk action ran without asking: a force-push. \
        Auto mode refused 1 action: Force-pushes to main. Its reason: Not asked for. Done.";
    assert_eq!(bench.notices(), [expected]);
    bench.report("s", AgentEvent::Working);
    bench.report("s", AgentEvent::Finished { reply: "Again".into() });
    bench.wait(MINUTE);
    assert_eq!(bench.board.snapshot(bench.now).alerts.len(), 1);
}

#[test]
fn a_critical_action_alerts_once_as_it_starts_and_outlasts_the_turn() {
    let mut bench = Bench::default();
    bench.begin(shell("push"), Tier::Critical);
    assert_eq!(bench.notices(), [""; 0]);
    bench.report("s", AgentEvent::Call(CallNews::Running { id: "c".into() }));
    assert_eq!(bench.notices(), ["Claude acted without asking. Critical risk. Force-pushes to main."]);
    bench.end(CallOutcome::Ran);
    bench.report("s", AgentEvent::Idle);
    bench.wait(MINUTE);
    assert_eq!((bench.notices().len(), bench.board.snapshot(bench.now).alerts.len()), (0, 1));
}

#[test]
fn each_way_of_being_stuck_is_told_once_and_clears_on_progress() {
    type Case = (fn(&mut Bench), &'static str);
    let cases: [Case; 4] = [
        (|bench| bench.wait(60 * MINUTE), "It has given no sign of life for 10 minutes."),
        (
            |bench| {
                bench.begin(shell("make"), Tier::Medium);
                bench.wait(60 * MINUTE)
            },
            "One command has been running for 20 minutes.",
        ),
        (
            |bench| {
                for _ in 0..9 {
                    bench.call(shell("make"), Tier::Medium, CallOutcome::Failed);
                    bench.call(shell("ls"), Tier::Low, CallOutcome::Ran);
                }
            },
            "The same call has failed 4 times in a row.",
        ),
        (
            |bench| (0..9).for_each(|_| bench.report("s", AgentEvent::Retrying)),
            "It has tried 5 times to reach its model.",
        ),
    ];
    for (stall, reason) in cases {
        let mut bench = Bench::default();
        bench.report("s", AgentEvent::Working);
        stall(&mut bench);
        bench.wait(1000);
        assert_eq!(
            (bench.notices(), bench.state()),
            (vec![format!("Claude is stuck. {reason}")], SessionState::Stuck)
        );
        bench.call(edit("a"), Tier::Medium, CallOutcome::Ran);
        assert_eq!(
            (bench.state(), bench.board.snapshot(bench.now).alerts),
            (SessionState::Working, Vec::new())
        );
    }
}

#[test]
fn waiting_mending_serving_and_sleeping_are_not_stuck() {
    let mut bench = Bench::default();
    bench.ask("s", "d", Tier::Low, Hold::Racing);
    bench.wait(600 * MINUTE);
    bench.answer("d", "allow", Step::First, Via::Terminal).unwrap();
    for _ in 0..9 {
        bench.wait(9 * MINUTE);
        bench.call(shell("test"), Tier::Medium, CallOutcome::Failed);
        bench.call(edit("a"), Tier::Medium, CallOutcome::Ran);
    }
    bench.set_clock(bench.now.elapsed + Duration::from_secs(8 * 3600));
    bench.wait(9 * MINUTE);
    bench.begin(shell("serve"), Tier::Medium);
    assert_eq!(bench.notices(), [""; 0]);
    bench.report("s", AgentEvent::Idle);
    bench.wait(600 * MINUTE);
    assert_eq!((bench.notices().len(), bench.board.next_deadline()), (0, None));
}

#[test]
fn a_linked_machine_is_silent_until_its_link_goes() {
    let mut bench = Bench::default();
    bench.apply(Input::Linked(ClientId(1)));
    bench.ask("s", "d", Tier::Low, Hold::Racing);
    bench.report("other", AgentEvent::Failed { cause: "No".into() });
    bench.wait(MINUTE);
    assert!(
        !bench.take_events().iter().any(|event| matches!(event, Event::Alert { .. } | Event::Announce(_)))
    );
    bench.apply(Input::ClientLeft(ClientId(1)));
    bench.wait(1000);
    assert_eq!(bench.board.snapshot(bench.now).alerts.len(), 2);
}
