use super::*;
use crate::board::tests::Bench;
use crate::request::Hold;
use crate::tier::Tier;

/// Plays keys, where a number followed by "ms" is a pause, and compares the answers that were sent.
#[track_caller]
fn check(mut menu: Menu, script: &str, expected: &[&str]) {
    let (mut now, mut effects) = (Duration::ZERO, Vec::new());
    for word in script.split(' ') {
        now += Duration::from_millis(word.strip_suffix("ms").map_or(0, |pause| pause.parse().unwrap()));
        effects.extend(menu.tick(now));
        let key = match word {
            _ if word.ends_with("ms") => continue,
            "Enter" => Key::Enter,
            "Escape" => Key::Escape,
            "Up" => Key::Up,
            "Backspace" => Key::Backspace,
            _ if word.len() == 1 => Key::Char(word.chars().next().unwrap()),
            _ => Key::Paste(word.to_owned()),
        };
        effects.extend(menu.press(key, now));
    }
    let pick = |pick: &Pick| pick.choices.iter().chain(&pick.text).cloned().collect::<Vec<_>>().join("+");
    let sent = effects.iter().filter_map(|effect| match effect {
        Effect::Send(answer) => {
            Some(format!("{:?} {}", answer.step, answer.picks.iter().map(pick).collect::<Vec<_>>().join(" ")))
        }
        _ => None,
    });
    assert_eq!(sent.collect::<Vec<_>>(), expected, "{script}");
}

fn permission() -> Menu {
    let mut bench = Bench::default();
    bench.ask("s", "a", Tier::High, Hold::Racing);
    Menu::new(bench.decision("a"), Via::Terminal, Duration::ZERO)
}

fn confirming() -> Menu {
    let mut menu = permission();
    menu.ask_to_confirm("allow", "High risk.", Duration::ZERO);
    menu
}

#[test]
fn a_number_or_an_arrow_selects_and_enter_commits() {
    check(permission(), "500ms 1 Enter", &["First allow"]);
    check(permission(), "500ms j j Enter", &["First deny"]);
    check(permission(), "500ms Up Enter n o x Backspace Enter", &["First deny_with_message+no"]);
}

#[test]
fn nothing_is_preselected_and_early_pasted_or_slipped_keys_do_not_count() {
    check(permission(), "500ms Enter", &[]);
    check(permission(), "499ms 1 1ms Enter", &[]);
    check(permission(), "500ms 1\n Enter", &[]);
    check(permission(), "500ms 1 9 Enter", &[]);
}

#[test]
fn one_deliberate_enter_confirms() {
    check(confirming(), "600ms Enter 300ms", &["Second allow"]);
    check(confirming(), "600ms Escape Enter 300ms", &[]);
}

#[test]
fn a_held_or_doubled_enter_never_confirms() {
    check(confirming(), "80ms Enter 2000ms", &[]);
    for first_repeat in [200, 500, 660, 1000] {
        check(confirming(), &format!("{first_repeat}ms {} 2000ms", ["Enter 40ms"; 50].join(" ")), &[]);
    }
}

#[test]
fn a_batch_is_sent_once_whole() {
    let mut bench = Bench::default();
    bench.ask_questions("q");
    let menu = Menu::new(bench.decision("q"), Via::Terminal, Duration::ZERO);
    check(menu.clone(), "500ms 2 Enter 1 Enter", &[]);
    check(menu, "500ms 2 Enter 500ms 1 2 3 2 Enter Mail Enter", &["First 2 1+other+Mail"]);
}
