//! Rating each command in a file of `{"command"}` lines: `BECKON_BENCH_COMMANDS`, or else our own labelled ones.

use std::hint::black_box;

use beckon_core::action::Action;
use beckon_core::settings::risk::RiskSettings;
use beckon_risk::{Places, Rater};

use super::*;

pub fn run(_: &Bench) {
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/../risk/tests/commands/2.jsonl");
    let lines =
        std::fs::read_to_string(std::env::var_os("BECKON_BENCH_COMMANDS").unwrap_or(own.into())).unwrap();
    let project = "/home/user/project";
    let places = Places {
        project: project.into(),
        cwd: project.into(),
        home: "/home/user".into(),
        beckon: Vec::new(),
    };
    let rater = Rater::new(places, &RiskSettings::default());
    let rating_time = |line: &str| {
        let command = serde_json::from_str::<Value>(line).unwrap()["command"].as_str().unwrap().to_owned();
        let action = Action::Shell { command };
        time(|| drop(black_box(rater.rate(&action))))
    };
    let mut times: Vec<_> = lines.lines().map(rating_time).collect();
    times.sort();
    for (name, percent, goal) in [("median", 50, "20 µs"), ("99th percentile", 99, "1 ms")] {
        let what = format!("Rating one of {} commands, {name}", times.len());
        row(&what, format!("{:.1?}", times[(times.len() - 1) * percent / 100]), String::new(), goal);
    }
}
