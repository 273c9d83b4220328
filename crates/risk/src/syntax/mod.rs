//! Command text → a small tree of our own, which keeps only what decides what runs.

mod bash;
mod powershell;
mod scan;
mod word;

use std::sync::Arc;

pub use self::word::unescape;
use crate::effect::Unreadable;

pub const MAX_BYTES: usize = 32 * 1024;
pub const MAX_DEPTH: usize = 8;
/// The parser looks for the end of each `{`, which takes quadratic time if they never close.
const MAX_OPEN_BRACES: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Bash,
    PowerShell,
    /// The Windows command prompt, as reached through `cmd /c`.
    Cmd,
}

/// What cannot be read comes back as a [`Node::Unreadable`] in its place.
pub fn parse(text: &str, dialect: Dialect) -> Node {
    if text.len() > MAX_BYTES || open_braces(text) > MAX_OPEN_BRACES {
        return Node::Unreadable(Unreadable::TooComplex);
    }
    match dialect {
        Dialect::Bash => bash::parse(text),
        Dialect::PowerShell | Dialect::Cmd => powershell::parse(text, dialect),
    }
}

fn open_braces(text: &str) -> usize {
    let depths = text.bytes().scan(0_usize, |open, byte| {
        *open = (*open + usize::from(byte == b'{')).saturating_sub(usize::from(byte == b'}'));
        Some(*open)
    });
    depths.max().unwrap_or(0)
}

#[derive(Debug)]
pub enum Node {
    Command(Command),
    Pipeline(Vec<Node>),
    Sequence(Vec<Node>),
    /// What follows `&&`: it runs if all went well.
    Then(Box<Node>),
    /// A branch or a loop body: it may not run.
    Maybe(Box<Node>),
    Subshell(Box<Node>),
    Redirected(Box<Node>, Vec<Redirect>),
    For {
        variable: String,
        items: Vec<Word>,
        body: Box<Node>,
    },
    Function {
        name: String,
        body: Arc<Node>,
    },
    /// Words that are expanded and then only compared, as in `[[ … ]]`.
    Expand(Vec<Word>),
    /// Words whose values are the output, as in a PowerShell expression.
    Value(Vec<Word>),
    Unreadable(Unreadable),
}

#[derive(Debug, Default)]
pub struct Command {
    pub assignments: Vec<Assignment>,
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
}

#[derive(Debug)]
pub struct Assignment {
    pub name: String,
    /// One word, or the elements of an array.
    pub values: Vec<Word>,
    pub is_array: bool,
    pub appends: bool,
}

#[derive(Debug)]
pub enum Redirect {
    Read(Word),
    Write {
        target: Word,
        appends: bool,
        is_output: bool,
    },
    /// A heredoc or here-string.
    Text(Word),
}

pub type Word = Vec<Part>;

#[derive(Debug)]
pub enum Part {
    Bare(String),
    Quoted(String),
    /// `$name`, or `${name<operator><argument>}`.
    Variable {
        name: String,
        operator: String,
        argument: Word,
        quoted: bool,
    },
    Output {
        script: Node,
        quoted: bool,
    },
    /// `<(…)` or `>(…)`.
    Process(Node),
    /// Gives a number, though substitutions inside it still run.
    Arithmetic(Word),
}

impl Part {
    fn variable(name: &str, quoted: bool) -> Part {
        Part::Variable { name: name.into(), operator: String::new(), argument: Vec::new(), quoted }
    }
}

/// Adds a character to the word's last part, if that is text quoted in the same way.
fn push_text(word: &mut Word, character: char, quoted: bool) {
    match (word.last_mut(), quoted) {
        (Some(Part::Quoted(text)), true) | (Some(Part::Bare(text)), false) => text.push(character),
        (_, true) => word.push(Part::Quoted(character.into())),
        (_, false) => word.push(Part::Bare(character.into())),
    }
}

/// The length of the identifier that `text` starts with.
fn name_length(text: &str) -> usize {
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

/// Splits `NAME=value`.
pub fn split_assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| !name.is_empty() && name_length(name) == name.len())
}
