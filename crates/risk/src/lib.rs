//! A requested action → its effects → a tier and a sentence. Never runs any part of a command.

use std::path::PathBuf;

use beckon_core::action::{Action, Details, DetailsFormat, Grant};
use beckon_core::settings::risk::RiskSettings;
use beckon_core::tier::{Rating, Tier};

/// Where a request was made.
#[derive(Debug, Clone)]
pub struct Places {
    pub project: PathBuf,
    pub cwd: PathBuf,
    pub home: PathBuf,
    /// Beckon's own settings, data and socket folders.
    pub beckon: Vec<PathBuf>,
}

/// Rates requests made in one place, by the user's rules and the project's.
#[derive(Debug, Clone)]
pub struct Rater {}

impl Rater {
    pub fn new(_places: Places, _settings: &RiskSettings) -> Rater {
        Rater {}
    }

    pub fn rate(&self, _action: &Action) -> Rating {
        Rating { tier: Tier::High, summary: "Does something that Beckon cannot read.".into() }
    }

    /// Rates all that the grants together would let through. The summary completes "Always allow …".
    pub fn rate_grants(&self, _grants: &[Grant]) -> Rating {
        Rating { tier: Tier::High, summary: "something that Beckon cannot read".into() }
    }

    /// The full command or diff, and what is at stake. Looks at the disk for up to 50 ms.
    pub fn details(&self, action: &Action) -> Details {
        Details { format: DetailsFormat::Plain, text: format!("{action:?}"), stakes: Vec::new() }
    }
}
