//! One bash word → its quoted text, variables and substitutions.

use super::bash::Reader;
use super::{Node, Part, Word, name_length, push_text, scan};
use crate::effect::Unreadable;

#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    Shell,
    /// As in a heredoc or arithmetic: quotes are plain text, but expansions work.
    Document,
}

impl Reader {
    pub fn word(&mut self, text: &str, quoting: Quoting) -> Word {
        let mut word = Word::new();
        let mut quoted = quoting == Quoting::Document;
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let after = &rest[first.len_utf8()..];
            let second = after.chars().next();
            rest = match (first, second) {
                ('\\', Some('\n')) => &after[1..],
                ('\\', Some(next))
                    if !quoted || "$`\\".contains(next) || (next == '"' && quoting == Quoting::Shell) =>
                {
                    push_text(&mut word, next, true);
                    &after[next.len_utf8()..]
                }
                ('\'', _) if !quoted => {
                    let (inside, after) = after.split_once('\'').unwrap_or((after, ""));
                    word.push(Part::Quoted(inside.into()));
                    after
                }
                ('"', _) if quoting == Quoting::Shell => {
                    quoted = !quoted;
                    if quoted && second == Some('"') {
                        word.push(Part::Quoted(String::new()));
                    }
                    after
                }
                ('$', Some('"')) if !quoted => after,
                ('$', Some('\'')) if !quoted => {
                    let (decoded, after) = unescape(&after[1..], Some('\''));
                    word.push(Part::Quoted(decoded));
                    after
                }
                ('$', Some('(' | '{' | '[')) | ('`', _) => self.expansion(rest, quoted, &mut word),
                ('<' | '>', Some('(')) if !quoted => self.expansion(rest, quoted, &mut word),
                ('$', Some(next)) if next.is_ascii_alphanumeric() || "_@*#?$!-".contains(next) => {
                    let length = if next.is_ascii_digit() { 1 } else { name_length(after).max(1) };
                    word.push(Part::variable(&after[..length], quoted));
                    &after[length..]
                }
                _ => {
                    push_text(&mut word, first, quoted);
                    after
                }
            };
        }
        word
    }

    /// Adds the expansion that `text` starts with, and returns what follows it.
    fn expansion<'a>(&mut self, text: &'a str, quoted: bool, word: &mut Word) -> &'a str {
        let length = match scan::expansion_length(text) {
            Ok(length) => length,
            Err(reason) => {
                word.push(Part::Output { script: Node::Unreadable(reason), quoted });
                return "";
            }
        };
        let inside = &text[if text.starts_with('`') { 1 } else { 2 }..length - 1];
        word.push(match text.as_bytes() {
            [b'`', ..] => {
                let script = inside.replace("\\`", "`").replace("\\$", "$").replace("\\\\", "\\");
                Part::Output { script: self.nested_script(&script), quoted }
            }
            [b'$', b'{', ..] => self.parameter(inside, quoted),
            [b'$', b'[', ..] => Part::Arithmetic(self.word(inside, Quoting::Document)),
            [b'$', ..] if is_arithmetic(inside) => Part::Arithmetic(self.word(inside, Quoting::Document)),
            [b'$', ..] => Part::Output { script: self.nested_script(inside), quoted },
            _ => Part::Process(self.nested_script(inside)),
        });
        &text[length..]
    }

    /// Reads the inside of `${…}`.
    fn parameter(&mut self, inside: &str, quoted: bool) -> Part {
        let length = match inside.as_bytes() {
            [b'#', _, ..] => return Part::Arithmetic(self.word(inside, Quoting::Document)),
            [b' ' | b'\t' | b'\n' | b'|', ..] => {
                return Part::Output { script: self.nested_script(&inside[1..]), quoted };
            }
            [b'@' | b'*' | b'#' | b'?' | b'$' | b'!' | b'-', ..] => 1,
            [] => return Part::Output { script: Node::Unreadable(Unreadable::Syntax), quoted },
            _ => name_length(inside),
        };
        let (name, rest) = inside.split_at(length);
        let rest = rest.strip_prefix("[@]").or(rest.strip_prefix("[*]")).unwrap_or(rest);
        let operators = [":-", ":=", ":+", ":?", "%%", "##", "//", "-", "=", "+", "?", "%", "#", "/"];
        let operator = operators.into_iter().find(|operator| rest.starts_with(operator));
        let argument = &rest[operator.map_or(0, str::len)..];
        // Between double quotes, single quotes in the argument do not stop substitutions.
        let quoting = if quoted && argument.contains('\'') { Quoting::Document } else { Quoting::Shell };
        let operator = operator.unwrap_or(if rest.is_empty() { "" } else { "other" }).into();
        Part::Variable { name: name.into(), operator, argument: self.word(argument, quoting), quoted }
    }
}

/// Tells `$((1 + 2))` from `$((ls); (ls))`, whose first parenthesis closes early.
fn is_arithmetic(inside: &str) -> bool {
    let mut open = 0;
    let closes_at = inside.bytes().position(|byte| {
        open += i32::from(byte == b'(') - i32::from(byte == b')');
        open <= 0
    });
    inside.starts_with('(') && closes_at == Some(inside.len() - 1)
}

/// Decodes C-style escapes up to an unescaped `end`, and returns what follows that.
pub fn unescape(text: &str, end: Option<char>) -> (String, &str) {
    let mut decoded = String::new();
    let mut characters = text.chars();
    while let Some(character) = characters.next().filter(|&character| Some(character) != end) {
        if character != '\\' {
            decoded.push(character);
            continue;
        }
        let escape = characters.as_str();
        let (digits, radix, most) = match characters.next() {
            Some('x') => (characters.as_str(), 16, 2),
            Some('u') => (characters.as_str(), 16, 4),
            Some('U') => (characters.as_str(), 16, 8),
            Some('0'..='7') => (escape, 8, 3),
            other => {
                decoded.push(match other {
                    Some('n') => '\n',
                    Some('t') => '\t',
                    Some('r') => '\r',
                    other => other.unwrap_or('\\'),
                });
                continue;
            }
        };
        let length = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        let code = u32::from_str_radix(&digits[..length], radix).ok().and_then(char::from_u32);
        decoded.push_str(&crate::hole::cleared(code.unwrap_or('\u{FFFD}').encode_utf8(&mut [0; 4])));
        characters = digits[length..].chars();
    }
    (decoded, characters.as_str())
}
