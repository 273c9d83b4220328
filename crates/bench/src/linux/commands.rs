//! The other commands, on a small board and a large one.

use super::*;

pub fn run(bench: &Bench) {
    let stage = Stage::new();
    let slowest = || {
        let commands: [&[&str]; 7] = [
            &["status"],
            &["status", "--json"],
            &["summary"],
            &["risk", "git push"],
            &["config", "get"],
            &["unmute"],
            &["phone", "devices"],
        ];
        let timed = |words: &[&str]| {
            median(21, || time(|| assert!(stage.scratch.beckon(words).output().unwrap().status.success())))
        };
        commands.map(|words| (timed(words), words.join(" "))).into_iter().max().unwrap()
    };
    let mut sessions = 0;
    for count in [1, 1000] {
        for session in std::mem::replace(&mut sessions, count)..count {
            for event in ["UserPromptSubmit", "PreToolUse", "PostToolUse", "Interrupt"] {
                stage.hook(stage.payload(session, event).to_string().as_bytes()).wait().unwrap();
            }
        }
        let (took, words) = slowest();
        bench.row_in_n(
            &format!(
                "The slowest of seven commands, with {} (`{words}`)",
                beckon_core::text::counted(count, "session")
            ),
            took,
            "none",
        );
    }
}
