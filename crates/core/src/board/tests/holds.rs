use super::*;

fn is_held(bench: &Bench) -> bool {
    let is_released = bench.outputs.contains(&Output::Release { decision: "a".into() });
    assert_eq!(bench.decision("a").choices.is_empty(), is_released);
    !is_released
}

fn hiding() -> Bench {
    let mut bench = Bench::default();
    bench.ask("s", "a", Tier::Medium, Hold::Hiding);
    bench
}

#[test]
fn a_hidden_prompt_is_let_go_after_ten_seconds_but_its_alert_stays() {
    let mut bench = hiding();
    bench.wait(9_999);
    assert!(is_held(&bench));
    bench.wait(1);
    assert!(!is_held(&bench));
    assert_eq!(bench.board.snapshot(bench.now).alerts.len(), 1);
    assert_eq!(
        bench.answer("a", "allow", Step::First, Via::Phone),
        Err(Refusal::OnlyInAgent("Claude".into()))
    );
}

#[test]
fn it_is_held_while_the_user_is_elsewhere_and_let_go_when_they_are_back() {
    let mut bench = hiding();
    bench.see("s", Focus::Elsewhere, 0);
    bench.wait(60_000);
    assert!(is_held(&bench));
    bench.see("s", Focus::Here, 0);
    assert!(!is_held(&bench));
}

#[test]
fn it_is_held_while_a_surface_has_it_open() {
    let mut bench = hiding();
    bench.apply(Input::Attend { client: ClientId(1), decision: "a".into(), attending: true });
    bench.wait(30_000);
    assert!(is_held(&bench));
    bench.apply(Input::ClientLeft(ClientId(1)));
    assert!(!is_held(&bench));
}

#[test]
fn it_is_let_go_when_the_user_asks_for_the_agents_window() {
    let mut bench = hiding();
    bench.apply(Input::GoTo(SessionId::new("claude", "s")));
    assert!(!is_held(&bench));
}

#[test]
fn a_race_is_held_for_ever() {
    let mut bench = Bench::default();
    bench.ask("s", "a", Tier::Medium, Hold::Racing);
    bench.see("s", Focus::Here, 0);
    bench.wait(86_400_000);
    assert!(is_held(&bench));
}
