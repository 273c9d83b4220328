use super::*;
use crate::answer::Pick;

fn is_taken(verdict: Result<Verdict, Refusal>) -> bool {
    matches!(verdict, Ok(Verdict::Taken { .. }))
}

#[test]
fn the_first_answer_wins_and_the_loser_is_told_how() {
    let mut bench = Bench::default();
    bench.ask("s", "a", Tier::Medium, Hold::Racing);
    assert_eq!(
        bench.answer("a", "deny", Step::First, Via::Phone),
        Ok(Verdict::Taken { words: "Deny sent.".into() })
    );
    let late = bench.answer("a", "allow", Step::First, Via::Terminal);
    assert_eq!(late, Err(Refusal::Ended("Deny sent from the phone.".into())));
    assert_eq!(bench.delivered(), [&Reply::Deny { message: None }]);
}

#[test]
fn a_risky_choice_takes_two_steps_half_a_second_apart() {
    let mut bench = Bench::default();
    bench.ask("s", "a", Tier::High, Hold::Racing);
    assert!(!is_taken(bench.answer("a", "allow", Step::Second, Via::Alert)));
    assert_eq!(bench.answer("a", "allow", Step::Second, Via::Alert), Err(Refusal::TooSoon));
    bench.wait(500);
    assert_eq!(bench.answer("a", "allow", Step::Second, Via::Voice), Err(Refusal::CannotConfirm));
    assert_eq!(bench.answer("a", "allow", Step::Both, Via::Phone), Err(Refusal::CannotConfirm));
    assert!(!is_taken(bench.answer("a", "always", Step::Second, Via::Alert)), "another choice starts over");
    assert!(is_taken(bench.answer("a", "allow", Step::Second, Via::Alert)));
}

#[test]
fn a_grant_is_gated_by_its_own_tier() {
    let mut bench = Bench::default();
    bench.ask("s", "a", Tier::Low, Hold::Racing);
    let words = "Critical risk. Always allow anything, for this session.".into();
    assert_eq!(
        bench.answer("a", "3", Step::First, Via::CommandLine),
        Ok(Verdict::NeedsConfirmation { words })
    );
    assert!(is_taken(bench.answer("a", "3", Step::Both, Via::CommandLine)));
    assert_eq!(bench.delivered(), [&Reply::Allow { offer: Some("always".into()) }]);
}

#[test]
fn a_batch_is_answered_whole_or_not_at_all() {
    let mut bench = Bench::default();
    bench.ask_questions("q");
    let mut answer = |picks: &[(&[&str], Option<&str>)]| {
        let pick = |(choices, text): &(&[&str], Option<&str>)| Pick {
            choices: choices.iter().map(|choice| choice.to_string()).collect(),
            text: text.map(str::to_owned),
        };
        let answer = Answer {
            decision: "q".into(),
            picks: picks.iter().map(pick).collect(),
            step: Step::First,
            via: Via::Phone,
        };
        bench.board.answer(&answer, bench.now, &mut bench.outputs)
    };
    assert!(matches!(answer(&[(&["1"], None)]), Err(Refusal::WrongCount { .. })));
    assert_eq!(answer(&[(&["1", "2"], None), (&["1"], None)]), Err(Refusal::NotOneChoice));
    assert_eq!(answer(&[(&["other"], None), (&["1"], None)]), Err(Refusal::TextMissing));
    assert!(is_taken(answer(&[(&["1"], None), (&["other", "auth"], Some("Mail"))])));
    assert_eq!(
        bench.delivered(),
        [&Reply::Answers(vec![vec!["2".into()], vec!["Auth".into(), "Mail".into()]])]
    );
}
