//! What flows through a pipe, as far as the text tells.

use crate::hole::Hole;
use crate::pattern::{any_of, has_word};
use crate::place::SOME_FILES;
use crate::syntax::{Node, Part, Word};

const LARGEST: usize = crate::syntax::MAX_BYTES;

#[derive(Debug, Clone, PartialEq)]
pub enum Stream {
    Nothing,
    Text(String),
    /// Paths, which may be globs, or other separate items.
    Names(Vec<String>),
    /// The contents of a file.
    File(String),
    /// What a host sent, even after filters.
    Download(String),
    Unknown,
}

impl Stream {
    /// The items that `xargs` or `read` would take from it.
    pub fn items(&self) -> Vec<String> {
        match self {
            Stream::Text(text) => text.split_whitespace().map(String::from).collect(),
            Stream::Names(names) => names.clone(),
            Stream::Download(_) => vec![Hole::Download.text()],
            Stream::Nothing | Stream::File(_) | Stream::Unknown => vec![Hole::Output.text()],
        }
    }

    /// What is left after a filter that keeps some whole lines.
    pub fn selected(&self) -> Stream {
        let some = |name: &String| match name
            .strip_suffix('*')
            .filter(|start| start.is_empty() || start.ends_with('/'))
        {
            Some(start) => format!("{start}{SOME_FILES}"),
            None => name.clone(),
        };
        match self {
            Stream::Names(names) => Stream::Names(names.iter().map(some).collect()),
            _ => self.transformed(),
        }
    }

    /// What is left after any other filter.
    pub fn transformed(&self) -> Stream {
        if matches!(self, Stream::Download(_)) { self.clone() } else { Stream::Unknown }
    }

    pub fn then(self, next: Stream) -> Stream {
        match (self, next) {
            (Stream::Nothing, only) | (only, Stream::Nothing) => only,
            (download @ Stream::Download(_), _) | (_, download @ Stream::Download(_)) => download,
            (Stream::Text(first), Stream::Text(second)) if first.len() < LARGEST => {
                Stream::Text(first + &second)
            }
            (Stream::Names(mut first), Stream::Names(second)) if first.len() < LARGEST => {
                first.extend(second);
                Stream::Names(first)
            }
            _ => Stream::Unknown,
        }
    }

    /// One of the two, without knowing which.
    pub fn or(self, other: Stream) -> Stream {
        if self == other { self } else { other.transformed() }
    }

    pub fn size(&self) -> usize {
        match self {
            Stream::Text(text) | Stream::File(text) => text.len(),
            Stream::Names(names) => names.iter().map(|name| name.len() + 8).sum(),
            _ => 0,
        }
    }
}

/// Whether the stages after `stage` keep only a count, or the names from `NAME=value` lines.
pub fn shows_only_names(stage: &Node, later: &[Node]) -> bool {
    let words = |node: &Node| match node {
        Node::Command(command) if command.redirects.is_empty() => command.words.iter().map(literal).collect(),
        _ => Vec::new(),
    };
    let Node::Command(first) = stage else { return false };
    if first.words.iter().flatten().any(|part| matches!(part, Part::Output { .. } | Part::Process(_))) {
        return false;
    }
    let program = first.words.first().map(literal).unwrap_or_default();
    if !any_of("env|printenv|set|export|cat|grep|sort", &program) {
        return false;
    }
    for stage in later.iter().take(4) {
        let words: Vec<String> = words(stage);
        let joined = words.join(" ");
        let keeps_names = "wc|wc -?|cut -d= -f1|cut -d = -f1|cut -d = -f 1|cut -d= -f 1|cut -f1 -d=|awk -F= {print $1}|\
            sed s/=.?//|sed s/=.?/=*/|grep -c *|grep -q *";
        if any_of(keeps_names, &joined) && !joined.contains(['&', '\\']) {
            return true;
        }
        match words.first().map(String::as_str) {
            Some("grep" | "egrep" | "rg")
                if any_of("env|printenv", &program) && selects_harmless_variables(&words[1..]) =>
            {
                return true;
            }
            Some("sort" | "grep") => {}
            _ => return false,
        }
    }
    false
}

fn selects_harmless_variables(arguments: &[String]) -> bool {
    let harmless = "path|*path|home|shell|lang|lc|term|user|pwd|editor|display|xdg|proxy|node|env|python*|virtual|conda|java|\
        go*|rust*|cargo|cuda|nvm|tz|tmpdir|ci|debug|port|ld|library|http|https|no|wayland|locale|cc|cflags";
    let (flags, patterns): (Vec<_>, Vec<_>) = arguments.iter().partition(|word| word.starts_with('-'));
    let is_harmless = |choice: &str| {
        let words = crate::pattern::words_of(choice);
        !words.is_empty() && words.iter().all(|word| any_of(harmless, word)) && !has_word(choice, "google")
    };
    flags.iter().all(|flag| flag[1..].chars().all(|letter| "iEFwe".contains(letter)))
        && !patterns.is_empty()
        && patterns.iter().all(|pattern| pattern.split('|').all(is_harmless))
}

/// The word's text, with a question mark for whatever is not literal.
fn literal(word: &Word) -> String {
    let text = |part: &Part| {
        if let Part::Bare(text) | Part::Quoted(text) = part { text.clone() } else { "?".into() }
    };
    word.iter().map(text).collect()
}

/// Whether the body of a function that calls itself is a pipeline sent to the background.
pub fn is_fork_bomb(body: &Node) -> bool {
    match body {
        Node::Sequence(nodes) => nodes.iter().any(is_fork_bomb),
        Node::Subshell(node) => matches!(**node, Node::Pipeline(_)),
        _ => false,
    }
}
