//! A requested action → its effects → a tier and a sentence. Never runs any part of a command.
//!
//! `syntax` parses, `walk` follows the tree as a shell would, `programs` and `code` say what each part does,
//! `judge` gives each effect a tier and a clause, and `sentence` joins the clauses.

mod code;
mod details;
mod disk;
mod edit;
mod effect;
mod grants;
mod hole;
mod judge;
mod pattern;
mod place;
mod programs;
mod rules;
mod sentence;
mod speak;
mod stakes;
mod syntax;
mod tools;
mod walk;

use std::path::PathBuf;

use beckon_core::action::{Action, Details, Grant};
use beckon_core::settings::risk::RiskSettings;
use beckon_core::tier::Rating;

use crate::effect::Step;
use crate::judge::Finding;
use crate::place::Ground;
use crate::rules::Rules;
use crate::walk::Walker;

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
pub struct Rater {
    ground: Ground,
    rules: Rules,
}

/// For a command that comes with no word of its shell. An agent's request always has one.
pub fn begins_with_cmdlet(command: &str) -> bool {
    let first = command.split_whitespace().next().unwrap_or_default();
    first.starts_with(char::is_uppercase)
        && first.contains('-')
        && programs::table::find(&first.to_lowercase()).is_some()
}

impl Rater {
    pub fn new(places: Places, settings: &RiskSettings) -> Rater {
        let ground = Ground::new(&places);
        Rater { rules: Rules::new(settings, &places.project, &ground), ground }
    }

    pub fn rate(&self, action: &Action) -> Rating {
        sentence::rating(&self.findings(action))
    }

    /// As [`Rater::rate`], leaving out unknown programs and tools and unreadable text, which are high risk only
    /// because we cannot tell. Also names the riskiest kind of effect. `None` if nothing else is left.
    pub fn rate_recognised(&self, action: &Action) -> Option<(Rating, &'static str)> {
        let mut findings = self.judge(&tools::steps(self, action));
        findings.retain(|finding| finding.kind.is_recognised());
        let riskiest = findings.iter().max_by_key(|finding| (finding.tier, finding.kind))?;
        Some((sentence::rating(&findings), riskiest.kind.noun()))
    }

    /// Rates all that the grants together would let through. The summary completes "Always allow …".
    pub fn rate_grants(&self, grants: &[Grant]) -> Rating {
        grants::rate(self, grants)
    }

    /// The full command or diff, and what is at stake. Looks at the disk for up to 50 ms.
    pub fn details(&self, action: &Action) -> Details {
        details::of(self, action, stakes::TIME_ALLOWED)
    }

    /// Why the project's own rule file is not being used, and what to do about it.
    pub fn rules_fault(&self) -> Option<&str> {
        self.rules.fault.as_deref()
    }

    fn findings(&self, action: &Action) -> Vec<Finding> {
        let mut findings = self.judge(&tools::steps(self, action));
        edit::add_line_counts(self, action, &mut findings);
        if self.rules.fault.is_some() {
            findings.push(judge::broken_rules());
        }
        findings
    }

    fn judge(&self, steps: &[Step]) -> Vec<Finding> {
        judge::judge(steps, &self.ground, &self.rules)
    }

    fn walker(&self) -> Walker<'_> {
        Walker::new(&self.ground, &self.rules)
    }
}
