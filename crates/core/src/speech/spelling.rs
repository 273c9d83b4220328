//! Text in which every mark matters. Voices skip punctuation, and `rm -rf /` is not `rm rf`.

use super::markdown;
use crate::action::{Details, DetailsFormat};
use crate::text::{one_line, visible};

const LIMIT_BYTES: usize = 4000;

/// The full text, and what would be lost.
pub fn details(details: &Details) -> String {
    let start = &details.text[..details.text.floor_char_boundary(LIMIT_BYTES)];
    let mut parts = vec![match details.format {
        DetailsFormat::Command => format!("{}.", spelled(&visible(start.trim()))),
        DetailsFormat::Diff => diff(&visible(start)),
        DetailsFormat::Markdown => markdown::reply(start),
        DetailsFormat::Plain => visible(start.trim()),
    }];
    if start.len() < details.text.len() {
        parts.push("There is more, too long to read aloud. Read it as text before you answer.".to_owned());
    }
    parts.extend(details.stakes.iter().map(|stake| visible(stake)));
    parts.join(" ")
}

/// The echo of a key or a paste.
pub(super) fn typed(text: &str) -> String {
    match text {
        " " => "space".to_owned(),
        _ if text.chars().count() == 1 => spelled(&visible(text)),
        _ => one_line(text, 200),
    }
}

fn diff(text: &str) -> String {
    let mut in_hunk = false;
    let mut lines = Vec::new();
    for line in text.lines() {
        let (lead, rest) = match line.split_at_checked(1) {
            _ if line.starts_with("@@") => {
                in_hunk = true;
                continue;
            }
            _ if !in_hunk && line.starts_with("--- ") => continue,
            _ if !in_hunk && line.starts_with("+++ ") => ("In ", &line[4..]),
            Some(("+", rest)) => ("Adds: ", rest),
            Some(("-", rest)) => ("Removes: ", rest),
            Some((" ", _)) if in_hunk => continue,
            _ => ("", line),
        };
        let words = if rest.trim().is_empty() { "blank line".to_owned() } else { spelled(rest) };
        lines.push(format!("{lead}{words}."));
    }
    lines.join(" ")
}

fn spelled(text: &str) -> String {
    let mut spoken = String::new();
    let mut previous = ' ';
    for character in text.chars() {
        match name(character) {
            Some(name) => spoken.extend([" ", name, " "]),
            // "/ tmp" and "/tmp" must not sound alike.
            None if matches!(character, ' ' | '\t') && matches!(previous, '/' | '~' | '*' | '.') => {
                spoken.push_str(" space ");
            }
            None if matches!(character, ' ' | '\t') && !previous.is_whitespace() => spoken.push_str(", "),
            None => spoken.push(character),
        }
        previous = character;
    }
    spoken.split_whitespace().collect::<Vec<_>>().join(" ").replace(" ,", ",")
}

#[rustfmt::skip]
fn name(character: char) -> Option<&'static str> {
    Some(match character {
        '!' => "bang", '"' => "quote", '#' => "hash", '$' => "dollar", '%' => "percent", '&' => "ampersand",
        '\'' => "single quote", '(' => "left paren", ')' => "right paren", '*' => "star", '+' => "plus",
        ',' => "comma", '-' => "dash", '.' => "dot", '/' => "slash", ':' => "colon", ';' => "semicolon",
        '<' => "less than", '=' => "equals", '>' => "greater than", '?' => "question mark", '@' => "at sign",
        '[' => "left bracket", '\\' => "backslash", ']' => "right bracket", '^' => "caret", '_' => "underscore",
        '`' => "backtick", '{' => "left brace", '|' => "pipe", '}' => "right brace", '~' => "tilde",
        '\n' => "new line,",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(format: DetailsFormat, text: &str, spoken: &str) {
        assert_eq!(details(&Details { format, text: text.to_owned(), stakes: Vec::new() }), spoken);
    }

    #[test]
    fn a_command_is_read_with_its_punctuation() {
        check(DetailsFormat::Command, "rm -rf /tmp", "rm, dash rf, slash tmp.");
        check(DetailsFormat::Command, "rm -rf / tmp", "rm, dash rf, slash space tmp.");
        check(DetailsFormat::Command, "a|b\nc", "a pipe b new line, c.");
    }

    #[test]
    fn a_diff_is_read_as_its_changes() {
        let diff = "--- a.sql\n+++ a.sql\n@@ -1,2 +1,2 @@\n same\n--- old\n+x=1\n";
        check(DetailsFormat::Diff, diff, "In a dot sql. Removes: dash dash, old. Adds: x equals 1.");
    }

    #[test]
    fn a_cut_is_announced() {
        let long = Details { format: DetailsFormat::Command, text: "é".repeat(9000), stakes: Vec::new() };
        assert!(details(&long).ends_with("Read it as text before you answer."));
    }
}
