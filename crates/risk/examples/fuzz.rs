//! Rates mutations of the labelled commands, and reports any that panics or takes over 100 ms.
//!
//! `cargo run --release -p beckon-risk --example fuzz SECONDS [SEED]`

#[path = "../tests/risk/labelled.rs"]
#[allow(dead_code)]
mod labelled;

use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use beckon_core::action::{Action, Grant};
use beckon_core::settings::risk::RiskSettings;
use beckon_risk::Rater;

const LIMIT: Duration = Duration::from_millis(100);
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "$(", ")", "(", "${", "}", "{", "{a,b}", "`", "'", "\"", "\\", "\n", "<<E\n", "\nE\n", "<(", "$((", "[[ ", " ]]", " | ", " && ",
    "; ", "*", "**/", "../", "é", "\0", "=", "$x", "x=$x$x; ", "f() { f; f; }; f; ", "for i in a b c; do ", "; done", "eval ", "sudo ",
    "bash -c ", "xargs ", "! ", "if ", "case x in ", "[", "]", ".", "+", "-", "#", "$'", "time ", "coproc ", "@(",
];

fn main() -> ExitCode {
    let number = |place| std::env::args().nth(place).and_then(|text| text.parse().ok());
    let (seconds, mut random) = (number(1).unwrap_or(60), fastrand::Rng::with_seed(number(2).unwrap_or(1)));
    let lines =
        [include_str!("../tests/commands/1.jsonl"), include_str!("../tests/commands/2.jsonl")].concat();
    let seeds: Vec<String> = labelled::rate_all(&lines).into_iter().map(|(case, _)| case.command).collect();
    let rater = Rater::new(labelled::places(), &RiskSettings::default());
    let (began, mut count, mut faults, mut slowest) = (Instant::now(), 0, 0, Duration::ZERO);
    while began.elapsed().as_secs() < seconds {
        let (text, kind) = (mutant(&seeds, &mut random), random.u8(..10));
        let shown = text.clone();
        std::panic::set_hook(Box::new(move |panic| println!("{panic} as kind {kind}: {shown:?}")));
        let time = || {
            let start = Instant::now();
            black_box(match kind {
                0 => rater.rate(&Action::PowerShell { command: text.clone() }),
                1 => rater.rate_grants(&[Grant::Commands { pattern: text.clone() }]),
                _ => rater.rate(&Action::Shell { command: text.clone() }),
            });
            start.elapsed()
        };
        // A second try tells a slow input from a busy machine.
        let took = Some(time()).filter(|took| *took < LIMIT / 5).unwrap_or_else(|| time().min(time()));
        if took > LIMIT {
            println!("{took:?} as kind {kind}: {text:?}");
            faults += 1;
        }
        (count, slowest) = (count + 1, slowest.max(took));
    }
    println!("{count} inputs, {faults} faults, slowest {slowest:?}");
    ExitCode::from(u8::from(faults > 0))
}

fn mutant(seeds: &[String], random: &mut fastrand::Rng) -> String {
    let mut text = seeds[random.usize(..seeds.len())].clone();
    for _ in 0..random.usize(1..6) {
        let start = text.floor_char_boundary(random.usize(..=text.len()));
        let end = text.floor_char_boundary(start + random.usize(..30));
        let piece = match random.u8(..3) {
            0 => text[start..end].to_owned(),
            1 => seeds[random.usize(..seeds.len())].clone(),
            _ => PIECES[random.usize(..PIECES.len())].to_owned(),
        };
        let times = match random.u8(..40) {
            0 => random.usize(..32_000 / piece.len().max(1)),
            1..5 => random.usize(..20),
            _ => 1,
        };
        text.replace_range(start..if random.bool() { start } else { end }, &piece.repeat(times));
    }
    text
}
