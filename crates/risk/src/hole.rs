//! Parts of a word whose value the text does not give.
//!
//! A hole is written into the word between two Unicode noncharacters, so it survives being joined to a
//! path, handed to `bash -c` and parsed again. Requests are cleared of those characters first.

use std::borrow::Cow;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hole {
    /// A variable from the environment; the hole carries its name.
    Variable,
    /// What some command prints.
    Output,
    Download,
    /// Unknown but tame, like a date or a user name: it cannot lead a path elsewhere.
    Label,
    /// The process id of a job that the request itself started.
    Job,
}

const MARKS: [char; 5] = ['\u{FDD0}', '\u{FDD1}', '\u{FDD2}', '\u{FDD3}', '\u{FDD4}'];
const END: char = '\u{FDD5}';

impl Hole {
    pub fn text(self) -> String {
        self.named("")
    }

    pub fn named(self, name: &str) -> String {
        format!("{}{name}{END}", self.mark())
    }

    pub fn is_in(self, text: &str) -> bool {
        text.contains(self.mark())
    }

    fn mark(self) -> char {
        MARKS[self as usize]
    }
}

/// Whether `text` holds a hole that could stand for anything.
pub fn is_unknown(text: &str) -> bool {
    !text.is_ascii() && text.contains(&MARKS[..3])
}

pub fn is_any_in(text: &str) -> bool {
    text.contains(END)
}

pub fn starts_unknown(text: &str) -> bool {
    text.starts_with(&MARKS[..3])
}

/// The names of the environment variables in `text`.
pub fn variables(text: &str) -> impl Iterator<Item = &str> {
    text.split(Hole::Variable.mark()).skip(1).filter_map(|rest| Some(rest.split_once(END)?.0))
}

/// `text` for people: a variable as `$NAME`, any other hole as an ellipsis.
pub fn shown(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let show = |character| match character {
        END => None,
        _ if character == Hole::Variable.mark() => Some('$'),
        _ if MARKS.contains(&character) => Some('…'),
        _ => Some(character),
    };
    text.chars().filter_map(show).collect()
}

/// Keeps a request from forging holes.
pub fn cleared(text: &str) -> Cow<'_, str> {
    let reserved = |character| (MARKS[0]..=END).contains(&character);
    if text.is_ascii() { text.into() } else { text.replace(reserved, "\u{FFFD}").into() }
}
