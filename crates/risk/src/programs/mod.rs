//! What each program does. Most of it is data in `tables/`; the programs that need logic have handlers here.

pub mod args;
mod builtins;
mod containers;
mod databases;
mod files;
mod find;
mod git;
mod interpreters;
pub mod network;
mod phrase;
pub mod table;
pub mod tasks;
mod text;
mod wrappers;

use self::args::Args;
use self::table::{Deed, Outcome, Program};
use crate::effect::{Access, Effect, Kind};
use crate::hole::{self, Hole};
use crate::pattern::any_of;
use crate::place::{Zone, file_name, names};
use crate::speak;
use crate::syntax::Dialect;
use crate::walk::{Stream, Walker};

/// A program being run, after a table's rule has used up the words that name its subcommand.
pub struct Call<'a> {
    pub program: &'a str,
    pub subcommand: &'a [&'a str],
    pub args: Args<'a>,
    pub input: &'a Stream,
}

pub type Handler = fn(&mut Walker, &Call) -> Stream;

fn handler(name: &str) -> Option<Handler> {
    let families = [
        builtins::HANDLERS,
        containers::HANDLERS,
        databases::HANDLERS,
        files::HANDLERS,
        find::HANDLERS,
        git::HANDLERS,
        interpreters::HANDLERS,
        network::HANDLERS,
        tasks::HANDLERS,
        text::HANDLERS,
        wrappers::HANDLERS,
    ];
    families.into_iter().flatten().find(|(own, _)| *own == name).map(|(_, handler)| *handler)
}

/// Folders whose programs are the ones that everybody knows by that name.
/// Lets one command have some 2,500 words.
const WORD_PAIRS_FOR_EACH_UNIT: usize = 16;
const TOOL_FOLDERS: &str = "*/bin|*/sbin|*/.bin|*/Scripts|*/shims|*/System32|*/cmd";
/// Launchers that a project keeps at its root.
const LAUNCHERS: &str = "gradlew|mvnw|manage.py|artisan";

pub fn run(walker: &mut Walker, words: &[String], input: &Stream) -> Stream {
    let (first, arguments) = (&words[0], &words[1..]);
    // Rules look through the flags for each operand, and through the words for each address.
    if !walker.spend(words.len().pow(2) / WORD_PAIRS_FOR_EACH_UNIT) {
        return Stream::Unknown;
    }
    let name = plain_name(first, walker.shell.dialect);
    if hole::is_unknown(&name) || (name.contains(['*', '?']) && name != "?") {
        run_computed(walker, first);
        return Stream::Unknown;
    }
    let program = lookup(&name, walker.shell.dialect);
    if first.contains(['/', '\\']) || (program.is_none() && any_of("*.ps1|*.sh|*.py", &name)) {
        let path = walker.resolve(first);
        let is_own = matches!(walker.ground.zone(&path), Zone::Project(_) | Zone::Temp(_));
        let is_tool = any_of(TOOL_FOLDERS, path.rsplit_once('/').map_or("", |(folder, _)| folder));
        if program.is_none() || !(is_tool || any_of(LAUNCHERS, &name)) || walker.contents(first).is_some() {
            return tasks::run_file(walker, first, arguments, None, input);
        }
        if is_own {
            walker.aside(Kind::Script, format!("runs the project's own {}", speak::name(&name)));
        }
    }
    match program {
        Some(program) => run_known(walker, &name, program, arguments, input),
        None => run_unknown(walker, speak::name(&name), arguments),
    }
}

pub fn is_known(name: &str) -> bool {
    table::find(name).is_some()
}

/// Without its folder, and without what only Windows adds.
pub fn plain_name(program: &str, dialect: Dialect) -> String {
    let name = file_name(program.rsplit('\\').next().unwrap_or(program));
    let (stem, extension) = names::split_extension(name);
    match any_of("exe|cmd|bat|com", &extension.to_ascii_lowercase()) {
        true => stem.to_lowercase(),
        false if dialect != Dialect::Bash => name.to_lowercase(),
        false => name.into(),
    }
}

pub fn lookup(name: &str, dialect: Dialect) -> Option<&'static Program> {
    let own = match dialect {
        Dialect::Bash => None,
        Dialect::PowerShell => table::find(&format!("powershell:{name}")),
        Dialect::Cmd => table::find(&format!("cmd:{name}")),
    };
    // python3.12 and clang-17 are python and clang; mkfs.ext4 is mkfs.
    let unversioned =
        || table::find(name.trim_end_matches(|last: char| last.is_ascii_digit() || ".-".contains(last)));
    let family = || {
        name.split_once(['.', '_'])
            .filter(|(family, _)| any_of("mkfs|fsck|newfs", family))
            .and_then(|(family, _)| table::find(family))
    };
    own.or_else(|| table::find(name)).or_else(unversioned).or_else(family)
}

pub fn run_computed(walker: &mut Walker, text: &str) {
    let phrase = match hole::variables(text).next() {
        _ if Hole::Download.is_in(text) => "runs code downloaded from the internet, unseen".into(),
        Some(variable) => format!("runs whatever the variable {} holds", speak::name(variable)),
        None => "runs a command that is only worked out as it runs".to_owned(),
    };
    walker.act(Kind::Opaque, phrase);
}

fn run_unknown(walker: &mut Walker, name: String, arguments: &[String]) -> Stream {
    if matches!(arguments, [only] if any_of("--help|--version", only)) {
        walker.act(
            Kind::Script,
            format!("asks {name}, which Beckon does not know, for its {}", &arguments[0][2..]),
        );
    } else {
        walker.note(Effect::UnknownProgram { name }, false);
        mention_secrets(walker, arguments);
    }
    Stream::Unknown
}

/// Notes any secret file among arguments whose meaning we do not know.
fn mention_secrets(walker: &mut Walker, arguments: &[String]) {
    for argument in arguments
        .iter()
        .filter(|word| !word.starts_with('-') && word.contains(['.', '/']) && !word.contains([' ', ':']))
    {
        if names::is_secret(&argument.to_lowercase()) {
            walker.file(Access::Read, argument);
        }
    }
}

fn run_known(
    walker: &mut Walker,
    name: &str,
    program: &Program,
    arguments: &[String],
    input: &Stream,
) -> Stream {
    let args = Args::parse(arguments, &program.valued, program.style);
    // A handler may look through every flag for each operand.
    if !walker.spend(args.flags.len() * args.operands.len()) {
        return Stream::Unknown;
    }
    // `shutdown -h` halts, but with most programs nothing else is asked for.
    if let [only] = arguments
        && any_of("--help|--version|-version", only)
    {
        walker.act(Kind::Look, format!("shows the {} of {}", only.trim_start_matches('-'), spoken(name)));
        return Stream::Unknown;
    }
    let mut output = Stream::Unknown;
    let mut is_recognised = false;
    let first_step = walker.steps.len();
    for (rule, used) in program.rules.iter().filter_map(|rule| Some((rule, rule.applies(&args)?))) {
        let call = Call { program: name, subcommand: &args.operands[..used], args: args.after(used), input };
        let title = || [spoken(name), phrase::fill("[{words}]", &call)].join(" ").trim_end().to_owned();
        // Past an operand, some programs take `--help` for a file or hand it on.
        if used > 0 && call.args.operands.is_empty() && args.flags.len() == 1 && args.has("--help") {
            walker.act(Kind::Look, format!("shows the help for {}", title()));
            return Stream::Unknown;
        }
        // The flags that follow belong to the wrapped command, or to the entry that this one hands over to.
        let own = match rule.outcomes.last().map(|outcome| &outcome.deed) {
            Some(Deed::Run(_) | Deed::Shell(_)) => call.args.split_at_operand(0).0,
            Some(Deed::As(_)) => args.split_at_operand(0).0,
            _ => call.args.clone(),
        };
        let rule_start = walker.steps.len();
        let mut apply = |walker: &mut Walker| {
            rule.outcomes.iter().for_each(|outcome| output = apply(walker, outcome, &call))
        };
        match own.value(program.folder) {
            Some(folder) => walker.subshell(|walker| {
                walker.change_folder(folder);
                apply(walker);
            }),
            None => apply(walker),
        }
        if !rule.continues && own.has(program.dry_run) {
            rehearse(walker, rule_start, &title());
        }
        is_recognised = !rule.continues;
        if is_recognised {
            break;
        }
    }
    if !is_recognised {
        let subcommand =
            args.operands.iter().take(1).map(|word| format!(" {}", speak::name(word))).collect::<String>();
        let is_help = args.operands.first() == Some(&"help")
            || (args.flags.len() == 1 && args.has("--help|-h") && args.operands.len() < 3);
        match is_help || matches!(arguments, [only] if any_of("version|-v|-V", only)) {
            true => walker.act(Kind::Look, format!("shows the help or version of {}", speak::name(name))),
            false => output = run_unknown(walker, format!("{}{subcommand}", spoken(name)), arguments),
        }
    }
    pass_secret_variables(walker, name, arguments, first_step);
    output
}

/// An entry such as `git:push` is said as two words.
fn spoken(name: &str) -> String {
    name.split(':').map(speak::name).collect::<Vec<_>>().join(" ")
}

/// Replaces what a dry run would have done. What it reads, it still reads.
fn rehearse(walker: &mut Walker, first_step: usize, title: &str) {
    let planned = walker.steps.split_off(first_step);
    let kept = planned.into_iter().filter(|step| match &step.effect {
        Effect::File { access, .. } => !access.changes() && *access != Access::Stage,
        Effect::Act { kind, .. } => *kind == Kind::Secret,
        Effect::Transfer { .. } => false,
        _ => true,
    });
    walker.steps.extend(kept);
    walker.act(Kind::Rehearsal, format!("does a dry run of {title}"));
}

/// Notes secret variables among the arguments, unless the program's own effects already account for them.
fn pass_secret_variables(walker: &mut Walker, name: &str, arguments: &[String], first_step: usize) {
    let is_secret =
        |variable: &str| names::is_secret_variable(variable) && !names::is_connection_variable(variable);
    if !arguments.iter().any(|word| !word.is_ascii() && hole::variables(word).any(is_secret)) {
        return;
    }
    let is_said = walker.steps[first_step..]
        .iter()
        .any(|step| matches!(step.effect, Effect::Act { kind: Kind::Secret, .. }));
    if !is_said && !any_of("test|[|:|export|local|declare|readonly|env|curl|http", name) {
        walker.reveal_secret_variables(arguments, "passes", &format!(" to {}", speak::name(name)));
    }
}

fn apply(walker: &mut Walker, outcome: &Outcome, call: &Call) -> Stream {
    match outcome.deed {
        Deed::Act(kind, template) => walker.act_or_aside(kind, phrase::fill(template, call), outcome.aside),
        Deed::Files(access, selector) => {
            for path in phrase::select(selector, call) {
                let path = if selector.contains("=~") {
                    walker.ground.resolve(&walker.shell.cwd, path)
                } else {
                    path.into()
                };
                walker.file_or_aside(access, &path, outcome.aside);
            }
        }
        Deed::Run(skipped) => return walker.run(call.args.split_at_operand(skipped).1, call.input),
        Deed::Shell(selector) => {
            let text = match selector {
                "*" => call.args.split_at_operand(0).1.join(" "),
                _ => phrase::select(selector, call).join("\n"),
            };
            return walker.child_script(&text, Dialect::Bash, &[], call.input);
        }
        Deed::As(words) => {
            let words: Vec<_> =
                words.split(' ').map(String::from).chain(call.remaining_words().iter().cloned()).collect();
            return walker.run(&words, call.input);
        }
        Deed::Call(handler) => return handler(walker, call),
    }
    call.input.transformed()
}

impl<'a> Call<'a> {
    /// Every word after the subcommand.
    pub fn remaining_words(&self) -> &'a [String] {
        let words = self.args.words;
        let after = |from: usize, own: &&str| {
            words[from..]
                .iter()
                .position(|word| std::ptr::eq(word.as_str(), *own))
                .map_or(from, |at| from + at + 1)
        };
        &words[self.subcommand.iter().fold(0, after)..]
    }
}
