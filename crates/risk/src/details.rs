//! The full text behind a sentence.

use std::time::Duration;

use beckon_core::action::{Action, Details, DetailsFormat};

use crate::edit::{Before, Change, LARGEST_COMPARED};
use crate::{Rater, stakes, tools};

pub fn of(rater: &Rater, action: &Action, time_allowed: Duration) -> Details {
    let mut stakes = Vec::from_iter(rater.rules_fault().map(String::from));
    let mut is_cut = false;
    let mut shown = |text: &str| {
        is_cut |= text.len() > LARGEST_COMPARED;
        text[..text.floor_char_boundary(LARGEST_COMPARED)].to_owned()
    };
    let (format, text) = match action {
        Action::Shell { command } | Action::PowerShell { command } => {
            stakes.extend(stakes::look_up(&rater.ground, &tools::steps(rater, action), time_allowed));
            (DetailsFormat::Command, shown(command))
        }
        Action::Write { .. } | Action::Edit { .. } => {
            let change = Change::of(rater, action);
            if change.as_ref().is_some_and(|change| matches!(change.before, Before::Unread)) {
                stakes.push(
                    "This replaces something that is too large to compare, or is not a text file.".into(),
                );
            }
            (DetailsFormat::Diff, change.map(|change| unified(&change, &mut shown)).unwrap_or_default())
        }
        Action::Patch { files } => {
            let diffs = files.iter().map(|file| {
                header(file.from.as_deref(), file.to.as_deref()) + file.hunks.trim_end_matches('\n') + "\n"
            });
            (DetailsFormat::Diff, shown(&diffs.collect::<String>()))
        }
        Action::Read { path: text } | Action::Fetch { url: text } | Action::WebSearch { query: text } => {
            (DetailsFormat::Plain, shown(text))
        }
        Action::List { path, glob } => {
            (DetailsFormat::Plain, shown(&format!("Folder: {path}\nNames: {glob}")))
        }
        Action::Search { path, pattern, glob } => {
            let names = glob.as_ref().map(|glob| format!("\nNames: {glob}")).unwrap_or_default();
            (DetailsFormat::Plain, shown(&format!("Pattern: {pattern}\nIn: {path}{names}")))
        }
        Action::Tool { server, name, input } => {
            let server = server.as_ref().map(|server| format!("Server: {server}\n")).unwrap_or_default();
            (DetailsFormat::Plain, format!("{server}Tool: {name}\n{}", shown(input)))
        }
    };
    if is_cut {
        stakes.push("Only the first megabyte is shown.".into());
    }
    Details { format, text, stakes }
}

fn unified(change: &Change, shown: &mut impl FnMut(&str) -> String) -> String {
    let path = shown(change.path);
    let old_name = (!matches!(change.before, Before::Missing)).then_some(&*path);
    let diff = change.diff();
    let hunks = diff.as_ref().map(|diff| diff.unified_diff().to_string()).unwrap_or_else(|| {
        let (old, new) = (shown(change.old_text()), shown(&change.after));
        let range = |text: &str| format!("{},{}", usize::from(!text.is_empty()), text.lines().count());
        let marked = |mark, text: &str| {
            text.split_terminator('\n').flat_map(|line| [mark, line, "\n"]).collect::<String>()
        };
        format!("@@ -{} +{} @@\n{}{}", range(&old), range(&new), marked("-", &old), marked("+", &new))
    });
    header(old_name, Some(&path)) + &hunks
}

fn header(from: Option<&str>, to: Option<&str>) -> String {
    // A line break in a name must not pass for a line of the diff.
    let [from, to] = [from, to].map(|name| name.unwrap_or("/dev/null").replace('\n', "<U+000A>"));
    format!("--- {from}\n+++ {to}\n")
}
