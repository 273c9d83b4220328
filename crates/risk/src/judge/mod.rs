//! Effects → findings: a tier and a clause for each.

mod files;

use std::collections::HashSet;

use beckon_core::tier::Tier;

use crate::effect::{Effect, Kind, Site, Step, Unreadable};
use crate::place::Ground;
use crate::rules::Rules;

/// Deleting more named project files than this is losing work rather than tidying.
const FEW_FILES: usize = 2;

#[derive(Debug, Clone)]
pub struct Finding {
    pub tier: Tier,
    pub kind: Kind,
    pub clause: Clause,
    pub aside: bool,
}

/// Reads "`verb` the `noun` `object` `place``remark`". Clauses that differ only in their object are joined.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Clause {
    pub verb: String,
    pub noun: &'static str,
    pub object: String,
    /// Where to, as whom and on which machine, starting with a space.
    pub place: String,
    /// Why it matters, starting with a comma.
    pub remark: &'static str,
    /// How much changes, starting with a comma.
    pub extent: String,
}

impl Finding {
    pub fn of(kind: Kind, phrase: &str) -> Finding {
        Finding {
            tier: kind.tier(),
            kind,
            clause: Clause { verb: phrase.into(), ..Clause::default() },
            aside: false,
        }
    }
}

/// The rules that we cannot read might have raised the tier.
pub fn broken_rules() -> Finding {
    Finding::of(Kind::Unreadable, "cannot be checked against the project's rules, as .beckon.toml is faulty")
}

pub fn judge(steps: &[Step], ground: &Ground, rules: &Rules) -> Vec<Finding> {
    let mut seen = HashSet::new();
    let distinct: Vec<_> = steps.iter().filter(|step| steps.len() == 1 || seen.insert(*step)).collect();
    // A source that is used twice is said once, and one destination would hide the other.
    let may_fold = distinct.len() == steps.len();
    let mut findings: Vec<Finding> = Vec::new();
    for step in distinct {
        let Some(found) = finding(step, ground, rules) else { continue };
        let is_transfer = matches!(step.effect, Effect::Transfer { .. });
        if !(may_fold && is_transfer && fold_into_source(&found, &mut findings)) {
            findings.push(found);
        }
    }
    let is_named_delete =
        |finding: &Finding| finding.kind == Kind::Clean && finding.clause.noun == files::NAMED_FILE;
    if findings.iter().filter(|finding| is_named_delete(finding)).count() > FEW_FILES {
        for finding in findings.iter_mut().filter(|finding| is_named_delete(finding)) {
            (finding.kind, finding.tier) = (Kind::Delete, Kind::Delete.tier());
        }
    }
    findings
}

/// A risky source is said in any case, so it takes the destination too: "copies the secrets in .env to a".
fn fold_into_source(transfer: &Finding, earlier: &mut [Finding]) -> bool {
    // The target's finding comes between the two.
    let Some(source) = earlier.iter_mut().nth_back(1) else { return false };
    let (verb, rest) =
        source.clause.verb.split_at(source.clause.verb.find(' ').unwrap_or(source.clause.verb.len()));
    let is_its_source = matches!(verb, "reads" | "moves") && source.clause.object == transfer.clause.object;
    let folds = is_its_source && source.tier > transfer.tier && source.clause.remark.is_empty();
    if folds {
        source.clause.verb = format!("{}{rest}", transfer.clause.verb);
        source.clause.place.clone_from(&transfer.clause.place);
    }
    folds
}

fn finding(step: &Step, ground: &Ground, rules: &Rules) -> Option<Finding> {
    let said = |phrase: &str| Clause { verb: phrase.into(), ..Clause::default() };
    let (mut kind, mut clause) = match &step.effect {
        Effect::File { access, path } => files::judge(*access, path, ground, rules)?,
        Effect::Transfer { verb, what, destination } => {
            (Kind::Change, Clause { object: what.clone(), place: format!(" to {destination}"), ..said(verb) })
        }
        Effect::Act { kind, phrase } => (*kind, said(phrase)),
        Effect::Ruled { phrase, .. } => (Kind::Ruled, said(phrase)),
        Effect::UnknownProgram { name } => (
            Kind::Unknown,
            Clause { object: name.clone(), remark: ", which Beckon does not know", ..said("runs") },
        ),
        Effect::Unreadable(Unreadable::Syntax) => {
            (Kind::Unreadable, said("runs a command that Beckon cannot parse"))
        }
        Effect::Unreadable(Unreadable::TooComplex) => {
            (Kind::Unreadable, said("runs a command too long or complex for Beckon to read"))
        }
    };
    let mut tier = if let Effect::Ruled { tier, .. } = step.effect { tier } else { kind.tier() };
    let aside = step.aside && !tier.needs_confirmation();
    if step.as_root {
        clause.place.push_str(" as root");
    }
    match &step.site {
        Site::Here => {}
        Site::Container(name) => clause.place.push_str(&format!(" in {name}")),
        Site::Remote(name) => clause.place.push_str(&format!(" on {name}")),
    }
    if step.site != Site::Here && clause.remark == files::OUTSIDE {
        clause.remark = "";
    }
    if !tier.needs_confirmation() && (step.as_root || matches!(step.site, Site::Remote(_))) {
        kind = if step.as_root { Kind::System } else { Kind::Remote };
        tier = kind.tier();
    }
    Some(Finding { tier, kind, clause, aside })
}
