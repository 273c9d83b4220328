//! Shells and language interpreters: where their code comes from.

use super::{Call, Handler, is_known, run_computed, tasks};
use crate::code::{self, Language};
use crate::effect::{Access, Kind};
use crate::pattern::any_of;
use crate::place::{file_name, names};
use crate::syntax::Dialect;
use crate::walk::{Stream, Walker};
use crate::{hole, speak};

pub const HANDLERS: &[(&str, Handler)] = &[
    ("shell", shell),
    ("source", source),
    ("python", python),
    ("node", |walker, call| interpret(walker, call, Language::JavaScript, "-e|--eval|-p|--print")),
    ("ruby", |walker, call| line_editor(walker, call, Language::Ruby)),
    ("perl", |walker, call| line_editor(walker, call, Language::Perl)),
    ("php", |walker, call| interpret(walker, call, Language::Php, "-r|--execute")),
    ("other-language", |walker, call| interpret(walker, call, Language::Other, "-e|--eval")),
    ("inline", inline),
    ("powershell", |walker, call| windows_shell(walker, call, Dialect::PowerShell)),
    ("cmd", |walker, call| windows_shell(walker, call, Dialect::Cmd)),
];

fn shell(walker: &mut Walker, call: &Call) -> Stream {
    let (own, words) = call.args.split_at_operand(0);
    match words.split_first() {
        _ if own.has("-n") => walker.act(Kind::Look, "checks a script's syntax without running it"),
        Some((text, arguments)) if own.has("-c") => {
            return walker.child_script(text, Dialect::Bash, arguments, call.input);
        }
        Some((path, arguments)) if !own.has("-s") && !any_of("-|/dev/stdin", path) => {
            return tasks::run_file(walker, path, arguments, Some(Language::Shell), call.input);
        }
        _ => run_stream(walker, call.input, Language::Shell, &[&[call.program.to_owned()], words].concat()),
    }
    Stream::Unknown
}

fn source(walker: &mut Walker, call: &Call) -> Stream {
    let Some((path, arguments)) = call.args.words.split_first() else { return Stream::Nothing };
    let resolved = walker.resolve(path).to_lowercase();
    let set_up_files = "*/.bashrc|*/.zshrc|*/.profile|*/.bash_profile|*/.cargo/env|*/nvm.sh|*/conda.sh|*/sdkman-init.sh|/etc/os-release|/etc/profile";
    if walker.contents(path).is_some() {
        tasks::run_file(walker, path, arguments, Some(Language::Shell), call.input);
    } else if path == "/dev/stdin" {
        run_stream(walker, call.input, Language::Shell, &[]);
    } else if any_of("activate|activate.*", file_name(&resolved)) {
        walker.aside(Kind::Script, "activates a virtual environment");
    } else if any_of(set_up_files, &resolved) {
        walker.aside(Kind::Script, format!("loads {}", speak::path(walker.ground, &walker.resolve(path))));
    } else if names::is_secret(&resolved) {
        walker.file(Access::Read, path);
    } else {
        tasks::run_file(walker, path, arguments, Some(Language::Shell), call.input);
    }
    Stream::Unknown
}

fn python(walker: &mut Walker, call: &Call) -> Stream {
    let own = call.args.split_at_operand(0).0;
    let Some(flag) =
        own.flags.iter().find(|flag| matches!(flag.name, "m" | "c")).filter(|flag| flag.name == "m")
    else {
        return interpret(walker, call, Language::Python, "-c");
    };
    let module = flag.value.unwrap_or_default();
    let words = call.args.words;
    let arguments = words
        .get(flag.at + if words[flag.at].ends_with(module) && words[flag.at] != "-m" { 1 } else { 2 }..)
        .unwrap_or_default();
    match [format!("python:{module}"), module.into(), module.replace('_', "-")]
        .into_iter()
        .find(|name| is_known(name))
    {
        Some(name) => return walker.run(&[&[name], arguments].concat(), call.input),
        None if hole::is_unknown(module) => run_computed(walker, module),
        None => tasks::run_module(walker, module, arguments),
    }
    Stream::Unknown
}

fn interpret(walker: &mut Walker, call: &Call, language: Language, code_flags: &str) -> Stream {
    let (own, words) = call.args.split_at_operand(0);
    let code = own.values(code_flags).join("\n");
    match words.split_first() {
        _ if !code.is_empty() => {
            run_code(walker, &code, language);
            super::mention_secrets(walker, words);
        }
        Some((path, arguments)) if path != "-" => {
            return tasks::run_file(walker, path, arguments, Some(language), call.input);
        }
        _ => run_stream(walker, call.input, language, &[]),
    }
    call.input.transformed()
}

/// Perl and Ruby, which can also stand in for sed.
fn line_editor(walker: &mut Walker, call: &Call, language: Language) -> Stream {
    // What follows `-i` in a cluster is a suffix for backups.
    let cut = |word: &String| {
        word.split_once("i.")
            .filter(|(start, _)| start.starts_with('-') && start.len() < 6)
            .map(|(start, _)| format!("{start}i"))
    };
    let words: Vec<_> =
        call.args.words.iter().map(|word| cut(word).unwrap_or_else(|| word.clone())).collect();
    let call = Call {
        args: super::args::Args::parse(&words, "-e|-E|-I|-M|-r|-F", super::args::Style::Clustered),
        ..*call
    };
    let (own, files) = call.args.split_at_operand(0);
    if !own.has("-p|-n") || !own.has("-e|-E") {
        return interpret(walker, &call, language, "-e|-E");
    }
    files.iter().for_each(|file| walker.file(if own.has("-i") { Access::Edit } else { Access::Read }, file));
    code::read(walker, &own.values("-e|-E").join("\n"), language);
    walker.aside(Kind::Look, "filters text");
    call.input.transformed()
}

/// Code given to a framework's console, such as `rails runner`.
fn inline(walker: &mut Walker, call: &Call) -> Stream {
    let language = match call.program {
        "rails" => Language::Ruby,
        "artisan" => Language::Php,
        "deno" | "bun" => Language::JavaScript,
        _ => Language::Python,
    };
    match call.args.value("-c|--command|--execute").or(call.args.operands.first().copied()) {
        Some(path) if Language::of_file(path, "").is_some() && !path.contains(' ') => {
            drop(tasks::run_file(walker, path, &[], Some(language), call.input))
        }
        Some(code) => run_code(walker, code, language),
        None => run_stream(walker, call.input, language, &[]),
    }
    if tasks::targets_production(
        walker,
        &call.args.values("-e|--environment").into_iter().map(String::from).collect::<Vec<_>>(),
    ) {
        walker.act(Kind::Deploy, "runs code against production");
    }
    Stream::Unknown
}

fn windows_shell(walker: &mut Walker, call: &Call, dialect: Dialect) -> Stream {
    let words = call.args.words;
    let after = |flags: &str| {
        words.iter().position(|word| any_of(flags, &word.to_lowercase())).map(|at| &words[at + 1..])
    };
    if after("-e|-ec|-en*").is_some() {
        walker.act(Kind::Opaque, "runs encoded PowerShell that Beckon cannot read");
    } else if let Some(command) = after("-c|-com*|/c|//c|/k") {
        return walker.child_script(&command.join(" "), dialect, &[], call.input);
    } else if let Some([path, arguments @ ..]) = after("-f|-file") {
        return tasks::run_file(walker, path, arguments, Some(Language::Other), call.input);
    } else if let command @ [_, ..] = call.args.split_at_operand(0).1 {
        return walker.child_script(&command.join(" "), dialect, &[], call.input);
    } else {
        walker.act(Kind::Opaque, "starts a shell whose commands Beckon cannot see");
    }
    Stream::Unknown
}

/// Runs code that comes through a pipe, a heredoc, or a file that the request wrote.
pub fn run_stream(walker: &mut Walker, source: &Stream, language: Language, arguments: &[String]) {
    match source {
        Stream::Text(text) if language == Language::Shell => {
            drop(walker.child_script(text, Dialect::Bash, arguments, &Stream::Nothing))
        }
        Stream::Text(text) => run_code(walker, text, language),
        Stream::File(path) => drop(tasks::run_file(walker, path, &[], Some(language), &Stream::Nothing)),
        Stream::Download(host) => {
            walker.act(Kind::Opaque, format!("runs code downloaded from {host}, unseen"))
        }
        Stream::Nothing => {
            walker.act(Kind::Script, format!("starts an interactive {} session", language.name()))
        }
        Stream::Names(_) | Stream::Unknown => {
            walker.act(Kind::Opaque, "runs generated code that Beckon cannot see")
        }
    }
}

fn run_code(walker: &mut Walker, text: &str, language: Language) {
    if hole::starts_unknown(text.trim_start()) {
        return run_computed(walker, text);
    }
    let first_step = walker.steps.len();
    code::read(walker, text, language);
    let phrase = format!("runs inline {} code", language.name());
    // Once we can say what the code changes, that it is code matters little.
    let says_more = walker.steps[first_step..].iter().any(|step| match &step.effect {
        crate::effect::Effect::File { access, .. } => access.changes(),
        crate::effect::Effect::Act { kind, .. } => *kind != Kind::Look,
        _ => true,
    });
    walker.act_or_aside(Kind::Script, phrase, says_more);
}
