//! Bash, through the `rable` parser. Nothing else knows its tree.

use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{panic, thread};

use rable::{ListItem, ListOperator, NodeKind};

use super::word::Quoting;
use super::{Assignment, Command, MAX_DEPTH, Node, Part, Redirect, Word, name_length, scan};
use crate::effect::Unreadable;

/// The parser recurses on long flat lists too, so longer text gets a thread with room for that.
const FITS_ANY_STACK: usize = 200;
const LARGE_STACK: usize = 256 << 20;
/// Only reached if the scanner missed some nesting that the parser sees.
const GIVE_UP_AFTER: Duration = Duration::from_secs(2);
/// Bytes, weighted by how often nesting makes the parser go over them.
const PARSING_ALLOWANCE: usize = 400_000;

pub fn parse(text: &str) -> Node {
    let read = |text: &str| {
        panic::catch_unwind(|| Reader { depth: 0, allowance: PARSING_ALLOWANCE }.script(text))
            .unwrap_or(Node::Unreadable(Unreadable::Syntax))
    };
    if text.len() <= FITS_ANY_STACK {
        return read(text);
    }
    let (text, (sender, receiver)) = (text.to_owned(), mpsc::channel());
    // If the thread cannot start, the sender is dropped and the receiver says so.
    let _ = thread::Builder::new().stack_size(LARGE_STACK).spawn(move || sender.send(read(&text)).is_ok());
    receiver.recv_timeout(GIVE_UP_AFTER).unwrap_or(Node::Unreadable(Unreadable::TooComplex))
}

pub struct Reader {
    depth: usize,
    allowance: usize,
}

impl Reader {
    fn script(&mut self, text: &str) -> Node {
        let cost = scan::nesting(text).map(|nesting| text.len() * (nesting + 1).pow(2));
        let Some(left) = cost.ok().and_then(|cost| self.allowance.checked_sub(cost)) else {
            return Node::Unreadable(Unreadable::TooComplex);
        };
        self.allowance = left;
        match rable::parse(text, true) {
            Ok(nodes) => Node::Sequence(nodes.iter().map(|node| self.node(node)).collect()),
            Err(error) => {
                // Bash runs the lines that come before a faulty one.
                let sound: String = text.split_inclusive('\n').take(error.line().saturating_sub(1)).collect();
                let before = rable::parse(&sound, true).unwrap_or_default();
                let nodes = before.iter().map(|node| self.node(node));
                Node::Sequence(nodes.chain([Node::Unreadable(Unreadable::Syntax)]).collect())
            }
        }
    }

    pub fn nested_script(&mut self, text: &str) -> Node {
        self.deeper(|reader| reader.script(text))
    }

    fn nested(&mut self, node: &rable::Node) -> Box<Node> {
        Box::new(self.deeper(|reader| reader.node(node)))
    }

    fn deeper(&mut self, read: impl FnOnce(&mut Self) -> Node) -> Node {
        if self.depth == MAX_DEPTH {
            return Node::Unreadable(Unreadable::TooComplex);
        }
        self.depth += 1;
        let node = read(self);
        self.depth -= 1;
        node
    }

    fn node(&mut self, node: &rable::Node) -> Node {
        let (inner, redirects) = match &node.kind {
            NodeKind::Command { assignments, words, redirects } => {
                return Node::Command(Command {
                    assignments: assignments.iter().map(|word| self.assignment(raw(word))).collect(),
                    words: self.words(words),
                    redirects: self.redirects(redirects),
                });
            }
            NodeKind::Pipeline { commands, .. } => {
                return Node::Pipeline(commands.iter().map(|command| self.node(command)).collect());
            }
            NodeKind::List { items } => return self.list(items),
            NodeKind::Function { name, body } => {
                return Node::Function { name: name.clone(), body: Arc::from(self.nested(body)) };
            }
            NodeKind::Negation { pipeline } | NodeKind::Time { pipeline, .. } => {
                return *self.nested(pipeline);
            }
            NodeKind::Coproc { command, .. } => return Node::Subshell(self.nested(command)),
            NodeKind::Empty | NodeKind::Comment { .. } => return Node::Sequence(Vec::new()),
            NodeKind::If { redirects, .. } => (self.branches(node), redirects),
            NodeKind::While { condition, body, redirects }
            | NodeKind::Until { condition, body, redirects } => {
                (Node::Sequence(vec![*self.nested(condition), Node::Maybe(self.nested(body))]), redirects)
            }
            NodeKind::For { var, words, body, redirects }
            | NodeKind::Select { var, words, body, redirects } => {
                let items = words
                    .as_ref()
                    .map_or_else(|| vec![vec![Part::variable("@", true)]], |words| self.words(words));
                (Node::For { variable: var.clone(), items, body: self.nested(body) }, redirects)
            }
            NodeKind::ForArith { init, cond, incr, body, redirects } => {
                let counter =
                    Part::Arithmetic(self.word(&format!("{init} {cond} {incr}"), Quoting::Document));
                let variable = init.trim_start()[..name_length(init.trim_start())].into();
                (Node::For { variable, items: vec![vec![counter]], body: self.nested(body) }, redirects)
            }
            NodeKind::Case { word, patterns, redirects } => {
                let mut nodes = vec![Node::Expand(vec![self.word(raw(word), Quoting::Shell)])];
                for pattern in patterns {
                    nodes.push(Node::Expand(self.words(&pattern.patterns)));
                    nodes.extend(pattern.body.as_ref().map(|body| Node::Maybe(self.nested(body))));
                }
                (Node::Sequence(nodes), redirects)
            }
            NodeKind::Subshell { body, redirects } => (Node::Subshell(self.nested(body)), redirects),
            NodeKind::BraceGroup { body, redirects } => (*self.nested(body), redirects),
            NodeKind::ArithmeticCommand { raw_content, redirects, .. } => {
                (Node::Expand(vec![self.word(raw_content, Quoting::Document)]), redirects)
            }
            NodeKind::ConditionalExpr { body, redirects } => (self.condition(body), redirects),
            _ => return Node::Unreadable(Unreadable::Syntax),
        };
        if redirects.is_empty() {
            inner
        } else {
            Node::Redirected(Box::new(inner), self.redirects(redirects))
        }
    }

    /// The parser nests a list one level for each operator; this gives it back flat.
    fn list(&mut self, items: &[ListItem]) -> Node {
        let mut pending: Vec<_> = items.iter().rev().map(|item| (&item.command, item.operator)).collect();
        let (mut done, mut chain, mut before) = (Vec::new(), Vec::new(), None);
        while let Some((command, after)) = pending.pop() {
            if let NodeKind::List { items } = &command.kind {
                let mut inner = items.iter().rev();
                pending.extend(inner.next().map(|last| (&last.command, last.operator.or(after))));
                pending.extend(inner.map(|item| (&item.command, item.operator)));
                continue;
            }
            let mut node = self.node(command);
            if after == Some(ListOperator::Background) {
                node = Node::Subshell(Box::new(node));
            }
            match before {
                Some(ListOperator::And) => chain.push(node),
                Some(ListOperator::Or) => chain.push(Node::Maybe(Box::new(node))),
                _ => done.push(node),
            }
            if !chain.is_empty() && !matches!(after, Some(ListOperator::And | ListOperator::Or)) {
                done.push(Node::Then(Box::new(Node::Sequence(std::mem::take(&mut chain)))));
            }
            before = after;
        }
        done.append(&mut chain);
        Node::Sequence(done)
    }

    /// An `if` with all its `elif`s, which do not count as nesting.
    fn branches(&mut self, first: &rable::Node) -> Node {
        let mut nodes = Vec::new();
        let mut next = Some(first);
        while let Some(branch) = next.take() {
            match &branch.kind {
                NodeKind::If { condition, then_body, else_body, redirects }
                    if nodes.is_empty() || redirects.is_empty() =>
                {
                    nodes.extend([*self.nested(condition), Node::Maybe(self.nested(then_body))]);
                    next = else_body.as_deref();
                }
                _ => nodes.push(Node::Maybe(self.nested(branch))),
            }
        }
        Node::Sequence(nodes)
    }

    fn condition(&mut self, body: &rable::Node) -> Node {
        let (mut words, mut pending) = (Vec::new(), vec![body]);
        while let Some(node) = pending.pop() {
            match &node.kind {
                NodeKind::UnaryTest { operand, .. }
                | NodeKind::CondNot { operand }
                | NodeKind::CondParen { inner: operand } => pending.push(operand),
                NodeKind::BinaryTest { left, right, .. }
                | NodeKind::CondAnd { left, right }
                | NodeKind::CondOr { left, right } => pending.extend([&**right, &**left]),
                _ => words.push(self.word(raw(node), Quoting::Shell)),
            }
        }
        Node::Expand(words)
    }

    fn words(&mut self, words: &[rable::Node]) -> Vec<Word> {
        words.iter().map(|word| self.word(raw(word), Quoting::Shell)).collect()
    }

    fn assignment(&mut self, text: &str) -> Assignment {
        let (name, rest) = text.split_at(name_length(text));
        let appends = !rest.starts_with('=');
        let value = rest.strip_prefix('=').or(rest.strip_prefix("+=")).unwrap_or(rest);
        let elements = value.strip_prefix('(').and_then(|value| value.strip_suffix(')'));
        let listed = elements
            .and_then(|elements| rable::parse(&format!(": {}", elements.replace('\n', " ")), true).ok());
        let (values, is_array) = match listed.as_deref() {
            Some([rable::Node { kind: NodeKind::Command { words, .. }, .. }]) if !value.contains('#') => {
                (self.words(&words[1..]), true)
            }
            _ => (vec![self.word(value, Quoting::Shell)], elements.is_some()),
        };
        Assignment { name: name.into(), values, is_array, appends }
    }

    fn redirects(&mut self, redirects: &[rable::Node]) -> Vec<Redirect> {
        redirects.iter().filter_map(|redirect| self.redirect(redirect)).collect()
    }

    fn redirect(&mut self, redirect: &rable::Node) -> Option<Redirect> {
        match &redirect.kind {
            NodeKind::HereDoc { content, quoted: true, .. } => {
                Some(Redirect::Text(vec![Part::Quoted(content.clone())]))
            }
            NodeKind::HereDoc { content, .. } => Some(Redirect::Text(self.word(content, Quoting::Document))),
            NodeKind::Redirect { op, target, fd, .. } => {
                let joins_streams =
                    op.ends_with(['&', '-']) && raw(target).bytes().all(|byte| byte.is_ascii_digit());
                let target = self.word(raw(target), Quoting::Shell);
                match op.as_str() {
                    _ if joins_streams => None,
                    "<<<" => Some(Redirect::Text(target)),
                    "<" | "<&" => Some(Redirect::Read(target)),
                    _ => {
                        let appends = op.ends_with(">>") || op == "<>";
                        Some(Redirect::Write { target, appends, is_output: matches!(fd, -1 | 1) })
                    }
                }
            }
            _ => None,
        }
    }
}

fn raw(word: &rable::Node) -> &str {
    match &word.kind {
        NodeKind::Word { value, .. } | NodeKind::CondTerm { value, .. } => value,
        _ => "",
    }
}
