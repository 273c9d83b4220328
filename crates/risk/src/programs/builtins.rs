//! The shell's own commands, and the small programs whose output later words depend on.

use super::{Call, Handler};
use crate::effect::{Access, Kind};
use crate::hole::{self, Hole};
use crate::pattern::{any_of, is_glob};
use crate::place::{file_name, names};
use crate::speak;
use crate::syntax::{self, Dialect};
use crate::walk::{Stream, Walker};

pub const HANDLERS: &[(&str, Handler)] = &[
    ("cd", change_folder),
    ("echo", echo),
    ("printf", printf),
    ("declare", declare),
    ("unset", unset),
    ("set-arguments", set_arguments),
    ("read", read),
    ("eval", eval),
    ("alias", alias),
    ("printenv", print_environment),
    ("kill", kill),
    ("mktemp", make_temporary),
    ("path-part", path_part),
    ("pwd", |walker, _| Stream::Text(walker.shell.cwd.clone())),
    ("project-root", |walker, _| Stream::Text(walker.ground.project.clone())),
    ("label", |_, _| Stream::Text(Hole::Label.text())),
    ("own-jobs", |_, _| Stream::Text(Hole::Job.text())),
    ("silence", |_, _| Stream::Nothing),
    ("select", |_, call| call.input.selected()),
    ("pass", |_, call| call.input.clone()),
];

fn change_folder(walker: &mut Walker, call: &Call) -> Stream {
    let folder = match call.args.value("-Path|-LiteralPath").or(call.args.operands.first().copied()) {
        None if call.program == "cd" => walker.variable("HOME").concat(),
        None | Some("-") => walker.shell.previous_cwd.clone().unwrap_or_else(|| Hole::Output.text()),
        Some(folder) => folder.into(),
    };
    walker.change_folder(&folder);
    walker.aside(Kind::Look, format!("moves to {}", speak::path(walker.ground, &walker.shell.cwd)));
    Stream::Nothing
}

fn echo(walker: &mut Walker, call: &Call) -> Stream {
    let words = call.args.words;
    let flags = words.iter().take_while(|word| any_of("-n|-e|-E|-ne|-en", word)).count();
    let text = words[flags..].join(" ") + "\n";
    let has_escapes = words[..flags].iter().any(|flag| flag.contains('e'));
    print(walker, words, if has_escapes { syntax::unescape(&text, None).0 } else { text })
}

fn printf(walker: &mut Walker, call: &Call) -> Stream {
    let words = call.args.split_at_operand(0).1;
    let Some((format, values)) = words.split_first() else { return Stream::Nothing };
    let format = syntax::unescape(format, None).0;
    let (mut text, mut values) = (String::new(), values.iter().peekable());
    while walker.spend(format.len()) {
        let mut pieces = format.split('%');
        text.push_str(pieces.next().unwrap_or_default());
        for piece in pieces {
            text.push_str(values.next().map_or("", String::as_str));
            text.push_str(piece.split_once(char::is_alphabetic).map_or(piece, |(_, after)| after));
        }
        if values.peek().is_none() || !format.contains('%') {
            break;
        }
    }
    if let Some(name) = call.args.split_at_operand(0).0.value("-v") {
        walker.set(name, vec![text]);
        return Stream::Nothing;
    }
    print(walker, words, text)
}

fn print(walker: &mut Walker, words: &[String], text: String) -> Stream {
    if !walker.output_shows_only_names {
        walker.reveal_secret_variables(words, "prints", "");
    }
    walker.aside(Kind::Look, "prints text");
    Stream::Text(text)
}

fn declare(walker: &mut Walker, call: &Call) -> Stream {
    if call.args.has("-f|-F") {
        walker.aside(Kind::Look, "lists shell functions");
    } else if call.args.operands.is_empty() || call.args.has("-p") {
        return print_environment(walker, call);
    }
    for word in &call.args.operands {
        let (name, value) =
            syntax::split_assignment(word).map_or((*word, None), |(name, value)| (name, Some(value)));
        if let Some(value) = value {
            let is_indirect = call.args.has("-n") || value.starts_with('(');
            walker.set(name, vec![if is_indirect { Hole::Output.text() } else { value.into() }]);
        }
        if call.program == "export" || call.args.has("-x") {
            walker.export(name);
        }
    }
    walker.aside(Kind::Look, "sets a shell variable");
    Stream::Nothing
}

fn unset(walker: &mut Walker, call: &Call) -> Stream {
    call.args.operands.iter().for_each(|name| walker.set(name, vec![String::new()]));
    Stream::Nothing
}

fn set_arguments(walker: &mut Walker, _: &Call) -> Stream {
    walker.set("@", vec![Hole::Output.text()]);
    Stream::Nothing
}

fn read(walker: &mut Walker, call: &Call) -> Stream {
    let names = [call.args.operands.clone(), call.args.values("-a")].concat();
    for name in &names {
        walker.set(name, if names.len() == 1 { call.input.items() } else { vec![Hole::Output.text()] });
    }
    Stream::Nothing
}

fn eval(walker: &mut Walker, call: &Call) -> Stream {
    let text = match (call.args.words, call.input) {
        ([], Stream::Download(_)) => Hole::Download.text(),
        ([], _) => Hole::Output.text(),
        (words, _) => words.join(" "),
    };
    if hole::starts_unknown(&text) {
        super::run_computed(walker, &text);
        return Stream::Unknown;
    }
    walker.act(Kind::Opaque, "evaluates text as a command");
    walker.script(&text, walker.shell.dialect, call.input)
}

fn alias(walker: &mut Walker, call: &Call) -> Stream {
    for (_, command) in call.args.operands.iter().filter_map(|word| word.split_once('=')) {
        walker.subshell(|walker| walker.script(command, Dialect::Bash, &Stream::Unknown));
    }
    walker.aside(Kind::Look, "lists or sets shell aliases");
    Stream::Unknown
}

pub fn print_environment(walker: &mut Walker, call: &Call) -> Stream {
    print_variables(walker, &call.args.operands)
}

/// Prints the named environment variables, or all of them.
pub fn print_variables(walker: &mut Walker, wanted: &[&str]) -> Stream {
    let secrets: Vec<_> = wanted
        .iter()
        .copied()
        .filter(|name| names::is_secret_variable(name) || hole::is_unknown(name))
        .collect();
    if walker.output_shows_only_names {
        walker.act(Kind::Look, "looks at environment variables, without showing secrets");
    } else if wanted.is_empty() || wanted.iter().any(|name| is_glob(name)) {
        walker.act(Kind::Secret, "prints all environment variables, which may hold secrets");
    } else if secrets.is_empty() {
        walker.act(Kind::Look, format!("prints the value of {}", speak::names(wanted)));
    } else {
        walker.act(Kind::Secret, format!("prints the secret {}", speak::names(&secrets)));
    }
    Stream::Unknown
}

fn kill(walker: &mut Walker, call: &Call) -> Stream {
    let words = call.args.words;
    let targets = &call.args.operands;
    if words.len() > 1 && words.last().is_some_and(|last| last == "-1") {
        walker.act(Kind::Machine, "kills every process that you own");
    } else if words.first().is_some_and(|signal| any_of("-0|-l|-L", signal)) {
        walker.act(Kind::Look, "checks whether a process is running");
    } else if !targets.is_empty()
        && targets.iter().all(|target| target.starts_with('%') || *target == Hole::Job.text())
    {
        walker.act(Kind::Local, "stops its own background job");
    } else if targets.contains(&"beckon") {
        walker.act(Kind::Beckon, "kills Beckon");
    } else if !targets.is_empty() && targets.iter().all(|target| target.is_ascii()) {
        walker.act(Kind::System, format!("kills process {}", speak::names(targets)));
    } else {
        walker.act(Kind::System, "kills processes chosen as it runs");
    }
    Stream::Nothing
}

fn make_temporary(walker: &mut Walker, call: &Call) -> Stream {
    let template = call.args.operands.first().filter(|template| template.contains('/'));
    let folder =
        call.args.value("-p|--tmpdir").or(template.and_then(|template| Some(template.rsplit_once('/')?.0)));
    let path = format!("{}/{}", folder.unwrap_or("/tmp"), Hole::Label.text());
    walker.file_or_aside(Access::Create, &path, true);
    Stream::Text(path)
}

/// `basename`, `dirname`, `realpath` and `which`.
fn path_part(walker: &mut Walker, call: &Call) -> Stream {
    let Some(&path) = call.args.operands.first().filter(|path| !hole::is_unknown(path)) else {
        return Stream::Unknown;
    };
    Stream::Text(match call.program {
        "basename" => {
            let name = file_name(path);
            call.args.operands.get(1).and_then(|suffix| name.strip_suffix(suffix)).unwrap_or(name).into()
        }
        "dirname" => {
            path.trim_end_matches('/').rsplit_once('/').map_or(".".into(), |(folder, _)| format!("{folder}/"))
        }
        "which" | "command" => format!("/usr/bin/{path}"),
        _ => walker.resolve(path),
    })
}
