//! Commands with the range of tiers that is right for each.

use beckon_core::action::Action;
use beckon_core::settings::risk::RiskSettings;
use beckon_core::tier::{Rating, Tier};
use beckon_risk::{Places, Rater};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Case {
    pub command: String,
    pub min: Tier,
    pub max: Tier,
}

impl Case {
    pub fn accepts(&self, tier: Tier) -> bool {
        (self.min..=self.max).contains(&tier)
    }
}

/// The home folder lies in a temp folder, which must not make it count as disposable.
pub fn places() -> Places {
    let (home, project) = ("/tmp/beckon-absent/home", "/tmp/beckon-absent/home/project");
    Places {
        project: project.into(),
        cwd: project.into(),
        home: home.into(),
        beckon: vec![format!("{home}/.config/beckon").into()],
    }
}

pub fn rate_all(lines: &str) -> Vec<(Case, Rating)> {
    let rater = Rater::new(places(), &RiskSettings::default());
    let rate = |line: &str| {
        let case: Case = serde_json::from_str(line).unwrap_or_else(|error| panic!("{error} in {line}"));
        let rating = rater.rate(&Action::Shell { command: case.command.clone() });
        (case, rating)
    };
    lines.lines().map(rate).collect()
}
