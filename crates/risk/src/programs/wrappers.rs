//! Programs that run other programs in some special way. Plain wrappers need only a table row.

use std::rc::Rc;

use super::{Call, Handler, builtins};
use crate::effect::{Kind, Site};
use crate::hole::Hole;
use crate::syntax::{self, Dialect};
use crate::walk::{Stream, Walker};

pub const HANDLERS: &[(&str, Handler)] = &[
    ("env", env),
    ("sudo", sudo),
    ("su", switch_user),
    ("xargs", xargs),
    ("parallel", parallel),
    ("each-shell", each_shell),
    ("after-separator", after_separator),
    ("after-command-flag", after_command_flag),
];

fn env(walker: &mut Walker, call: &Call) -> Stream {
    walker.subshell(|walker| {
        let (own, words) = call.args.split_at_operand(usize::from(call.args.operands.first() == Some(&"-")));
        if let Some(folder) = own.value("-C|--chdir") {
            walker.change_folder(folder);
        }
        if own.has("-i|-u|--unset|--ignore-environment") {
            walker.shell.variables = Rc::default();
        }
        let command = take_assignments(walker, words);
        match own.value("-S|--split-string") {
            Some(text) => walker.script(&format!("{text} {}", command.join(" ")), Dialect::Bash, call.input),
            None if command.is_empty() => builtins::print_variables(walker, &[]),
            None => walker.run(command, call.input),
        }
    })
}

/// Exports the leading `NAME=value` words, and returns the others.
fn take_assignments<'a>(walker: &mut Walker, words: &'a [String]) -> &'a [String] {
    let assignments: Vec<_> = words.iter().map_while(|word| syntax::split_assignment(word)).collect();
    for (name, value) in &assignments {
        walker.set(name, vec![(*value).into()]);
        walker.export(name);
    }
    &words[assignments.len()..]
}

fn sudo(walker: &mut Walker, call: &Call) -> Stream {
    walker.subshell(|walker| {
        let (own, words) = call.args.split_at_operand(0);
        let command = take_assignments(walker, words);
        if let Some(folder) = own.value("-D|--chdir") {
            walker.change_folder(folder);
        }
        let text = if let Stream::Text(text) = call.input { text.as_str() } else { "" };
        as_user(walker, own.value("-u|--user"), |walker| match command {
            [] if own.has("-s|-i") => walker.child_script(text, Dialect::Bash, &[], &Stream::Nothing),
            _ => walker.run(command, call.input),
        })
    })
}

fn switch_user(walker: &mut Walker, call: &Call) -> Stream {
    let piped = if let Stream::Text(text) = call.input { text.as_str() } else { "" };
    let text = call.args.value("-c|--command").unwrap_or(piped);
    let user = call.args.operands.iter().copied().find(|user| *user != "-");
    walker.subshell(|walker| {
        as_user(walker, user, |walker| walker.child_script(text, Dialect::Bash, &[], call.input))
    })
}

fn as_user(walker: &mut Walker, user: Option<&str>, run: impl FnOnce(&mut Walker) -> Stream) -> Stream {
    let first_step = walker.steps.len();
    let other = user.filter(|user| *user != "root");
    walker.shell.as_root = other.is_none();
    let output = run(walker);
    walker.shell.as_root = false;
    if other.is_some() || walker.steps.len() == first_step {
        walker.act(
            Kind::System,
            format!(
                "acts as {}",
                other.map_or("root".into(), |user| format!("the user {}", crate::speak::name(user)))
            ),
        );
    }
    output
}

fn xargs(walker: &mut Walker, call: &Call) -> Stream {
    let (own, command) = call.args.split_at_operand(0);
    let items = if own.has("-a|--arg-file") { Stream::Unknown.items() } else { call.input.items() };
    let echo = ["echo".to_owned()];
    let command = if command.is_empty() { &echo } else { command };
    let placeholder = own.value("-I|-J|--replace").or(own.has("-i|--replace").then_some("{}"));
    run_for_each(walker, command, placeholder, &items)
}

/// Runs `command` with each item in place of `placeholder`, or once with all of them at its end.
pub fn run_for_each(
    walker: &mut Walker,
    command: &[String],
    placeholder: Option<&str>,
    items: &[String],
) -> Stream {
    let Some(placeholder) = placeholder.filter(|placeholder| !placeholder.is_empty()) else {
        return walker.run(&[command, items].concat(), &Stream::Nothing).transformed();
    };
    let uses: usize = command.iter().map(|word| word.matches(placeholder).count()).sum();
    for item in items {
        if !walker.spend(uses * item.len()) {
            break;
        }
        let words: Vec<_> = command.iter().map(|word| word.replace(placeholder, item)).collect();
        walker.run(&words, &Stream::Nothing);
    }
    Stream::Unknown
}

fn parallel(walker: &mut Walker, call: &Call) -> Stream {
    let words = call.args.split_at_operand(0).1;
    let (command, listed) =
        words.split_at(words.iter().position(|word| word.starts_with(":::")).unwrap_or(words.len()));
    let items = match listed.split_first() {
        Some((marker, items)) if marker == ":::" => items.to_vec(),
        Some(_) => vec![Hole::Output.text()],
        None => call.input.items(),
    };
    let mut text = command.join(" ").replace("{.}", "{}").replace("{/}", "{}");
    if !text.contains("{}") {
        text.push_str(" {}");
    }
    run_for_each(walker, &["sh".into(), "-c".into(), text], Some("{}"), &items)
}

/// Each operand is a command line of its own, as with `concurrently` and `hyperfine`.
fn each_shell(walker: &mut Walker, call: &Call) -> Stream {
    for text in call.args.operands.iter().chain(&call.args.values("--prepare|--setup|--cleanup")) {
        let text = text
            .strip_prefix("npm:")
            .map_or_else(|| (*text).to_owned(), |script| format!("npm run '{script}'"));
        walker.child_script(&text, Dialect::Bash, &[], &Stream::Nothing);
    }
    Stream::Unknown
}

/// Runs what follows `--`.
fn after_separator(walker: &mut Walker, call: &Call) -> Stream {
    walker.run(call.args.split_at_operand(call.args.separator.unwrap_or(0)).1, call.input)
}

/// Runs the words that follow `-c` or `--command`.
fn after_command_flag(walker: &mut Walker, call: &Call) -> Stream {
    let flag = call.args.flags.iter().find(|flag| matches!(flag.name, "c" | "command"));
    walker.run(flag.map_or(&[], |flag| &call.args.words[flag.at + 1..]), call.input)
}

/// Walks as if on another machine or in a container, where this shell's variables are unknown.
pub fn elsewhere(walker: &mut Walker, site: Site, run: impl FnOnce(&mut Walker) -> Stream) -> Stream {
    walker.subshell(|walker| {
        walker.shell.variables = Rc::default();
        walker.shell.as_root &= matches!(site, Site::Container(_));
        walker.shell.dialect = Dialect::Bash;
        if matches!(site, Site::Remote(_)) {
            walker.shell.cwd = walker.ground.home.clone();
        }
        // A container on another machine is still on that machine.
        if !matches!((&walker.shell.site, &site), (Site::Remote(_), Site::Container(_))) {
            walker.shell.site = site;
        }
        run(walker)
    })
}
