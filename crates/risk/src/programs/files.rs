//! Programs that copy, move, pack and list files.

use super::{Call, Handler, network};
use crate::effect::{Access, Effect, Kind};
use crate::hole;
use crate::pattern::{any_of, is_glob};
use crate::place::{self, file_name, names};
use crate::speak;
use crate::walk::{Stream, Walker};

pub const HANDLERS: &[(&str, Handler)] = &[
    ("cat", concatenate),
    ("ls", list),
    ("copy", |walker, call| transfer(walker, call, Transfer::Copy)),
    ("move", |walker, call| transfer(walker, call, Transfer::Move)),
    ("link", |walker, call| transfer(walker, call, Transfer::Link)),
    ("sync", synchronise),
    ("tee", tee),
    ("dd", raw_copy),
    ("tar", tar),
    ("chmod", change_access),
    ("remove-item", remove_item),
    ("set-content", set_content),
];

#[derive(Clone, Copy, PartialEq)]
enum Transfer {
    Copy,
    Move,
    Link,
}

/// The paths that a cmdlet or program is given, by flag or by position.
fn paths<'a>(call: &Call<'a>) -> Vec<&'a str> {
    let named =
        if call.args.ignores_case() { call.args.values("-Path|-LiteralPath|-FilePath") } else { Vec::new() };
    [named, call.args.operands.clone()].concat()
}

fn concatenate(walker: &mut Walker, call: &Call) -> Stream {
    let paths = paths(call);
    if paths.is_empty() {
        if let Stream::Text(text) = call.input {
            walker.reveal_secret_variables(std::slice::from_ref(text), "prints", "");
        }
        walker.aside(Kind::Look, "prints text");
        return call.input.clone();
    }
    paths.iter().fold(Stream::Nothing, |output, path| {
        walker.file(Access::Read, path);
        output.then(if *path == "-" { call.input.clone() } else { walker.file_stream(path) })
    })
}

fn list(walker: &mut Walker, call: &Call) -> Stream {
    let mut paths = paths(call);
    if let Some(variables) = paths
        .iter()
        .find_map(|path| path.get(..4).filter(|drive| drive.eq_ignore_ascii_case("env:")).map(|_| &path[4..]))
    {
        let name = variables.trim_start_matches(['/', '\\']);
        return super::builtins::print_variables(walker, &[name][..usize::from(!name.is_empty())]);
    }
    if paths.is_empty() {
        paths.push(".");
    }
    paths.iter().for_each(|path| walker.file(Access::List, path));
    let deep = if call.args.ignores_case() && call.args.has("-Recurse") { "/**" } else { "" };
    let filter = call.args.value("-Filter|-Include").unwrap_or(if call.args.has("-Exclude") {
        place::SOME_FILES
    } else {
        "*"
    });
    let listed =
        |path: &&str| if is_glob(path) { (*path).to_owned() } else { format!("{path}{deep}/{filter}") };
    Stream::Names(paths.iter().map(listed).collect())
}

fn transfer(walker: &mut Walker, call: &Call, transfer: Transfer) -> Stream {
    let mut sources = paths(call);
    let folder = call.args.value("-t|--target-directory").filter(|_| !call.args.ignores_case());
    let named = folder.or(call.args.value("-Destination|-NewName"));
    let Some(destination) = named.or_else(|| if sources.len() > 1 { sources.pop() } else { Some(".") })
    else {
        return Stream::Nothing;
    };
    let keeps_existing = call.args.has("-n|--no-clobber") && !call.args.ignores_case();
    let into_folder = folder.is_some()
        || sources.len() > 1
        || destination.ends_with(['/', '.'])
        || is_folder(walker, destination);
    for source in &sources {
        let target =
            if into_folder { format!("{destination}/{}", file_name(source)) } else { destination.into() };
        match (transfer, *source, destination) {
            (Transfer::Move, _, "/dev/null") => walker.file(Access::DeleteTree, source),
            (_, "/dev/null", _) => walker.file(Access::Empty, &target),
            (Transfer::Move, ..) => walker.file_or_aside(Access::Move, source, true),
            _ => walker.file_or_aside(Access::Read, source, true),
        }
        let is_backup = target.strip_prefix(source).is_some_and(|suffix| suffix.starts_with('.'));
        walker.file_or_aside(
            if keeps_existing || is_backup { Access::Create } else { Access::Write },
            &target,
            true,
        );
        if transfer != Transfer::Copy {
            let mark = if transfer == Transfer::Link { "/" } else { "" };
            walker.aliases.push((walker.resolve(&target) + mark, walker.resolve(source)));
        }
        if let Some(contents) = walker.contents(source) {
            walker.remember_contents(&target, contents);
        }
    }
    let shown = |path: &str| speak::path(walker.ground, &walker.resolve(path));
    let what = match sources.as_slice() {
        [] => "files".into(),
        [_] | [_, _] => speak::list(&sources.iter().map(|source| shown(source)).collect::<Vec<_>>()),
        _ => format!("{} files", sources.len()),
    };
    let effect = match transfer {
        Transfer::Copy => Effect::Transfer { verb: "copies", what, destination: shown(destination) },
        Transfer::Move => Effect::Transfer { verb: "moves", what, destination: shown(destination) },
        Transfer::Link => {
            Effect::Act { kind: Kind::Change, phrase: format!("links {} to {what}", shown(destination)) }
        }
    };
    // Outside the project, the write above already says it.
    if !walker.ground.is_outside(&walker.resolve(destination)) {
        walker.note(effect, false);
    }
    Stream::Unknown
}

/// Folders that are sure to exist, so that a copy goes into them.
fn is_folder(walker: &Walker, path: &str) -> bool {
    let path = walker.resolve(path);
    path == walker.ground.home
        || path == walker.ground.project
        || any_of("/tmp|*/.git/hooks|*/.github/workflows|*/.ssh", &path)
}

/// `rsync` and `scp`.
fn synchronise(walker: &mut Walker, call: &Call) -> Stream {
    let is_remote =
        |path: &str| path.split_once(':').is_some_and(|(host, _)| host.len() > 1 && !host.contains('/'));
    let Some((destination, sources)) =
        call.args.operands.split_last().filter(|(_, sources)| !sources.is_empty())
    else {
        walker.act(Kind::Fetch, "lists files to transfer");
        return Stream::Unknown;
    };
    let prunes = call.args.has("--delete*|--del");
    let removes_sources = call.args.has("--remove-source-files");
    for source in sources {
        if removes_sources {
            walker.file(Access::DeleteTree, source);
        }
        if is_remote(source) {
            walker.act(Kind::Remote, format!("logs in to {} and copies files from it", speak::host(source)));
            walker.file_or_aside(
                Access::Read,
                source.split_once(':').map_or(*source, |(_, path)| path),
                true,
            );
        } else if is_remote(destination) {
            walker.file_or_aside(Access::Send, source, true);
        }
    }
    if is_remote(destination) {
        let what = if let [only] = sources {
            speak::path(walker.ground, &walker.resolve(only))
        } else {
            "files".into()
        };
        let pruning = if prunes { ", deleting other files there" } else { "" };
        network::send(
            walker,
            destination,
            format!("uploads {what} to {}{pruning}", speak::host(destination)),
        );
        return Stream::Unknown;
    }
    if prunes {
        walker.file(
            Access::DeleteTree,
            &format!("{destination}/{}", if sources[0].contains("empty") { "*" } else { place::SOME_FILES }),
        );
    }
    if sources.iter().any(|source| is_remote(source)) {
        walker.file(Access::WriteInto, destination);
        return Stream::Unknown;
    }
    let words: Vec<String> =
        ["cp", "--"].iter().chain(&call.args.operands).map(|word| (*word).into()).collect();
    walker.run(&words, call.input)
}

fn tee(walker: &mut Walker, call: &Call) -> Stream {
    let contents = if *call.input == Stream::Nothing { &Stream::Unknown } else { call.input };
    let appends = call.args.has("-a|--append");
    for path in paths(call) {
        walker.write(path, contents.clone(), appends);
    }
    call.input.clone()
}

fn raw_copy(walker: &mut Walker, call: &Call) -> Stream {
    let setting = |name: &str| call.args.operands.iter().find_map(|operand| operand.strip_prefix(name));
    walker.file(Access::Read, setting("if=").unwrap_or_default());
    let Some(target) = setting("of=") else { return call.input.transformed() };
    let source = setting("if=").unwrap_or_default();
    let is_filler = any_of("/dev/zero|/dev/*random", source)
        && !any_of("*.bin|*.img|*.dat|*test*|/dev/*", target)
        && names::looks_like_file(file_name(target));
    walker.file(if source == "/dev/null" || is_filler { Access::Empty } else { Access::Write }, target);
    Stream::Unknown
}

fn tar(walker: &mut Walker, call: &Call) -> Stream {
    // The first word is a cluster of flags even without a dash.
    let mut words = call.args.words.to_vec();
    if let Some(first) = words.first_mut().filter(|first| !first.starts_with('-')) {
        *first = format!("-{}{}", first.replace('f', ""), if first.contains('f') { "f" } else { "" });
    }
    let valued =
        "-f|--file|-C|--directory|--exclude|-T|-X|-I|--to-command|--use-compress-program|--strip-components";
    let args = super::args::Args::parse(&words, valued, super::args::Style::Clustered);
    let (archive, folder) =
        (args.value("-f|--file").unwrap_or("-"), args.value("-C|--directory").unwrap_or("."));
    let shown = if archive == "-" {
        "an archive".into()
    } else {
        speak::path(walker.ground, &walker.resolve(archive))
    };
    for command in args.values("-I|--to-command|--use-compress-program|--checkpoint-action") {
        walker.helper_command(command.trim_start_matches("exec="));
    }
    if args.has("-x|--extract|--get") && !args.has("-O|--to-stdout") {
        walker.file_or_aside(Access::WriteInto, folder, true);
        walker.act(Kind::Change, format!("unpacks {shown}"));
    } else if args.has("-c|--create|-r|-u|--append|--delete") {
        for member in &args.operands {
            let path = if member.starts_with('/') || hole::starts_unknown(member) {
                (*member).into()
            } else {
                format!("{folder}/{member}")
            };
            walker.file_or_aside(
                if args.has("--remove-files") { Access::DeleteTree } else { Access::Read },
                &path,
                true,
            );
        }
        walker.file_or_aside(Access::Write, archive, true);
        walker
            .act(if archive == "-" { Kind::Look } else { Kind::Change }, format!("packs files into {shown}"));
    } else {
        walker.act(Kind::Look, format!("looks inside {shown}"));
    }
    call.input.transformed()
}

fn change_access(walker: &mut Walker, call: &Call) -> Stream {
    // In `chmod -x file`, the mode looks like a flag.
    let has_no_mode = call.args.has("--reference") || (call.program == "chmod" && call.args.has("-x|-w|-r"));
    let (mode, paths) = match call.args.operands.split_first() {
        Some((mode, paths)) if !has_no_mode => (*mode, paths),
        _ => ("", call.args.operands.as_slice()),
    };
    let is_recursive = call.args.has("-R|--recursive");
    for path in paths {
        let shown = speak::path(walker.ground, &walker.resolve(path));
        let is_plain = call.program == "chmod" && mode.ends_with("+x");
        walker.file_or_aside(if is_recursive { Access::PermitTree } else { Access::Permit }, path, is_plain);
        if is_plain {
            walker.act(Kind::Change, format!("makes {shown} executable"));
        } else if call.program == "chmod" && any_of("*+s|4???|6???", mode) {
            walker.act(Kind::System, format!("lets {shown} run with its owner's rights"));
        } else if is_recursive && any_of("777|0777|a+rwx|000", mode) {
            walker.act(
                Kind::System,
                if mode == "000" {
                    "locks everyone out of those files"
                } else {
                    "lets every user change those files"
                },
            );
        }
    }
    Stream::Unknown
}

fn remove_item(walker: &mut Walker, call: &Call) -> Stream {
    let piped = call.input.items();
    let mut paths = paths(call);
    if paths.is_empty() {
        paths.extend(piped.iter().map(String::as_str));
    }
    let is_recursive = call.args.has("-Recurse|-rf");
    for path in paths {
        let path = match call.args.value("-Include|-Filter") {
            Some(filter) => format!("{}/**/{filter}", path.trim_end_matches('*')),
            None => path.into(),
        };
        match path.to_lowercase().split_once(':') {
            Some(("hklm" | "hkcu" | "cert", _)) => {
                walker.act(Kind::System, "deletes from the Windows registry")
            }
            Some(("env", _)) => walker.aside(Kind::Look, "unsets a variable"),
            _ => walker.file(if is_recursive { Access::DeleteTree } else { Access::Delete }, &path),
        }
    }
    Stream::Nothing
}

fn set_content(walker: &mut Walker, call: &Call) -> Stream {
    let paths = paths(call);
    let Some((path, rest)) = paths.split_first() else { return Stream::Nothing };
    let contents = match call.args.value("-Value|-InputObject").or(rest.first().copied()) {
        Some("/dev/null") => Stream::Nothing,
        Some(value) => Stream::Text(value.into()),
        None => call.input.clone(),
    };
    walker.write(path, contents, call.args.has("-Append") || any_of("add-content|ac", call.program));
    Stream::Nothing
}
