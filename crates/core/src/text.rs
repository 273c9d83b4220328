//! Keeps text from agents and users as text: nothing in it can move a cursor, reorder a line or hide.

use std::fmt::Write;

/// Spells out control, direction and invisible characters. Line breaks and tabs stay.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        push_visible(&mut shown, character);
    }
    shown
}

/// As [`visible`], on one line of at most about `limit` characters. Reads no further than it shows.
pub fn one_line(text: &str, limit: usize) -> String {
    let mut shown = String::new();
    let mut count = 0;
    let mut gap = false;
    for character in text.trim().chars() {
        if matches!(character, ' ' | '\t' | '\r' | '\n') {
            gap = true;
            continue;
        }
        if count >= limit {
            shown.push('…');
            break;
        }
        if std::mem::take(&mut gap) {
            shown.push(' ');
            count += 1;
        }
        push_visible(&mut shown, character);
        count += 1;
    }
    shown
}

/// "1 file", "3 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a, b and c".
pub fn list(items: &[impl AsRef<str>]) -> String {
    let words: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            let has_clauses = rest.iter().any(|item| item.contains(", ") || item.contains(" and "));
            format!("{}{} and {last}", rest.join(", "), if has_clauses { "," } else { "" })
        }
        _ => words.concat(),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// "40 seconds", "12 minutes", "1 hour 5 minutes".
pub fn duration(milliseconds: u64) -> String {
    let seconds = (milliseconds / 1000) as usize;
    match (seconds / 3600, seconds / 60 % 60) {
        (0, 0) => counted(seconds, "second"),
        (0, minutes) => counted(minutes, "minute"),
        (hours, 0) | (hours @ 10.., _) => counted(hours, "hour"),
        (hours, minutes) => format!("{} {}", counted(hours, "hour"), counted(minutes, "minute")),
    }
}

/// Ends `text` with a full stop, unless it already ends like a sentence.
pub fn sentence(text: &str) -> String {
    let ended = text.is_empty() || text.ends_with(['.', '?', '!', '…', '。', '？', '！']);
    format!("{text}{}", if ended { "" } else { "." })
}

fn push_visible(shown: &mut String, character: char) {
    if is_hidden(character) {
        let _ = write!(shown, "<U+{:04X}>", u32::from(character));
    } else {
        shown.push(character);
    }
}

/// The two joiners (U+200C, U+200D) are left alone: Persian, Indic scripts and emoji need them.
fn is_hidden(character: char) -> bool {
    (character.is_control() && !matches!(character, '\n' | '\t'))
        || matches!(character,
            '\u{AD}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{180E}' | '\u{200B}' | '\u{200E}' | '\u{200F}'
            | '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{3164}' | '\u{FEFF}' | '\u{FFA0}'
            | '\u{FFF9}'..='\u{FFFB}' | '\u{E0000}'..='\u{E007F}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_and_direction_characters_are_spelled_out() {
        assert_eq!(visible("a\x1b[2J\rb\u{202E}c\u{9b}"), "a<U+001B>[2J<U+000D>b<U+202E>c<U+009B>");
        assert_eq!(visible("日本語\tمرحبا\n👩‍💻"), "日本語\tمرحبا\n👩‍💻");
    }

    #[test]
    fn one_line_folds_space_and_marks_a_cut() {
        assert_eq!(one_line("  a\r\n\n b\tc ", 20), "a b c");
        assert_eq!(one_line("abcdef", 3), "abc…");
        assert_eq!(one_line("abc", 3), "abc");
    }
}
