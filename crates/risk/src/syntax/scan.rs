//! Finds where quotes and substitutions end, without building anything.
//!
//! It runs before the parser, whose time grows with the cube of the nesting, and it locates the
//! substitutions for which the parser gives no node.

use super::{MAX_DEPTH, name_length};
use crate::effect::Unreadable;

/// Plain parentheses cost the parser little, and arithmetic uses many.
const MAX_PARENTHESES: usize = 32;
/// In a word with braces, the parser looks through all of its quotes and expansions for each character.
const MAX_PIECES_IN_A_WORD: usize = 1000;

type Scanned = Result<(), Unreadable>;

/// How deeply substitutions nest in a whole script.
pub fn nesting(script: &str) -> Result<usize, Unreadable> {
    let mut scanner = Scanner::new(script, 0);
    match scanner.script(false) {
        Err(Unreadable::TooComplex) => Err(Unreadable::TooComplex),
        // Syntax is for the parser to judge. It may read on past a fault, and nest at any opening that is left.
        _ => Ok(scanner.deepest + scanner.rest().iter().filter(|byte| b"`({[".contains(byte)).count()),
    }
}

/// The length of the `$(…)`, `${…}`, `<(…)` or backquoted text that `text` starts with.
pub fn expansion_length(text: &str) -> Result<usize, Unreadable> {
    let mut scanner = Scanner::new(text, 0);
    scanner.expansion()?;
    Ok(scanner.at)
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    deepest: usize,
    heredocs: Vec<String>,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a str, at: usize) -> Self {
        Scanner { text, at, depth: 0, deepest: 0, heredocs: Vec::new() }
    }

    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn script(&mut self, in_parentheses: bool) -> Scanned {
        let (mut open, mut cases) = (0, 0_usize);
        let (mut word_start, mut command_start) = (true, true);
        let mut pieces = 0;
        loop {
            let rest = self.rest();
            match rest {
                [] if in_parentheses => return Err(Unreadable::Syntax),
                [] => return Ok(()),
                [b')', ..] if open == 0 && cases == 0 && in_parentheses => break,
                [b'#', ..] if word_start => self.at += rest.iter().take_while(|&&byte| byte != b'\n').count(),
                [b'<', b'<', b'<', ..] => self.at += 3,
                [b'<', b'<', ..] if open < 2 => self.heredoc_delimiter(),
                [b'<' | b'>', b'(', ..] => self.expansion()?,
                [b'\n', ..] => self.heredoc_bodies(),
                [b'(', ..] if open == MAX_PARENTHESES => return Err(Unreadable::TooComplex),
                [b'(', ..] => (open, self.at) = (open + 1, self.at + 1),
                [b')', ..] => (open, self.at) = (open.saturating_sub(1), self.at + 1),
                [b'a'..=b'z', ..] if command_start => {
                    let word = &rest[..name_length(&self.text[self.at..])];
                    self.at += word.len();
                    let alone = self.rest().first().is_none_or(|byte| b" \t\n;)&|<>".contains(byte));
                    match word {
                        b"case" if alone => cases += 1,
                        b"esac" if alone => cases = cases.saturating_sub(1),
                        b"do" | b"then" | b"else" | b"elif" | b"if" | b"while" | b"until" | b"time"
                            if alone =>
                        {
                            continue;
                        }
                        _ => {}
                    }
                }
                _ => self.piece(false)?,
            }
            let separates = b"\n;&|()".contains(&rest[0]);
            let blank = matches!(rest[0], b' ' | b'\t');
            command_start = separates || (command_start && (blank || matches!(rest[0], b'{' | b'!')));
            word_start = separates || blank;
            pieces = if word_start { 0 } else { pieces + usize::from(b"'\"\\$`".contains(&rest[0])) };
            if pieces > MAX_PIECES_IN_A_WORD {
                return Err(Unreadable::TooComplex);
            }
        }
        self.at += 1;
        Ok(())
    }

    /// Passes one character, escape, quoted string or expansion.
    fn piece(&mut self, in_quotes: bool) -> Scanned {
        match self.rest() {
            [b'\\', ..] | [b'$', b'$', ..] => self.at += 2,
            [b'$', b'(' | b'{' | b'[', ..] | [b'`', ..] => self.expansion()?,
            [b'$', b'\'', ..] if !in_quotes => self.flat(2, b'\'', true)?,
            [b'\'', ..] if !in_quotes => self.flat(1, b'\'', false)?,
            [b'"', ..] => self.enclosed(1, None, b'"')?,
            _ => self.at += 1,
        }
        Ok(())
    }

    fn expansion(&mut self) -> Scanned {
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        if self.depth > MAX_DEPTH {
            return Err(Unreadable::TooComplex);
        }
        match self.rest() {
            [b'`', ..] => self.backquoted()?,
            [b'$', b'{', ..] => self.enclosed(2, None, b'}')?,
            [b'$', b'[', ..] => self.enclosed(2, Some(b'['), b']')?,
            [b'$', b'(', b'(', ..] => self.enclosed(2, Some(b'('), b')')?,
            _ => {
                self.at += 2;
                let outer = std::mem::take(&mut self.heredocs);
                self.script(true)?;
                self.heredocs = outer;
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn backquoted(&mut self) -> Scanned {
        let start = self.at + 1;
        self.flat(1, b'`', true)?;
        let mut inner = Scanner { depth: self.depth, ..Scanner::new(&self.text[..self.at - 1], start) };
        let scanned = inner.script(false);
        self.deepest = self.deepest.max(inner.deepest);
        scanned
    }

    /// Passes text that may hold quotes and expansions, up to the matching `close`.
    fn enclosed(&mut self, opener_length: usize, open: Option<u8>, close: u8) -> Scanned {
        self.at += opener_length;
        let mut unclosed = 1;
        while unclosed > 0 {
            let &next = self.rest().first().ok_or(Unreadable::Syntax)?;
            if next == close {
                (unclosed, self.at) = (unclosed - 1, self.at + 1);
            } else if Some(next) == open {
                (unclosed, self.at) = (unclosed + 1, self.at + 1);
            } else {
                self.piece(close == b'"')?;
            }
            if unclosed > MAX_PARENTHESES {
                return Err(Unreadable::TooComplex);
            }
        }
        Ok(())
    }

    /// Passes text in which nothing nests.
    fn flat(&mut self, opener_length: usize, close: u8, has_escapes: bool) -> Scanned {
        self.at += opener_length;
        loop {
            let &next = self.rest().first().ok_or(Unreadable::Syntax)?;
            self.at += if next == b'\\' && has_escapes { 2 } else { 1 };
            if next == close {
                return Ok(());
            }
        }
    }

    fn heredoc_delimiter(&mut self) {
        self.at += if self.rest().starts_with(b"<<-") { 3 } else { 2 };
        self.at += self.rest().iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let (mut delimiter, mut quote) = (Vec::new(), None);
        for &byte in self.rest() {
            match (byte, quote) {
                (b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'<' | b'>' | b'(' | b')', None) => break,
                (b'\'' | b'"', None) => quote = Some(byte),
                (b'\\', None) => {}
                _ if quote == Some(byte) => quote = None,
                _ => delimiter.push(byte),
            }
            self.at += 1;
        }
        self.heredocs.push(String::from_utf8_lossy(&delimiter).into_owned());
    }

    fn heredoc_bodies(&mut self) {
        self.at += 1;
        for delimiter in std::mem::take(&mut self.heredocs) {
            for line in self.text[self.at..].split_inclusive('\n') {
                let after = line.trim_start_matches('\t').strip_prefix(&delimiter);
                let closing = after.filter(|after| self.depth > 0 && after.starts_with(')'));
                self.at += line.len() - closing.map_or(0, str::len);
                if closing.is_some() || matches!(after, Some("" | "\n")) {
                    break;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_follows_a_fault_counts_as_nested() {
        assert_eq!(nesting(&"echo `a` ".repeat(100)), Ok(1));
        assert!(nesting(&"a` \"b".repeat(100)).is_ok_and(|depth| depth > 90));
    }
}
