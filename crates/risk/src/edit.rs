//! What a write or an edit does to a file's lines.

use std::borrow::Cow;
use std::io::ErrorKind;
use std::time::Duration;

use beckon_core::action::{Action, FileChange, Replacement};
use beckon_core::text::counted;
use similar::{ChangeTag, TextDiff};

use crate::effect::Kind;
use crate::judge::Finding;
use crate::place::names;
use crate::{Rater, disk, tools};

/// Larger texts are not compared line by line.
pub const LARGEST_COMPARED: usize = 1 << 20;
/// Past this, a comparison settles for a longer diff than the shortest.
const COMPARING_TIME: Duration = Duration::from_millis(20);
const ALWAYS_QUICK: usize = 8 * 1024;

pub struct Change<'a> {
    pub path: &'a str,
    pub before: Before,
    pub after: Cow<'a, str>,
}

pub enum Before {
    Missing,
    Text(String),
    /// Too large, not text, or not a regular file.
    Unread,
}

impl<'a> Change<'a> {
    pub fn of(rater: &Rater, action: &'a Action) -> Option<Change<'a>> {
        let read =
            |path: &str| disk::read_text(&tools::on_disk(&rater.ground, path), LARGEST_COMPARED as u64);
        match action {
            Action::Write { path, content } => {
                let before = match read(path) {
                    Ok(text) => Before::Text(text),
                    Err(error) if error.kind() == ErrorKind::NotFound => Before::Missing,
                    Err(_) => Before::Unread,
                };
                Some(Change { path, before, after: content.into() })
            }
            Action::Edit { path, replacements } => {
                let whole = read(path).ok().and_then(|text| Some((replaced(&text, replacements)?, text)));
                let (after, before) = whole.unwrap_or_else(|| {
                    (pieces(replacements, |each| &each.new), pieces(replacements, |each| &each.old))
                });
                Some(Change { path, before: Before::Text(before), after: after.into() })
            }
            _ => None,
        }
    }

    pub fn old_text(&self) -> &str {
        if let Before::Text(text) = &self.before { text } else { "" }
    }

    pub fn diff(&self) -> Option<TextDiff<'_, '_, '_, str>> {
        let (old, new) = (self.old_text(), &*self.after);
        let mut config = TextDiff::configure();
        if old.len() + new.len() > ALWAYS_QUICK {
            config.timeout(COMPARING_TIME);
        }
        (!old.is_empty() && old.len().max(new.len()) <= LARGEST_COMPARED).then(|| config.diff_lines(old, new))
    }

    /// Lines added, and lines removed.
    fn counts(&self) -> (usize, usize) {
        let Some(diff) = self.diff() else { return (line_count(&self.after), line_count(self.old_text())) };
        let count = |tag| diff.iter_all_changes().filter(|change| change.tag() == tag).count();
        (count(ChangeTag::Insert), count(ChangeTag::Delete))
    }

    /// Whether it takes Beckon's hooks out of an agent's settings, or turns them off.
    fn unhooks(&self) -> bool {
        let (old, new) = (self.old_text(), &*self.after);
        let hooks = |text: &str| text.matches("beckon").count();
        names::holds_agent_hooks(&format!("/{}", self.path.replace('\\', "/").to_lowercase()))
            && (hooks(new) < hooks(old)
                || (new.contains("disableAllHooks") && !old.contains("disableAllHooks")))
    }
}

fn line_count(text: &str) -> usize {
    text.bytes().filter(|&byte| byte == b'\n').count()
        + usize::from(!text.is_empty() && !text.ends_with('\n'))
}

/// `None` if a replacement does not apply, or the work would be out of proportion.
fn replaced(text: &str, replacements: &[Replacement]) -> Option<String> {
    let mut allowance = 16 * LARGEST_COMPARED;
    replacements.iter().try_fold(text.to_owned(), |text, Replacement { old, new, everywhere }| {
        let times = if *everywhere { text.matches(old).count() } else { usize::from(text.contains(old)) };
        allowance = allowance.checked_sub(text.len() + times.saturating_mul(new.len()))?;
        (times > 0 && !old.is_empty()).then(|| text.replacen(old, new, times))
    })
}

fn pieces(replacements: &[Replacement], side: impl Fn(&Replacement) -> &String) -> String {
    let texts = replacements.iter().map(side).filter(|text| !text.is_empty());
    texts.flat_map(|text| [text.as_str(), if text.ends_with('\n') { "" } else { "\n" }]).collect()
}

fn as_edit(files: &[FileChange]) -> Option<Action> {
    let [FileChange { from, to: Some(path), hunks }] = files else { return None };
    let side = |mark| {
        hunks.lines().filter_map(|line| line.strip_prefix(mark)).flat_map(|line| [line, "\n"]).collect()
    };
    Some(match from {
        None => Action::Write { path: path.clone(), content: side('+') },
        Some(_) => Action::Edit {
            path: path.clone(),
            replacements: vec![Replacement { old: side('-'), new: side('+'), everywhere: false }],
        },
    })
}

/// Completes the clause about the file with how many lines change.
pub fn add_line_counts(rater: &Rater, action: &Action, findings: &mut Vec<Finding>) {
    // A patch of one file reads as the write or edit that it is.
    let single = if let Action::Patch { files } = action { as_edit(files) } else { None };
    let Some(change) = Change::of(rater, single.as_ref().unwrap_or(action)) else { return };
    if let Some(finding) = findings.last_mut().filter(|finding| finding.kind.is_recognised()) {
        let (added, removed) = change.counts();
        let lines = |count| counted(count, "line");
        let clause = &mut finding.clause;
        clause.extent = match (&change.before, added, removed) {
            (Before::Missing, ..) => format!(", with {}", lines(added)),
            (Before::Unread, ..) => format!(", replacing it with {}", lines(added)),
            (_, 0, 0) => ", changing nothing".into(),
            (_, _, 0) => format!(", adding {}", lines(added)),
            (_, 0, _) => format!(", removing {}", lines(removed)),
            _ => format!(", adding {} and removing {removed}", lines(added)),
        };
        if clause.verb == "writes" {
            clause.verb =
                if matches!(change.before, Before::Missing) { "creates" } else { "rewrites" }.into();
        }
    }
    if change.unhooks() {
        findings.push(Finding::of(Kind::Beckon, "removes or turns off Beckon's hooks"));
    }
}
