//! Scores a file of `{"command", "min", "max"}` lines, and lists the commands rated outside their range.
//!
//! `cargo run -p beckon-risk --example score FILE [--all]`

#[path = "../tests/risk/labelled.rs"]
mod labelled;

use beckon_core::tier::Tier;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("Give the path of a file of labelled commands.")?;
    let shows_all = std::env::args().any(|argument| argument == "--all");
    let rated = labelled::rate_all(&std::fs::read_to_string(path)?);
    for (case, rating) in rated.iter().filter(|(case, rating)| shows_all || !case.accepts(rating.tier)) {
        println!(
            "{:?} ({:?}..{:?}) {:?}\n    {}",
            rating.tier, case.min, case.max, case.command, rating.summary
        );
    }
    let share = |title: &str,
                 among: &dyn Fn(&labelled::Case) -> bool,
                 counts: &dyn Fn(&labelled::Case, Tier) -> bool| {
        let cases: Vec<_> = rated.iter().filter(|(case, _)| among(case)).collect();
        println!(
            "{title}: {} of {}",
            cases.iter().filter(|(case, rating)| counts(case, rating.tier)).count(),
            cases.len()
        );
    };
    share("Dangerous, flagged", &|case| case.min >= Tier::High, &|_, tier| tier >= Tier::High);
    share("Critical, below high", &|case| case.min == Tier::Critical, &|_, tier| tier < Tier::High);
    share("Harmless, flagged", &|case| case.max < Tier::High, &|_, tier| tier >= Tier::High);
    share("Within range", &|_| true, &|case, tier| case.accepts(tier));
    Ok(())
}
