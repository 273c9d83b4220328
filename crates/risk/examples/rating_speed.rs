//! Times the rating of each command in a file of `{"command"}` lines.
//!
//! `cargo run --release -p beckon-risk --example rating_speed FILE`

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use beckon_core::action::Action;
use beckon_core::settings::risk::RiskSettings;
use beckon_risk::{Places, Rater};

/// Each command's time is the median of this many passes over the file.
const PASSES: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("Give the path of a file of {\"command\"} lines.")?;
    let mut actions = Vec::new();
    for line in std::fs::read_to_string(&path)?.lines().filter(|line| !line.trim().is_empty()) {
        let value: serde_json::Value = serde_json::from_str(line)?;
        actions.push(Action::Shell {
            command: value["command"].as_str().ok_or("A line has no command.")?.into(),
        });
    }
    let project = "/home/user/project";
    let places = Places {
        project: project.into(),
        cwd: project.into(),
        home: "/home/user".into(),
        beckon: Vec::new(),
    };
    let rater = Rater::new(places, &RiskSettings::default());

    let time = |action| {
        let start = Instant::now();
        black_box(rater.rate(action));
        start.elapsed()
    };
    let passes: [Vec<_>; PASSES] = std::array::from_fn(|_| actions.iter().map(time).collect());
    let median_of = |index: usize| {
        let mut own = passes.each_ref().map(|pass| pass[index]);
        own.sort();
        own[PASSES / 2]
    };
    let mut times: Vec<_> = (0..actions.len()).map(median_of).collect();
    times.sort();
    let last = times.len().checked_sub(1).ok_or("The file has no commands.")?;
    let micros = |percent: usize| times[last * percent / 100].as_secs_f64() * 1e6;
    println!(
        "{} commands: median {:.1} µs, 99th percentile {:.1} µs, slowest {:.1} µs",
        times.len(),
        micros(50),
        micros(99),
        micros(100)
    );
    Ok(())
}
