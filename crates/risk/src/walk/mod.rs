//! Goes through a tree as a shell would, following `cd` and variables, and notes effects instead of causing them.

mod command;
mod expand;
mod note;
mod stream;

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

pub use self::stream::Stream;
use crate::effect::{Effect, Kind, Site, Step, Unreadable};
use crate::hole::{self, Hole};
use crate::place::Ground;
use crate::rules::Rules;
use crate::syntax::{self, Dialect, Node, Word};

/// Roughly bytes handled. Loops, functions and variables can multiply the work that a short text asks for.
const FUEL: usize = 400_000;
/// A short word is matched against as many names as a long one.
const FUEL_PER_WORD: usize = 16;
/// Wrappers, functions and scripts within each other.
const MOST_LEVELS: usize = 2 * syntax::MAX_DEPTH;

pub struct Walker<'a> {
    pub ground: &'a Ground,
    pub rules: &'a Rules,
    pub steps: Vec<Step>,
    pub shell: Shell,
    /// What the next stage of the pipeline does with this one's output.
    pub output_shows_only_names: bool,
    /// Where in `steps` the outermost pipeline or command now being walked began.
    statement_start: Option<usize>,
    /// What this request has put into files, in case it goes on to run them.
    written: BTreeMap<String, Stream>,
    /// The new name of each thing that this request has moved or linked to, and its old one. A link's ends in `/`.
    pub aliases: Vec<(String, String)>,
    functions: BTreeMap<String, Function>,
    fuel: usize,
    level: usize,
}

/// What a subshell gets a copy of.
#[derive(Clone)]
pub struct Shell {
    pub cwd: String,
    pub previous_cwd: Option<String>,
    /// Where we would be if a conditional `cd` had not run.
    pub doubtful_cwd: Option<String>,
    pub variables: Rc<BTreeMap<String, Variable>>,
    pub dialect: Dialect,
    pub site: Site,
    pub as_root: bool,
}

#[derive(Clone, PartialEq)]
pub struct Variable {
    pub values: Rc<[String]>,
    pub exported: bool,
}

#[derive(Clone)]
struct Function {
    body: Arc<Node>,
    was_called: bool,
    is_running: bool,
}

impl<'a> Walker<'a> {
    pub fn new(ground: &'a Ground, rules: &'a Rules) -> Self {
        let shell = Shell {
            cwd: ground.cwd.clone(),
            previous_cwd: None,
            doubtful_cwd: None,
            variables: Rc::default(),
            dialect: Dialect::Bash,
            site: Site::Here,
            as_root: false,
        };
        Walker {
            ground,
            rules,
            steps: Vec::new(),
            shell,
            output_shows_only_names: false,
            statement_start: None,
            written: BTreeMap::new(),
            aliases: Vec::new(),
            functions: BTreeMap::new(),
            fuel: FUEL,
            level: 0,
        }
    }

    /// Every effect of a whole request.
    pub fn request(mut self, text: &str, dialect: Dialect) -> Vec<Step> {
        if text.len() > syntax::MAX_BYTES {
            self.note(Effect::Unreadable(Unreadable::TooComplex), false);
            return self.steps;
        }
        self.script(&hole::cleared(text), dialect, &Stream::Nothing);
        // A function that is only defined may yet be called by the shell, or by the next request.
        while let Some(name) =
            self.functions.iter().find(|(_, function)| !function.was_called).map(|(name, _)| name.clone())
        {
            self.call_function(&name, &[Hole::Output.text()], &Stream::Unknown);
        }
        self.steps
    }

    /// Runs text in the current shell, as `eval` does.
    pub fn script(&mut self, text: &str, dialect: Dialect, input: &Stream) -> Stream {
        if !self.spend(text.len() * 2) {
            return Stream::Unknown;
        }
        let outer = std::mem::replace(&mut self.shell.dialect, dialect);
        let output = self.deeper(|walker| walker.node(&syntax::parse(text, dialect), input));
        self.shell.dialect = outer;
        output
    }

    /// Runs text in a new shell, which inherits only what was exported.
    pub fn child_script(
        &mut self,
        text: &str,
        dialect: Dialect,
        arguments: &[String],
        input: &Stream,
    ) -> Stream {
        self.subshell(|walker| {
            Rc::make_mut(&mut walker.shell.variables).retain(|_, variable| variable.exported);
            if !arguments.is_empty() {
                walker.set("0", vec![arguments[0].clone()]);
                walker.set("@", arguments[1..].to_vec());
            }
            walker.script(text, dialect, input)
        })
    }

    pub fn subshell<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.shell.clone();
        let result = walk(self);
        self.shell = outer;
        result
    }

    pub fn deeper(&mut self, walk: impl FnOnce(&mut Self) -> Stream) -> Stream {
        if self.level == MOST_LEVELS {
            self.note(Effect::Unreadable(Unreadable::TooComplex), false);
            return Stream::Unknown;
        }
        self.level += 1;
        let output = walk(self);
        self.level -= 1;
        output
    }

    fn node(&mut self, node: &Node, input: &Stream) -> Stream {
        if !self.spend(8) {
            return Stream::Unknown;
        }
        match node {
            Node::Command(command) => self.statement(|walker| walker.command(command, input)),
            Node::Pipeline(stages) => self.statement(|walker| walker.pipeline(stages, input)),
            Node::Sequence(nodes) => self.sequence(nodes, input),
            Node::Then(node) => self.conditional(node, input, true),
            Node::Maybe(node) => Stream::Nothing.or(self.conditional(node, input, false)),
            Node::Subshell(node) => self.subshell(|walker| walker.node(node, input)),
            Node::Redirected(node, redirects) => {
                self.redirected(redirects, input, |walker, input| walker.node(node, input))
            }
            Node::For { variable, items, body } => self.each(variable, items, body, input),
            Node::Function { name, body } => {
                let is_running = self.functions.get(name).is_some_and(|function| function.is_running);
                self.functions.insert(
                    name.clone(),
                    Function { body: body.clone(), was_called: is_running, is_running },
                );
                Stream::Nothing
            }
            Node::Expand(words) => {
                self.fields(words);
                Stream::Nothing
            }
            Node::Value(words) => {
                let values = self.fields(words);
                self.reveal_secret_variables(&values, "prints", "");
                Stream::Names(values)
            }
            Node::Unreadable(reason) => {
                self.note(Effect::Unreadable(*reason), false);
                Stream::Unknown
            }
        }
    }

    /// A `cd` to a folder that is not there fails, and only `&&` then keeps the next command from running.
    fn sequence(&mut self, nodes: &[Node], input: &Stream) -> Stream {
        let (mut output, mut left) = (Stream::Nothing, None);
        for node in nodes {
            let needs_success = matches!(node, Node::Then(chain)
                if matches!(&**chain, Node::Sequence(chain) if !matches!(chain[..], [Node::Maybe(_), ..])));
            if let Some(left) = left.take_if(|_| !needs_success)
                && !Path::new(&self.shell.cwd).is_dir()
            {
                self.shell.doubtful_cwd = Some(left);
            }
            let before = self.shell.cwd.clone();
            output = output.then(self.node(node, input));
            if matches!(node, Node::Command(_) | Node::Pipeline(_)) && before != self.shell.cwd {
                left = Some(before);
            }
        }
        output
    }

    fn statement(&mut self, walk: impl FnOnce(&mut Self) -> Stream) -> Stream {
        let outer = self.statement_start;
        self.statement_start = outer.or(Some(self.steps.len()));
        let output = walk(self);
        self.statement_start = outer;
        output
    }

    fn pipeline(&mut self, stages: &[Node], input: &Stream) -> Stream {
        if let [only] = stages {
            return self.node(only, input);
        }
        let mut stream = input.clone();
        for (index, stage) in stages.iter().enumerate() {
            self.output_shows_only_names = stream::shows_only_names(stage, &stages[index + 1..]);
            stream = self.subshell(|walker| {
                if walker.shell.dialect == Dialect::PowerShell {
                    walker.set("_", stream.items());
                }
                walker.node(stage, &stream)
            });
            self.spend(stream.size());
        }
        stream
    }

    /// Walks something that may not run, and forgets whatever that leaves in doubt.
    fn conditional(&mut self, node: &Node, input: &Stream, is_expected: bool) -> Stream {
        let before = self.shell.clone();
        let output = self.node(node, input);
        if !Rc::ptr_eq(&before.variables, &self.shell.variables) {
            self.spend(self.shell.variables.len() * 8);
            for (name, variable) in Rc::make_mut(&mut self.shell.variables) {
                if before
                    .variables
                    .get(name)
                    .map_or(!is_expected, |earlier| earlier.values != variable.values)
                {
                    variable.values = [Hole::Variable.named(name)].into();
                }
            }
        }
        if before.cwd != self.shell.cwd {
            self.shell.doubtful_cwd = Some(before.cwd);
        }
        output
    }

    fn each(&mut self, variable: &str, items: &[Word], body: &Node, input: &Stream) -> Stream {
        let mut output = Stream::Nothing;
        for item in self.fields(items) {
            self.set(variable, vec![item]);
            output = output.then(self.node(body, input));
        }
        output
    }

    fn call_function(&mut self, name: &str, arguments: &[String], input: &Stream) -> Option<Stream> {
        let function = self.functions.get_mut(name)?;
        let body = function.body.clone();
        function.was_called = true;
        if std::mem::replace(&mut function.is_running, true) {
            if stream::is_fork_bomb(&body) {
                self.act(Kind::Machine, "starts a fork bomb, which freezes the machine");
            }
            self.note(Effect::Unreadable(Unreadable::TooComplex), false);
            return Some(Stream::Unknown);
        }
        let outer = self
            .shell
            .variables
            .get("@")
            .map_or_else(|| vec![Hole::Output.text()], |outer| outer.values.to_vec());
        self.set("@", arguments.to_vec());
        let output = self.deeper(|walker| walker.node(&body, input));
        self.set("@", outer);
        self.functions.get_mut(name)?.is_running = false;
        Some(output)
    }

    /// Before reading all of these words once more, as for each of a command's many targets.
    pub fn may_reread(&mut self, words: &[String]) -> bool {
        self.spend(words.iter().map(|word| FUEL_PER_WORD + word.len() / 2).sum())
    }

    /// Takes from the allowance of work. Once it is gone, the request counts as too complex.
    pub fn spend(&mut self, amount: usize) -> bool {
        if self.fuel > 0 && amount >= self.fuel {
            let effect = Effect::Unreadable(Unreadable::TooComplex);
            self.steps.push(Step { effect, site: Site::Here, as_root: false, aside: false });
        }
        self.fuel = self.fuel.saturating_sub(amount);
        self.fuel > 0
    }
}
