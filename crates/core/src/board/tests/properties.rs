//! Whatever happens in whatever order: no decision is answered twice, left without an end, or let past the gate.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::request::Withdrawal;
use crate::time::INPUT_GUARD;

const SESSIONS: [&str; 2] = ["s", "t"];
const IDS: [&str; 4] = ["a", "b", "c", "d"];

#[derive(Debug, Clone)]
enum Move {
    Ask(&'static str, &'static str, Tier, Hold),
    Answer(&'static str, &'static str, Step, Via),
    Report(&'static str, AgentEvent),
    See(&'static str, Focus, u64),
    Other(Input),
    Wait(u64),
}

fn any_move() -> impl Strategy<Value = Move> {
    let (session, id) = (|| select(&SESSIONS), || select(&IDS));
    let hold = || select(&[Hold::Racing, Hold::Hiding, Hold::Sole, Hold::None]);
    let event = prop_oneof![
        select(vec![AgentEvent::Working, AgentEvent::Idle, AgentEvent::Ended, AgentEvent::Died]),
        Just(AgentEvent::Finished { reply: "Done".into() }),
        id().prop_map(|id| AgentEvent::Withdrawn { decision: id.into(), why: Withdrawal::AnsweredInAgent }),
        (id(), hold()).prop_map(|(id, hold)| AgentEvent::HoldChanged { decision: id.into(), hold }),
    ];
    let other = prop_oneof![
        select(vec![Input::PresenceLost, Input::ClientLeft(ClientId(1)), Input::Mute(None)]),
        Just(Input::Mute(Some(Mute { until: Some(5_000) }))),
        id().prop_map(|id| Input::Dismiss(id.into())),
        id().prop_map(|id| Input::Attend { client: ClientId(1), decision: id.into(), attending: true }),
        session().prop_map(|session| Input::GoTo(SessionId::new("claude", session))),
    ];
    let tier = select(&[Tier::Low, Tier::Medium, Tier::High, Tier::Critical]);
    let (choice, step) = (
        select(&["allow", "allow", "always", "deny", "9"]),
        select(&[Step::First, Step::Second, Step::Both]),
    );
    let via = select(&[Via::Terminal, Via::CommandLine, Via::Voice]);
    prop_oneof![
        3 => (session(), id(), tier, hold()).prop_map(|(session, id, tier, hold)| Move::Ask(session, id, tier, hold)),
        8 => (id(), choice, step, via).prop_map(|(id, choice, step, via)| Move::Answer(id, choice, step, via)),
        1 => (session(), event).prop_map(|(session, event)| Move::Report(session, event)),
        1 => (session(), select(&[Focus::Here, Focus::Elsewhere, Focus::Unknown]), select(&[0, 500]))
            .prop_map(|(session, focus, idle)| Move::See(session, focus, idle)),
        1 => other.prop_map(Move::Other),
        3 => select(&[100, 600, 11_000, 200_000]).prop_map(Move::Wait),
    ]
}

/// Checks each answer against the gate's rule, and returns how many were taken.
fn play(bench: &mut Bench, moves: Vec<Move>) -> usize {
    let (mut first_steps, mut taken) = (HashMap::new(), 0);
    for next in moves {
        match next {
            Move::Ask(session, id, tier, hold) => bench.ask(session, id, tier, hold),
            Move::Report(session, event) => bench.report(session, event),
            Move::See(session, focus, idle) => bench.see(session, focus, idle),
            Move::Other(input) => bench.apply(input),
            Move::Wait(milliseconds) => bench.wait(milliseconds),
            Move::Answer(id, choice, step, via) => {
                let tier =
                    bench.board.snapshot(bench.now).decision(&id.into()).and_then(|decision| decision.tier);
                let is_risky = choice == "always" || (choice == "allow" && tier >= Some(Tier::High));
                match bench.answer(id, choice, step, via) {
                    Ok(Verdict::NeedsConfirmation { .. }) => {
                        first_steps.extend([((id, choice), bench.now.elapsed)])
                    }
                    Ok(Verdict::Taken { .. }) => {
                        let has_waited = first_steps
                            .get(&(id, choice))
                            .is_some_and(|first| *first + INPUT_GUARD <= bench.now.elapsed);
                        let is_confirmed = (step, via) == (Step::Both, Via::CommandLine)
                            || (step == Step::Second && via != Via::Voice && has_waited);
                        assert!(is_confirmed || !is_risky, "{id} passed the gate");
                        taken += 1;
                    }
                    Err(_) => {}
                }
            }
        }
    }
    taken
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_decision_ends_once_and_only_a_person_allows(moves in prop::collection::vec(any_move(), 1..80)) {
        let mut bench = Bench::default();
        let taken = play(&mut bench, moves);
        prop_assert_eq!(bench.delivered().len(), taken);
        SESSIONS.iter().for_each(|session| bench.report(session, AgentEvent::Ended));
        for id in IDS {
            let count = |is_it: &dyn Fn(&Event) -> bool| {
                bench.outputs.iter().filter(|output| matches!(output, Output::Event(event) if is_it(event))).count()
            };
            let asked = count(&|event| matches!(event, Event::Asked { decision } if decision.id.0 == id));
            let resolved = count(&|event| matches!(event, Event::Resolved(resolution) if resolution.id.0 == id));
            let delivered = bench.outputs.iter().filter(|output| matches!(output, Output::Deliver { decision, .. } if decision.0 == id));
            prop_assert!(asked <= 1 && resolved == asked && delivered.count() <= asked);
        }
        prop_assert!(bench.board.snapshot(bench.now).alerts.iter().all(|alert| alert.decision.is_none()));
    }

    #[test]
    fn a_surface_that_follows_the_events_sees_the_board(moves in prop::collection::vec(any_move(), 1..80)) {
        let (mut bench, mut mirror) = (Bench::default(), Snapshot::default());
        play(&mut bench, moves);
        bench.take_events().iter().for_each(|event| mirror.apply(event));
        let mut board = bench.board.snapshot(bench.now);
        for alerts in [&mut mirror.alerts, &mut board.alerts] {
            alerts.sort_by(|one, other| one.id.cmp(&other.id));
        }
        prop_assert_eq!((mirror.sessions, mirror.decisions, mirror.alerts), (board.sessions, board.decisions, board.alerts));
    }
}
