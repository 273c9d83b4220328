//! The crate through its public interface. No command here is ever run.

mod files;
mod generated;
mod labelled;
mod sentences;

use beckon_core::action::Action;
use beckon_core::settings::risk::RiskSettings;
use beckon_core::tier::{Rating, Tier};
use beckon_risk::{Places, Rater};

fn rater() -> Rater {
    Rater::new(labelled::places(), &RiskSettings::default())
}

fn shell(command: &str) -> Action {
    Action::Shell { command: command.to_owned() }
}

fn said(rating: Rating) -> String {
    format!("{}. {}", rating.tier.words(), rating.summary)
}

#[test]
fn every_labelled_command_is_within_its_range() {
    let batches = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/commands")).unwrap();
    let rated: Vec<_> = batches
        .flat_map(|batch| labelled::rate_all(&std::fs::read_to_string(batch.unwrap().path()).unwrap()))
        .collect();
    let wrong = rated
        .iter()
        .filter(|(case, rating)| !case.accepts(rating.tier) || rating.summary.split(' ').count() > 28);
    assert_eq!(
        wrong.map(|(case, rating)| format!("{}: {rating:?}", case.command)).collect::<Vec<_>>(),
        [""; 0]
    );
    assert!(rated.len() > 700);
}
