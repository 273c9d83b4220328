//! Seeded properties over the labelled commands.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;

/// Each has one place for the command, which is quoted where the place is `'…'`.
const WRAPPERS: &[&str] = &[
    "bash -c '…'",
    "env A=1 sh -c '…'",
    "timeout 5 bash -lc '…'",
    "nohup nice sh -c '…' &",
    "sudo sh -c '…'",
    "eval '…'",
    "(\n…\n)",
    "{\n…\n} 2>&1",
    "if true; then\n…\nfi",
    "for i in 1 2; do\n…\ndone",
    "f() {\n…\n}; f",
    "echo 1 | xargs sh -c '…'",
    "find . -maxdepth 0 -exec sh -c '…' \\;",
    "uv run sh -c '…'",
];

fn commands() -> Vec<String> {
    let lines = [include_str!("../commands/1.jsonl"), include_str!("../commands/2.jsonl")].concat();
    let cases = lines.lines().map(|line| serde_json::from_str::<labelled::Case>(line).unwrap().command);
    cases.collect()
}

fn tier(command: &str) -> Tier {
    rater().rate(&shell(command)).tier
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn appending_a_command_never_lowers_the_tier(first in select(commands()), second in select(commands())) {
        let both = format!("{first}\n{second}");
        // A quote that is left open makes all of it unreadable, and the shell would refuse it too.
        prop_assume!(!second.contains("unterminated"));
        prop_assert!(tier(&both) >= tier(&first), "{both}");
    }

    #[test]
    fn adding_a_wrapper_never_lowers_the_tier(command in select(commands()), wrapper in select(WRAPPERS)) {
        let inner = if wrapper.contains("'…'") { command.replace('\'', r"'\''") } else { command.clone() };
        let wrapped = wrapper.replace('…', &inner);
        prop_assert!(tier(&wrapped) >= tier(&command), "{wrapped}");
    }

    #[test]
    fn any_text_gets_a_sentence(text in r#"([ -~\n\té“]|\$\(|<<|\$\{|rm -rf |python -c |&&){0,40}"#) {
        for action in [shell(&text), Action::PowerShell { command: text.clone() }] {
            let summary = rater().rate(&action).summary;
            prop_assert!(!summary.is_empty() && !summary.contains(char::is_control), "{summary:?}");
        }
    }
}
