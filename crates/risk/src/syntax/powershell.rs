//! Simple PowerShell and `cmd`: pipelines of words, strings, variables and blocks.
//!
//! Whatever could run code in another way, such as a .NET method, is unreadable.

use super::{Assignment, Command, Dialect, MAX_DEPTH, Node, Part, Redirect, Word, name_length, push_text};
use crate::effect::Unreadable;
use crate::pattern::any_of;

const KEYWORDS: &str =
    "if|elseif|else|while|do|until|for|foreach|try|catch|finally|switch|return|throw|param";
const HARMLESS_METHODS: &str = "trim*|to*|split|substring|contains|startswith|endswith|indexof|round|floor|ceiling|\
     add*|equals|pad*|isnullor*|join|format|getfilename*|getextension|gettype";

type Parsed<T> = Result<T, Unreadable>;

pub fn parse(text: &str, dialect: Dialect) -> Node {
    let mut reader = Reader { rest: text, depth: 0, is_cmd: dialect == Dialect::Cmd };
    reader.statements(None).unwrap_or_else(Node::Unreadable)
}

struct Reader<'a> {
    rest: &'a str,
    depth: usize,
    is_cmd: bool,
}

impl Reader<'_> {
    fn statements(&mut self, close: Option<char>) -> Parsed<Node> {
        let mut statements = Vec::new();
        loop {
            self.rest = self.rest.trim_start_matches(|next: char| next.is_whitespace() || next == ';');
            if self.eat("&&") || self.eat("||") || (self.is_cmd && self.eat("&")) {
                continue;
            }
            match self.rest.chars().next() {
                next if next == close => {
                    self.next();
                    return Ok(Node::Sequence(statements));
                }
                None | Some(')' | '}' | '|') => return Err(Unreadable::Syntax),
                Some(_) => statements.push(self.statement()?),
            }
        }
    }

    fn statement(&mut self) -> Parsed<Node> {
        let assigned = self.assigned_variable();
        let mut stages = vec![self.stage()?];
        while !self.rest.starts_with("||") && self.eat("|") {
            self.rest = self.rest.trim_start();
            stages.push(self.stage()?);
        }
        let script = Node::Pipeline(stages);
        let Some(name) = assigned else { return Ok(script) };
        let values = vec![vec![Part::Output { script, quoted: true }]];
        let assignments = vec![Assignment { name, values, is_array: true, appends: false }];
        Ok(Node::Command(Command { assignments, ..Command::default() }))
    }

    fn assigned_variable(&mut self) -> Option<String> {
        let (name, after) = variable(self.rest.strip_prefix('$')?);
        self.rest = after.trim_start().strip_prefix('=')?.trim_start();
        Some(name)
    }

    fn stage(&mut self) -> Parsed<Node> {
        let is_called = !self.is_cmd && self.eat("&");
        let is_expression = !is_called
            && !self.is_cmd
            && self.rest.starts_with(|first: char| "$\"'(@[-!{".contains(first) || first.is_ascii_digit());
        let first_word = &self.rest[..name_length(self.rest)];
        let is_keyword = any_of(KEYWORDS, &first_word.to_ascii_lowercase())
            && self.rest[first_word.len()..].starts_with([' ', '(', '{', '\n']);
        let mut command = Command::default();
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', '\r', ',']);
            if self.eat("`\n") || self.eat("`\r\n") || self.eat("2>&1") || self.eat("*>&1") {
                continue;
            }
            let operators = [">>", "2>>", "*>>", ">", "1>", "2>", "*>"];
            if let Some(operator) = operators.into_iter().find(|operator| self.eat(operator)) {
                self.rest = self.rest.trim_start();
                let (appends, is_output) = (operator.ends_with(">>"), !operator.starts_with('2'));
                command.redirects.push(Redirect::Write { target: self.word()?, appends, is_output });
                continue;
            }
            match self.rest.chars().next() {
                None | Some('\n' | ';' | '|' | '&' | ')' | '}') => break,
                Some('#') if !self.is_cmd => self.rest = self.rest.trim_start_matches(|next| next != '\n'),
                Some(_) => command.words.push(self.word()?),
            }
        }
        let node = match command.words {
            words if is_keyword => Node::Maybe(Box::new(Node::Expand(words))),
            words if is_expression => Node::Value(words),
            _ => return Ok(Node::Command(command)),
        };
        Ok(Node::Redirected(Box::new(node), command.redirects))
    }

    fn word(&mut self) -> Parsed<Word> {
        let mut word = Word::new();
        while let Some(next) = self.rest.chars().next().filter(|&next| !" \t\r\n,;|&)}>".contains(next)) {
            if self.is_cmd {
                self.cmd_piece(&mut word);
            } else if let Some(quote) = ["@'", "@\""].into_iter().find(|opener| self.eat(opener)) {
                self.string(&format!("\n{}@", &quote[1..]), quote == "@\"", &mut word)?;
            } else if self.eat("'") || self.eat("\"") {
                self.string(next.encode_utf8(&mut [0; 4]), next == '"', &mut word)?;
            } else if self.eat("@{") {
                word.push(self.table()?);
            } else if self.eat("{") {
                word.push(Part::Process(self.block('}')?));
            } else if self.eat("(") || self.eat("@(") {
                check_method(&word)?;
                word.push(Part::Output { script: self.block(')')?, quoted: true });
            } else {
                self.piece(false, &mut word)?;
            }
        }
        Ok(word)
    }

    fn string(&mut self, close: &str, expands: bool, word: &mut Word) -> Parsed<()> {
        word.push(Part::Quoted(String::new()));
        while !self.eat(close) {
            if expands {
                self.piece(true, word)?;
            } else {
                push_text(word, self.next().ok_or(Unreadable::Syntax)?, true);
            }
        }
        Ok(())
    }

    /// One character, escape, variable or subexpression.
    fn piece(&mut self, quoted: bool, word: &mut Word) -> Parsed<()> {
        if self.eat("$(") {
            word.push(Part::Output { script: self.block(')')?, quoted: true });
            return Ok(());
        }
        match self.next().ok_or(Unreadable::Syntax)? {
            '`' => push_text(word, self.next().ok_or(Unreadable::Syntax)?, true),
            '$' if name_length(self.rest) > 0 || self.rest.starts_with('{') => {
                let (name, after) = variable(self.rest);
                self.rest = after;
                word.push(match name.as_str() {
                    "NULL" => Part::Quoted("/dev/null".into()),
                    "TRUE" | "FALSE" => Part::Quoted(name.to_ascii_lowercase()),
                    _ => Part::variable(&name, true),
                });
                // A file that is piped in stands for its own path.
                let _ = name == "_" && (self.eat(".FullName") || self.eat(".Name") || self.eat(".Path"));
            }
            // PowerShell takes these for quotes and dashes.
            '\u{2013}'..='\u{201E}' if !quoted => return Err(Unreadable::Syntax),
            character => push_text(word, character, quoted || character != '~'),
        }
        Ok(())
    }

    fn cmd_piece(&mut self, word: &mut Word) {
        let mut quoted = false;
        while let Some(character) = self.next() {
            let (name, after) = self.rest.split_at(name_length(self.rest));
            match character {
                '"' => quoted = !quoted,
                '^' if !quoted => word.extend(self.next().map(|escaped| Part::Quoted(escaped.into()))),
                '%' if !name.is_empty() && after.starts_with('%') => {
                    word.push(Part::variable(&name.to_ascii_uppercase(), true));
                    self.rest = &after[1..];
                }
                _ => push_text(word, character, true),
            }
            if !quoted {
                break;
            }
        }
    }

    /// `@{ key = value; … }`, whose values may be commands.
    fn table(&mut self) -> Parsed<Part> {
        self.deeper(|reader| {
            let mut values = Vec::new();
            loop {
                reader.rest =
                    reader.rest.trim_start_matches(|next: char| next.is_whitespace() || next == ';');
                if reader.eat("}") {
                    return Ok(Part::Output { script: Node::Sequence(values), quoted: true });
                }
                let (key, value) = reader.rest.split_once('=').ok_or(Unreadable::Syntax)?;
                if key.contains(['$', '(', '}', ';', '#']) {
                    return Err(Unreadable::Syntax);
                }
                reader.rest = value.trim_start();
                values.push(reader.statement()?);
            }
        })
    }

    fn block(&mut self, close: char) -> Parsed<Node> {
        self.deeper(|reader| reader.statements(Some(close)))
    }

    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err(Unreadable::TooComplex);
        }
        self.depth += 1;
        let read = read(self);
        self.depth -= 1;
        read
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|after| self.rest = after).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }
}

/// Refuses a parenthesis that follows the name of a method, unless that only shapes text or numbers.
fn check_method(before: &Word) -> Parsed<()> {
    let Some(Part::Quoted(text)) = before.last() else {
        return if before.is_empty() { Ok(()) } else { Err(Unreadable::Syntax) };
    };
    match text.rsplit_once(['.', ':']) {
        Some((_, method)) if !any_of(HARMLESS_METHODS, &method.to_ascii_lowercase()) => {
            Err(Unreadable::Syntax)
        }
        _ => Ok(()),
    }
}

/// The name after a `$`, in capitals and without `env:`, and what follows it.
fn variable(text: &str) -> (String, &str) {
    let (inside, after_brace) = match text.strip_prefix('{').and_then(|text| text.split_once('}')) {
        Some((inside, after)) => (inside, Some(after)),
        None => (text, None),
    };
    let is_environment = inside.get(..4).is_some_and(|scope| scope.eq_ignore_ascii_case("env:"));
    let inside = &inside[if is_environment { 4 } else { 0 }..];
    let (name, after) = inside.split_at(name_length(inside));
    (name.to_ascii_uppercase(), after_brace.unwrap_or(after))
}
