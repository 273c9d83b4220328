//! A program's arguments, sorted into flags and operands.

use crate::pattern::{any_of, wildcard};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Style {
    /// `-rf` is two flags.
    #[default]
    Clustered,
    /// `-destroy` is one flag.
    Long,
    /// As `Long`, in any letter case, and a flag may be cut short.
    PowerShell,
    /// `/s` is a flag.
    Slash,
}

#[derive(Debug, Clone, Copy)]
pub struct Flag<'a> {
    /// Which word it came from.
    pub at: usize,
    /// Without dashes.
    pub name: &'a str,
    pub value: Option<&'a str>,
}

#[derive(Debug, Clone)]
pub struct Args<'a> {
    pub words: &'a [String],
    pub flags: Vec<Flag<'a>>,
    pub operands: Vec<&'a str>,
    /// Which word each operand is.
    pub positions: Vec<usize>,
    /// How many operands come before `--`, if there is one.
    pub separator: Option<usize>,
    style: Style,
}

impl<'a> Args<'a> {
    /// `valued` lists the flags that take a value, as in `-o|--output`.
    pub fn parse(words: &'a [String], valued: &str, style: Style) -> Args<'a> {
        let mut args = Args {
            words,
            flags: Vec::new(),
            operands: Vec::new(),
            positions: Vec::new(),
            separator: None,
            style,
        };
        let mut remaining = words.iter().map(String::as_str).enumerate();
        while let Some((at, word)) = remaining.next() {
            let is_slashed = style == Style::Slash && word.starts_with('/') && !word[1..].contains('/');
            if args.separator.is_some() || word.len() < 2 || !(word.starts_with('-') || is_slashed) {
                args.operands.push(word);
                args.positions.push(at);
            } else if word == "--" {
                args.separator = Some(args.operands.len());
            } else if word.starts_with("--") || style != Style::Clustered {
                let text = word.trim_start_matches(['-', '/']);
                let joined = text.split_once(if style == Style::PowerShell { ':' } else { '=' });
                let (name, value) = match joined {
                    Some((name, value)) => (name, Some(value)),
                    None if args.is_named(valued, text) => (text, remaining.next().map(|(_, value)| value)),
                    None => (text, None),
                };
                args.flags.push(Flag { at, name, value });
            } else {
                for (start, letter) in word.char_indices().skip(1).take(32) {
                    let (name, rest) = word[start..].split_at(letter.len_utf8());
                    let value = match rest {
                        _ if !args.is_named(valued, name) => None,
                        "" => remaining.next().map(|(_, value)| value),
                        _ => Some(rest.strip_prefix('=').unwrap_or(rest)),
                    };
                    args.flags.push(Flag { at, name, value });
                    if value.is_some() {
                        break;
                    }
                }
            }
        }
        args
    }

    /// Whether any of `choices` is present: `-f|--force`, or with a value, `--method=POST`.
    pub fn has(&self, choices: &str) -> bool {
        self.has_before(choices, usize::MAX)
    }

    pub fn has_before(&self, choices: &str, end: usize) -> bool {
        self.flags.iter().take_while(|flag| flag.at < end).any(|flag| {
            choices.split('|').any(|choice| match choice.split_once('=') {
                Some((name, wanted)) => {
                    self.is_named(name, flag.name)
                        && flag.value.is_some_and(|value| wildcard(wanted, &value.to_lowercase()))
                }
                None => {
                    self.is_named(choice, flag.name)
                        && !flag.value.is_some_and(|value| any_of("false|none", value))
                }
            })
        })
    }

    pub fn value(&self, choices: &str) -> Option<&'a str> {
        self.values(choices).pop()
    }

    pub fn values(&self, choices: &str) -> Vec<&'a str> {
        self.flags
            .iter()
            .filter(|flag| self.is_named(choices, flag.name))
            .filter_map(|flag| flag.value)
            .collect()
    }

    /// Leaves out the first `count` operands, which named a subcommand.
    pub fn after(&self, count: usize) -> Args<'a> {
        let mut rest = self.clone();
        rest.operands.drain(..count);
        rest.positions.drain(..count);
        rest.separator = self.separator.map(|before| before.saturating_sub(count));
        rest
    }

    /// Splits at an operand that starts another command: what comes before it, and that command's words.
    pub fn split_at_operand(&self, index: usize) -> (Args<'a>, &'a [String]) {
        let start = self.positions.get(index).copied().unwrap_or(self.words.len());
        let mut own = self.clone();
        own.flags.retain(|flag| flag.at < start);
        own.operands.truncate(index);
        own.positions.truncate(index);
        (own, &self.words[start..])
    }

    pub fn ignores_case(&self) -> bool {
        matches!(self.style, Style::PowerShell | Style::Slash)
    }

    fn is_named(&self, choices: &str, name: &str) -> bool {
        !choices.is_empty()
            && choices.split('|').map(|choice| choice.trim_start_matches('-')).any(|own| match self.style {
                Style::Clustered | Style::Long => wildcard(own, name),
                Style::Slash => own.eq_ignore_ascii_case(name),
                Style::PowerShell => {
                    own.get(..name.len().max(1)).is_some_and(|start| start.eq_ignore_ascii_case(name))
                }
            })
    }
}
