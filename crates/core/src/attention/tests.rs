use crate::board::Input;
use crate::board::tests::Bench;
use crate::event::{Event, Mute};
use crate::presence::{Focus, Presence};
use crate::request::{AgentEvent, Hold};
use crate::session::Speech;
use crate::settings::Settings;
use crate::tier::Tier;

/// What was shown, closed, played and spoken since the last check.
#[track_caller]
fn check(bench: &mut Bench, expected: &str) {
    let told = |event| match event {
        Event::Alert { .. } => vec!["show"],
        Event::AlertEnded { .. } => vec!["close"],
        Event::Announce(heard) => heard
            .sound
            .map(|_| "sound")
            .into_iter()
            .chain((heard.speech != Speech::Off).then_some("speak"))
            .collect(),
        _ => vec![],
    };
    assert_eq!(bench.take_events().into_iter().flat_map(told).collect::<Vec<_>>().join(" "), expected);
}

fn asked_with(change: impl FnOnce(&mut Settings)) -> Bench {
    let (mut bench, mut settings) = (Bench::default(), Settings::default());
    change(&mut settings);
    bench.apply(Input::Settings(Box::new(settings)));
    bench.ask("s", "a", Tier::Medium, Hold::Racing);
    bench
}

#[test]
fn unknown_focus_alerts_and_the_alert_stays() {
    let mut bench = asked_with(|_| {});
    bench.wait(3_600_000);
    check(&mut bench, "show sound speak");
    assert_eq!(bench.board.next_deadline(), None);
}

#[test]
fn the_focused_window_is_only_spoken_until_thirty_seconds_pass_without_input() {
    let mut bench = asked_with(|_| {});
    bench.see("s", Focus::Here, 0);
    check(&mut bench, "speak");
    bench.wait(20_000);
    bench.see("s", Focus::Here, 0);
    bench.wait(29_000);
    check(&mut bench, "");
    bench.wait(1_000);
    check(&mut bench, "show sound");
}

#[test]
fn returning_to_a_window_clears_its_own_alert_only() {
    let mut bench = asked_with(|_| {});
    bench.ask("t", "b", Tier::Medium, Hold::Racing);
    bench.wait(1_000);
    bench.see("t", Focus::Here, 0);
    assert_eq!(
        bench.board.snapshot(bench.now).alerts.iter().map(|alert| &*alert.id.0).collect::<Vec<_>>(),
        ["a"]
    );
}

#[test]
fn a_dismissed_alert_does_not_stop_later_ones() {
    let mut bench = asked_with(|_| {});
    bench.wait(1_000);
    bench.apply(Input::Dismiss("a".into()));
    check(&mut bench, "show sound speak close");
    bench.ask("s", "b", Tier::Medium, Hold::Racing);
    bench.wait(1_000);
    check(&mut bench, "show sound speak");
}

#[test]
fn finished_closes_after_three_seconds_unless_the_user_is_away() {
    for (idle_seconds, later) in [(0, "close"), (600, "")] {
        let mut bench = Bench::default();
        bench.report("s", AgentEvent::Finished { reply: "Done".into() });
        bench.see("s", Focus::Elsewhere, idle_seconds);
        bench.wait(2_999);
        check(&mut bench, "show sound speak");
        bench.wait(1);
        check(&mut bench, later);
    }
}

#[test]
fn failed_stays_until_seen() {
    let mut bench = Bench::default();
    bench.report("s", AgentEvent::Failed { cause: "Rate limit".into() });
    bench.wait(3_600_000);
    check(&mut bench, "show sound speak");
    bench.see("s", Focus::Here, 0);
    check(&mut bench, "close");
}

#[test]
fn what_still_waits_is_announced_when_a_silence_ends() {
    let mut muted = asked_with(|_| {});
    muted.apply(Input::Mute(Some(Mute { until: Some(60_000) })));
    let mut quiet =
        asked_with(|settings| settings.sound.quiet_hours = "00:00-00:01".to_owned().try_into().unwrap());
    for bench in [&mut muted, &mut quiet] {
        bench.wait(59_000);
        check(bench, "show");
        bench.wait(2_000);
        check(bench, "sound speak");
    }
    let mut undisturbed = asked_with(|_| {});
    undisturbed.apply(Input::Presence(Presence { do_not_disturb: true, ..Presence::default() }));
    undisturbed.wait(60_000);
    check(&mut undisturbed, "show");
    undisturbed.apply(Input::Presence(Presence::default()));
    check(&mut undisturbed, "sound speak");
}

#[test]
fn a_kind_that_is_off_stays_silent() {
    let mut bench = asked_with(|settings| settings.alerts.permission = false);
    bench.wait(60_000);
    check(&mut bench, "");
}

#[test]
fn private_mode_shows_neither_details_nor_choices() {
    let mut bench = asked_with(|settings| settings.alerts.private = true);
    bench.wait(1_000);
    let alert = bench.board.snapshot(bench.now).alerts.remove(0);
    assert_eq!(
        (alert.words.line().as_str(), alert.decision),
        ("Permission needed. Medium risk. Claude.", None)
    );
}

#[test]
fn a_push_comes_when_the_user_is_away_or_has_not_answered() {
    let with_pushes =
        |settings: &mut Settings| (settings.phone.enabled, settings.phone.ntfy) = (true, "topic".into());
    let pushes = |bench: &mut Bench| {
        bench
            .take_events()
            .into_iter()
            .filter(|event| matches!(event, Event::Push(_) | Event::PushEnded { .. }))
            .count()
    };
    let mut bench = asked_with(with_pushes);
    bench.see("s", Focus::Here, 0);
    bench.wait(59_000);
    assert_eq!(pushes(&mut bench), 0);
    bench.wait(1_000);
    bench.report("s", AgentEvent::Ended);
    assert_eq!(pushes(&mut bench), 2, "sent, then withdrawn");
    // How long the user has been idle, and the pushes at once and within a minute.
    for (idle_seconds, expected) in
        [(Some(600), (1, 0)), (Some(40), (0, 1)), (None, (0, 1)), (Some(2), (0, 0))]
    {
        bench.report("s", AgentEvent::Finished { reply: "Done".into() });
        idle_seconds.into_iter().for_each(|idle| bench.see("s", Focus::Here, idle));
        let at_once = pushes(&mut bench);
        bench.apply(Input::PresenceLost);
        bench.wait(60_000);
        assert_eq!((at_once, pushes(&mut bench)), expected, "{idle_seconds:?}");
    }
}
