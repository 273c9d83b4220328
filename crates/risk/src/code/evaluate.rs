//! Follows strings through variables, sums and calls. One loose grammar serves every language: what it
//! does not understand becomes an unknown value, and the calls inside it are still seen.

use std::collections::HashMap;

use super::Language;
use super::sql::Database;
use super::tokens::Token;
use crate::effect::{Access, Effect, Kind, Unreadable};
use crate::hole::Hole;
use crate::pattern::any_of;
use crate::walk::Walker;

const MOST_DEPTH: usize = 40;
const ENVIRONMENTS: &str = "os.environ|environ|process.env|Bun.env|ENV|$ENV|$_ENV|ENVIRON|Deno.env";

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// May hold holes.
    Text(String),
    List(Vec<String>),
    /// A module, function or variable that the code has not set, such as `os.path`.
    Name(String),
}

impl Value {
    pub fn unknown() -> Value {
        Value::Text(Hole::Output.text())
    }

    pub fn items(&self) -> Vec<String> {
        match self {
            Value::Text(text) => vec![text.clone()],
            Value::List(items) => items.clone(),
            Value::Name(_) => vec![Hole::Output.text()],
        }
    }

    pub fn text(&self) -> String {
        match self {
            Value::Text(text) => text.clone(),
            _ => Hole::Output.text(),
        }
    }
}

#[derive(Default)]
pub struct Arguments {
    pub values: Vec<Value>,
    /// Keyword arguments, and the fields of any object literal among the arguments.
    pub named: Vec<(String, Value)>,
}

pub struct Evaluator<'a, 'w> {
    pub walker: &'a mut Walker<'w>,
    pub language: Language,
    pub database: Database,
    pub tokens: &'a [Token],
    /// Whether it writes to a path that we could not follow.
    pub writes_unknown: bool,
    at: usize,
    depth: usize,
    variables: HashMap<&'a str, Value>,
    fields: Vec<(String, Value)>,
}

impl<'a, 'w> Evaluator<'a, 'w> {
    pub fn new(
        walker: &'a mut Walker<'w>,
        tokens: &'a [Token],
        language: Language,
        database: &Database,
    ) -> Self {
        let (variables, fields, database) = (HashMap::new(), Vec::new(), database.clone());
        Evaluator {
            walker,
            language,
            database,
            tokens,
            writes_unknown: false,
            at: 0,
            depth: 0,
            variables,
            fields,
        }
    }

    pub fn run(mut self) {
        if self.language == Language::Awk {
            self.awk_redirections();
        }
        while self.at < self.tokens.len() {
            self.expression();
        }
        if self.writes_unknown {
            self.judge_possible_targets();
        }
    }

    /// `print > "file"`, `print | "command"` and `"command" | getline`.
    fn awk_redirections(&mut self) {
        let mut is_printing = false;
        for window in self.tokens.windows(3) {
            match window {
                [Token::Name(name), ..] if name.starts_with("print") => is_printing = true,
                [Token::Mark(';' | '}' | '\n'), ..] => is_printing = false,
                _ => {}
            }
            match window {
                [_, Token::Mark('>'), Token::Text(path)] if is_printing => {
                    self.walker.file(Access::Write, path)
                }
                [before, Token::Mark('|'), Token::Text(command)]
                    if is_printing && *before != Token::Mark('|') =>
                {
                    self.shell(command);
                }
                [command, Token::Mark('|'), Token::Name(name)] if name == "getline" => match command {
                    Token::Text(command) => self.shell(command),
                    _ => self.shell(&Hole::Output.text()),
                },
                _ => {}
            }
        }
    }

    /// Always passes at least one token.
    fn expression(&mut self) -> Value {
        if self.depth == MOST_DEPTH || !self.walker.spend(4) {
            self.walker.note(Effect::Unreadable(Unreadable::TooComplex), false);
            self.at = self.tokens.len();
            return Value::unknown();
        }
        self.depth += 1;
        let mut value = self.chain();
        while let Some(&Token::Mark(operator @ ('+' | '/' | '%' | '.'))) = self.tokens.get(self.at) {
            self.at += 1;
            if matches!(self.tokens.get(self.at), None | Some(Token::Mark(')' | ']' | '}'))) {
                break;
            }
            let (left, right) = (value.text(), self.chain().text());
            self.walker.spend((left.len() + right.len()) / 8);
            value = Value::Text(match operator {
                '%' => left.replacen("%s", &right, 1),
                '/' => format!("{left}/{right}"),
                _ => left + &right,
            });
        }
        if let [Token::Name(keyword), Token::Name(alias), ..] = self.ahead()
            && keyword == "as"
        {
            self.variables.insert(alias, value.clone());
            self.at += 2;
        }
        self.depth -= 1;
        value
    }

    /// A value, with the members, calls and indexes that follow it.
    fn chain(&mut self) -> Value {
        let start = self.at;
        let mut value = self.primary();
        let mut receiver = None;
        if matches!(self.tokens.get(start), Some(Token::Mark(mark)) if !"([{".contains(*mark)) {
            return value;
        }
        while self.walker.spend(4) {
            let name = if let Value::Name(name) = &value { name.clone() } else { String::new() };
            self.walker.spend(name.len());
            let is_environment = any_of(ENVIRONMENTS, &name);
            value = match self.ahead() {
                [Token::Mark('.'), Token::Name(member), ..] if !member.starts_with('$') => {
                    self.at += 2;
                    if is_environment && !member.starts_with(char::is_lowercase) {
                        self.environment_variable(member)
                    } else if member == "parent" && name.is_empty() {
                        Value::Text(value.text() + "/..")
                    } else {
                        receiver = name.is_empty().then_some(value);
                        Value::Name(format!("{name}.{member}"))
                    }
                }
                [Token::Mark('{'), Token::Name(key) | Token::Text(key), Token::Mark('}'), ..]
                    if is_environment =>
                {
                    self.at += 3;
                    self.environment_variable(key)
                }
                [Token::Mark('['), ..] => {
                    self.at += 1;
                    match self.arguments(']').values.first() {
                        Some(key) if is_environment => self.environment_variable(&key.text()),
                        _ => Value::unknown(),
                    }
                }
                [Token::Mark('('), ..] => {
                    self.at += 1;
                    let arguments = self.arguments(')');
                    self.call(&name, receiver.take(), &arguments)
                }
                _ if self.language.is_shell_like() && self.takes_bare_arguments(&name) => {
                    let mut arguments = Arguments::default();
                    while matches!(self.ahead(), [Token::Text(_) | Token::Name(_), ..]) {
                        arguments.values.push(self.expression());
                        if !self.eat(',') {
                            break;
                        }
                    }
                    return self.call(&name, receiver.take(), &arguments);
                }
                _ => {
                    let is_only_consulted = start > 0
                        && (matches!(&self.tokens[start - 1], Token::Name(word) if any_of("in|import", word))
                            || matches!(self.tokens[start - 1], Token::Mark('*' | '.' | '=' | ':')));
                    if is_environment && !is_only_consulted {
                        self.whole_environment();
                    }
                    break;
                }
            };
        }
        value
    }

    fn primary(&mut self) -> Value {
        let ahead = self.ahead();
        self.at += 1;
        match ahead {
            [Token::Text(text), ..] => Value::Text(text.clone()),
            [Token::Mark('('), ..] => match self.comprehension(')').values.as_slice() {
                [only] => only.clone(),
                values => Value::List(values.iter().map(Value::text).collect()),
            },
            [Token::Mark('['), ..] => {
                Value::List(self.comprehension(']').values.iter().flat_map(Value::items).collect())
            }
            [Token::Mark('{'), ..] => {
                self.fields = self.arguments('}').named;
                Value::unknown()
            }
            [Token::Name(keyword), ..] if keyword == "for" => self.loop_variable(),
            [Token::Name(from), Token::Name(module), Token::Name(import), names @ ..]
                if from == "from" && import == "import" =>
            {
                for token in
                    names.iter().take(32).take_while(|token| !matches!(token, Token::Mark(';' | '\n')))
                {
                    if let Token::Name(name) = token {
                        self.variables.insert(name, Value::Name(format!("{module}.{name}")));
                    }
                }
                Value::unknown()
            }
            [Token::Name(name), Token::Mark('='), next, ..]
                if !matches!(next, Token::Mark('=' | '>' | '~')) =>
            {
                self.at += 1;
                let value = self.expression();
                self.variables.insert(name, value);
                Value::unknown()
            }
            [Token::Name(name), ..] if name == "__dirname" => Value::Text(".".into()),
            [Token::Name(name), ..] => {
                let value =
                    self.variables.get(name.as_str()).cloned().unwrap_or_else(|| Value::Name(name.clone()));
                self.walker.spend(value.items().iter().map(|item| item.len() / 8 + 1).sum());
                value
            }
            _ => Value::unknown(),
        }
    }

    /// After `for`: the variable stands for all that it will go through.
    fn loop_variable(&mut self) -> Value {
        let header = self
            .ahead()
            .iter()
            .take(8)
            .position(|token| matches!(token, Token::Name(word) if any_of("in|of", word)));
        if let Some(length @ 1..) = header {
            let (names, opens) = (&self.ahead()[..length], self.ahead()[0] == Token::Mark('('));
            self.at += length + 1;
            let items = self.expression();
            if matches!(&items, Value::Name(name) if any_of(ENVIRONMENTS, name)) {
                self.walker.aside(Kind::Look, "lists environment variables");
            }
            for token in names {
                if let Token::Name(name) = token {
                    let is_alone = !names.contains(&Token::Mark(','));
                    self.variables.insert(name, if is_alone { items.clone() } else { Value::unknown() });
                }
            }
            let _ = opens && self.eat(')');
        }
        Value::unknown()
    }

    /// In `[f(x) for x in xs]` the loop has to be read first.
    fn comprehension(&mut self, close: char) -> Arguments {
        let mut open = 0;
        let own_level = self.ahead().iter().take(40).map_while(|token| {
            open += i32::from(matches!(token, Token::Mark('(' | '[' | '{')))
                - i32::from(matches!(token, Token::Mark(')' | ']' | '}')));
            (open >= 0).then_some(open == 0 && matches!(token, Token::Name(word) if word == "for"))
        });
        if let Some(offset) = own_level.into_iter().position(|is_loop| is_loop).filter(|_| self.depth < 4) {
            let start = self.at;
            self.at += offset + 1;
            self.loop_variable();
            self.at = start;
        }
        self.arguments(close)
    }

    fn arguments(&mut self, close: char) -> Arguments {
        let (mut arguments, mut is_first) = (Arguments::default(), true);
        while self.at < self.tokens.len() && !self.eat(close) {
            match self.ahead() {
                [Token::Mark(','), ..] => (self.at, is_first) = (self.at + 1, true),
                [Token::Mark('\n'), ..] => self.at += 1,
                [Token::Name(key) | Token::Text(key), Token::Mark(mark @ ('=' | ':')), next, ..]
                    if is_first
                        && (*mark == ':' || close == ')')
                        && !matches!(next, Token::Mark('=' | '>')) =>
                {
                    self.at += 2;
                    arguments.named.push((key.clone(), self.expression()));
                    is_first = false;
                }
                _ => {
                    let value = self.expression();
                    arguments.named.append(&mut self.fields);
                    match arguments.values.last_mut() {
                        // More follows, such as a condition: the value so far is only its start.
                        Some(last) if !is_first => *last = Value::Text(last.text() + &Hole::Output.text()),
                        _ => arguments.values.push(value),
                    }
                    self.walker.spend(arguments.values.last().map_or(0, |last| last.text().len() / 16));
                    is_first = false;
                }
            }
        }
        arguments
    }

    fn ahead(&self) -> &'a [Token] {
        self.tokens.get(self.at..).unwrap_or_default()
    }

    fn eat(&mut self, mark: char) -> bool {
        let is_next = self.ahead().first() == Some(&Token::Mark(mark));
        self.at += usize::from(is_next);
        is_next
    }
}
