//! Code → names, strings and punctuation. Comments and regular expressions are dropped, since they never run.

use super::Language;
use crate::pattern::any_of;

#[derive(Debug, Clone, PartialEq)]
pub enum Token {
    Name(String),
    Text(String),
    /// A number, a regular expression, or a value that the shell put in.
    Opaque,
    Mark(char),
}

/// Strings within the code within strings.
const MOST_NESTING: usize = 4;

pub fn split(code: &str, language: Language) -> Vec<Token> {
    let mut splitter = Splitter { rest: code, language, tokens: Vec::new(), nesting: 0 };
    splitter.code();
    splitter.tokens
}

struct Splitter<'a> {
    rest: &'a str,
    language: Language,
    tokens: Vec<Token>,
    nesting: usize,
}

impl<'a> Splitter<'a> {
    fn code(&mut self) {
        let has_slash_comments = matches!(self.language, Language::JavaScript | Language::Php);
        while let Some(first) = self.rest.chars().next() {
            let after = &self.rest[first.len_utf8()..];
            match first {
                '#' if self.language != Language::JavaScript => self.skip_to("\n"),
                '/' if has_slash_comments && after.starts_with('/') => self.skip_to("\n"),
                '/' if has_slash_comments && after.starts_with('*') => self.skip_to("*/"),
                '/' if self.expects_pattern() => {
                    self.rest = after;
                    self.until("/");
                    self.tokens.push(Token::Opaque);
                }
                '"' | '\'' | '`' => self.string(""),
                '\u{FDD0}'..='\u{FDD4}' => {
                    self.skip_to("\u{FDD5}");
                    self.tokens.push(Token::Opaque);
                }
                _ if first.is_alphanumeric() || "_$@".contains(first) => self.name(),
                _ => {
                    let is_member = self.rest.starts_with("::")
                        || self.rest.starts_with("->")
                        || self.rest.starts_with("?.");
                    self.rest = if is_member { &after[1..] } else { after };
                    if first == '\n' || !(first.is_whitespace() || first == '\u{FDD5}') {
                        self.tokens.push(Token::Mark(if is_member { '.' } else { first }));
                    }
                }
            }
        }
    }

    fn expects_pattern(&self) -> bool {
        let follows_value = match self.tokens.last() {
            Some(Token::Mark(mark)) => ")]".contains(*mark),
            Some(Token::Name(name)) => !any_of("if|unless|split|return|and|or|not|while|grep", name),
            other => other.is_some(),
        };
        !follows_value && !matches!(self.language, Language::Python | Language::Php | Language::Other)
    }

    fn name(&mut self) {
        let is_part = |(at, next): &(usize, char)| *at == 0 || next.is_alphanumeric() || *next == '_';
        let length =
            self.rest.char_indices().find(|part| !is_part(part)).map_or(self.rest.len(), |(at, _)| at);
        let (name, after) = self.rest.split_at(length);
        self.rest = after;
        let delimiter = after.chars().next().filter(|next| "/|{(!#,:@~".contains(*next));
        match (self.language, delimiter) {
            (Language::Python, _)
                if after.starts_with(['"', '\'']) && any_of("?|??", name) && name != "in" && name != "if" =>
            {
                self.string(&name.to_lowercase());
            }
            (Language::Perl, Some(open)) if any_of("s|tr|y|m|qr|q|qq|qw|qx", name) => {
                self.perl_quote(name, open)
            }
            _ if name.starts_with(|first: char| first.is_ascii_digit()) => self.tokens.push(Token::Opaque),
            _ => self.tokens.push(Token::Name(name.into())),
        }
    }

    fn perl_quote(&mut self, operator: &str, open: char) {
        let close = match open {
            '{' => '}',
            '(' => ')',
            same => same,
        };
        self.rest = &self.rest[1..];
        let first = self.until(close.encode_utf8(&mut [0; 4]));
        match operator {
            "qx" => self.command(|splitter| splitter.tokens.push(Token::Text(first.into()))),
            "q" | "qq" | "qw" => self.tokens.push(Token::Text(first.into())),
            "m" | "qr" => self.tokens.push(Token::Opaque),
            _ => {
                self.rest = self.rest.strip_prefix(open).filter(|_| open != close).unwrap_or(self.rest);
                let replacement = self.until(close.encode_utf8(&mut [0; 4]));
                // With the `e` flag, the replacement is code.
                if self.rest.chars().take_while(char::is_ascii_lowercase).any(|flag| flag == 'e') {
                    self.embedded(replacement);
                }
                self.tokens.push(Token::Opaque);
            }
        }
    }

    fn string(&mut self, prefix: &str) {
        let is_triple = self.language == Language::Python
            && (self.rest.starts_with("'''") || self.rest.starts_with("\"\"\""));
        let (quote, after) = self.rest.split_at(if is_triple { 3 } else { 1 });
        self.rest = after;
        let text = self.until(quote);
        let opener = match (self.language, quote) {
            (Language::Python, _) if prefix.contains('f') => "{",
            (Language::JavaScript, "`") => "${",
            (Language::Ruby, "\"" | "`") => "#{",
            (Language::Perl | Language::Php, "\"" | "`") => "$",
            _ => "",
        };
        if quote == "`" && self.language.is_shell_like() {
            self.command(|splitter| splitter.interpolated(text, opener));
        } else {
            self.interpolated(text, opener);
        }
    }

    /// Backquotes, as the call that they stand for.
    fn command(&mut self, argument: impl FnOnce(&mut Self)) {
        self.tokens.extend([Token::Name("system".into()), Token::Mark('(')]);
        argument(self);
        self.tokens.push(Token::Mark(')'));
    }

    /// A string with code in it, as the sum of its pieces.
    fn interpolated(&mut self, mut text: &'a str, opener: &str) {
        let unescaped =
            |text: &str| Token::Text(text.replace("\\\"", "\"").replace("\\'", "'").replace("\\n", "\n"));
        while let Some((before, after)) = text.split_once(opener).filter(|_| !opener.is_empty()) {
            let (code, after) = match opener {
                "$" => {
                    let name = after
                        .find(|next: char| !next.is_alphanumeric() && !"_{}".contains(next))
                        .unwrap_or(after.len());
                    text[before.len()..].split_at(name + 1)
                }
                _ => after.split_once('}').unwrap_or((after, "")),
            };
            self.tokens.extend([unescaped(before), Token::Mark('+')]);
            self.embedded(code);
            self.tokens.push(Token::Mark('+'));
            text = after;
        }
        self.tokens.push(unescaped(text));
    }

    fn embedded(&mut self, code: &'a str) {
        self.tokens.push(Token::Mark('('));
        if self.nesting < MOST_NESTING {
            let outer = std::mem::replace(&mut self.rest, code);
            self.nesting += 1;
            self.code();
            self.nesting -= 1;
            self.rest = outer;
        }
        self.tokens.push(Token::Mark(')'));
    }

    /// Passes and returns the text up to an unescaped `close`.
    fn until(&mut self, close: &str) -> &'a str {
        let (text, mut is_escaped) = (self.rest, false);
        let end = text.char_indices().find(|&(at, character)| {
            let was_escaped = is_escaped;
            is_escaped = character == '\\' && !was_escaped;
            !was_escaped && text[at..].starts_with(close)
        });
        let (inside, after) = end.map_or((text, ""), |(at, _)| (&text[..at], &text[at + close.len()..]));
        self.rest = after;
        inside
    }

    fn skip_to(&mut self, end: &str) {
        self.rest = self.rest.find(end).map_or("", |at| &self.rest[at..]);
    }
}
