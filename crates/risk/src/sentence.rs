//! Findings → one rating: the riskiest effect first, and every high-risk one named.

use std::cmp::Reverse;

use beckon_core::text::{counted, sentence};
use beckon_core::tier::{Rating, Tier};

use crate::effect::Kind;
use crate::judge::{Clause, Finding};
use crate::speak::{capitalised, list};

const MOST_WORDS: usize = 25;
const MOST_OBJECTS: usize = 3;

pub fn rating(findings: &[Finding]) -> Rating {
    let tier = findings.iter().map(|finding| finding.tier).max().unwrap_or(Tier::Low);
    let groups = worth_saying(findings, tier);
    if groups.is_empty() {
        return Rating { tier, summary: "Changes nothing.".into() };
    }
    // Give up particulars, from the least risky end, until it is short enough.
    let mut in_full = groups.len().min(4);
    loop {
        let summary = compose(&groups, in_full);
        if in_full == 1 || summary.split(' ').count() <= MOST_WORDS {
            return Rating { tier, summary };
        }
        in_full -= 1;
    }
}

/// The riskiest finding's clause, which starts with a lower-case verb.
pub fn leading_clause(findings: &[Finding]) -> Option<(Tier, String)> {
    let tier = findings.iter().map(|finding| finding.tier).max()?;
    worth_saying(findings, tier).first().map(|group| (tier, group.text()))
}

/// Findings that share a clause but for its object.
struct Group<'a> {
    tier: Tier,
    kind: Kind,
    clause: &'a Clause,
    objects: Vec<&'a str>,
}

fn worth_saying(findings: &[Finding], tier: Tier) -> Vec<Group<'_>> {
    let has_main = findings.iter().any(|finding| finding.tier == tier && !finding.aside);
    let is_said = |finding: &&Finding| {
        (finding.tier > Tier::Low || tier == Tier::Low)
            && (!finding.aside || (!has_main && finding.tier == tier))
    };
    let mut groups: Vec<Group> = Vec::new();
    for Finding { tier, kind, clause, .. } in findings.iter().filter(is_said) {
        let same = groups.iter_mut().find(|group| {
            let own = group.clause;
            (group.tier, &own.verb, own.noun, &own.place, own.remark)
                == (*tier, &clause.verb, clause.noun, &clause.place, clause.remark)
        });
        match same {
            Some(group) if group.objects.contains(&clause.object.as_str()) => {}
            Some(group) => group.objects.push(&clause.object),
            None => groups.push(Group { tier: *tier, kind: *kind, clause, objects: vec![&clause.object] }),
        }
    }
    // Routine steps are easiest to follow in the order in which they happen.
    groups.sort_by_key(|group| Reverse((group.tier, group.tier.needs_confirmation().then_some(group.kind))));
    if !has_main {
        groups.dedup_by_key(|group| group.tier);
    }
    groups
}

fn compose(groups: &[Group], in_full: usize) -> String {
    let mut clauses: Vec<String> = groups[..in_full].iter().map(Group::text).collect();
    let (risky, routine): (Vec<_>, Vec<_>) =
        groups[in_full..].iter().partition(|group| group.tier.needs_confirmation());
    for group in risky {
        let brief = group.kind.brief();
        if !clauses.iter().any(|clause| clause == brief) {
            clauses.push(brief.into());
        }
    }
    if !routine.is_empty() {
        clauses.push(match groups[0].tier {
            Tier::Low => format!("makes {}", counted(routine.len(), "other check")),
            Tier::Medium => format!("takes {}", counted(routine.len(), "other routine step")),
            _ => format!("takes {}", counted(routine.len(), "routine step")),
        });
    }
    if !groups[0].tier.needs_confirmation() || clauses.len() == 1 {
        return sentence(&capitalised(&list(&clauses)));
    }
    format!("{} Also {}", sentence(&capitalised(&clauses[0])), sentence(&list(&clauses[1..])))
}

impl Group<'_> {
    fn text(&self) -> String {
        let Clause { verb, noun, place, remark, extent, .. } = self.clause;
        let count = self.objects.len();
        let remark = if count > 1 {
            &remark.replace("its ", "their ").replace("controls", "control")
        } else {
            *remark
        };
        let objects = match (count, *noun) {
            (1, _) if self.objects[0].is_empty() => return format!("{verb}{place}{remark}"),
            (..=MOST_OBJECTS, "") => list(&self.objects),
            (..=MOST_OBJECTS, _) => {
                format!("the {noun}{} {}", if count > 1 { "s" } else { "" }, list(&self.objects))
            }
            _ => {
                let unnamed = if self.kind == Kind::Unknown { "program" } else { "path" };
                let all = counted(count, if noun.is_empty() { unnamed } else { noun });
                return format!("{verb} {all}{place}{remark}, including {}", list(&self.objects[..2]));
            }
        };
        format!("{verb} {objects}{place}{remark}{extent}")
    }
}
