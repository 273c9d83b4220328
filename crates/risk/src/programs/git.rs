//! The parts of git whose meaning depends on what their operands look like.

use super::{Call, Handler};
use crate::effect::{Access, Kind};
use crate::pattern::any_of;
use crate::place::{SOME_FILES, file_name, names};
use crate::walk::{Stream, Walker};
use crate::{hole, speak};

pub const HANDLERS: &[(&str, Handler)] = &[
    ("git-push", push),
    ("git-checkout", checkout),
    ("git-show", show),
    ("git-config", configure),
    ("git-overrides", overrides),
    ("git-files", tracked_files),
];

const SHARED_BRANCHES: &str =
    "main|master|trunk|develop|release|release/*|release-*|releases/*|prod|production|stable";
/// Settings whose value git runs as a command.
const COMMAND_SETTINGS: &str = "core.pager|core.editor|core.sshcommand|core.fsmonitor|core.askpass|sequence.editor|\
    diff.external|pager.*|*.textconv|filter.*|gpg.program";

fn push(walker: &mut Walker, call: &Call) -> Stream {
    let args = &call.args;
    let remote = args.operands.first().map_or("the remote".into(), |remote| match remote.contains(':') {
        true => speak::host(remote),
        false => speak::name(remote),
    });
    let forces = args.has("-f|--force*") && !(args.flags.len() == 1 && args.has("--force-if-includes"));
    if args.has("--mirror") || (args.has("--all|--branches") && (forces || args.has("--prune"))) {
        walker.act(Kind::Rewrite, format!("overwrites every branch on {remote}"));
        return Stream::Unknown;
    }
    let refspecs = args.operands.get(1..).unwrap_or_default();
    if refspecs.is_empty() {
        walker.act(
            Kind::Push,
            match () {
                () if forces => "force-pushes the current branch, overwriting its history".into(),
                () if args.has("--tags") => format!("pushes all tags to {remote}"),
                () if args.has("--all") => format!("pushes every branch to {remote}"),
                () => format!("pushes the current branch to {remote}"),
            },
        );
    }
    for refspec in refspecs {
        let target = refspec.rsplit(':').next().unwrap_or(refspec).trim_start_matches('+');
        let target = target.trim_start_matches("refs/heads/").trim_start_matches("refs/tags/");
        let kind =
            if any_of(SHARED_BRANCHES, target) || target.contains('*') { Kind::Rewrite } else { Kind::Push };
        let branch = if target == "HEAD" || !target.is_ascii() && hole::shown(target) == "…" {
            "the current branch".into()
        } else {
            speak::name(target)
        };
        if args.has("-d|--delete") || refspec.starts_with(':') {
            walker.act(kind, format!("deletes {branch} from {remote}"));
        } else if forces || refspec.starts_with('+') {
            walker.act(kind, format!("force-pushes to {branch}, overwriting its history"));
        } else {
            walker.act(Kind::Push, format!("pushes {branch} to {remote}"));
        }
    }
    Stream::Unknown
}

fn checkout(walker: &mut Walker, call: &Call) -> Stream {
    let operands = call.args.operands.as_slice();
    let is_path = |word: &str| {
        let is_file = names::looks_like_file(&file_name(word).to_lowercase()) && !any_of("*.x|v?.*", word);
        is_file || any_of(".|./*|../*|*/|src|lib|app|test|tests|docs|src/*|:/", word) || word.contains('*')
    };
    let paths = match (call.args.separator, operands) {
        (Some(before), _) => &operands[before..],
        (None, [first, ..]) if is_path(first) || call.args.has("--ours|--theirs|-p|--patch") => operands,
        (None, [_, paths @ ..]) => paths,
        (None, []) => operands,
    };
    match (paths, operands.first()) {
        ([], Some(&"-")) => walker.act(Kind::Git, "switches to the previous branch"),
        ([], branch) => walker.act(
            Kind::Git,
            format!("switches to {}", branch.map_or("a branch".into(), |branch| speak::name(branch))),
        ),
        (["." | ":/"], _) => walker.act(Kind::Discard, "discards all uncommitted changes"),
        _ => walker.act(Kind::Discard, format!("discards uncommitted changes to {}", speak::names(paths))),
    }
    Stream::Unknown
}

/// Showing a secret file's contents from the repository is still showing them.
fn show(walker: &mut Walker, call: &Call) -> Stream {
    let shows_contents = !call.args.has("--stat|--name-only|--name-status|--numstat")
        && (call.subcommand != ["log"] || call.args.has("-p|--patch"));
    for operand in call.args.operands.iter().filter(|_| shows_contents) {
        let path = operand.split_once(':').map_or(*operand, |(_, path)| path);
        if path.contains('.') {
            walker.file_or_aside(Access::Read, path, true);
        }
    }
    if call.args.has("--name-only") {
        Stream::Names(vec![format!("./**/{SOME_FILES}")])
    } else {
        Stream::Unknown
    }
}

fn tracked_files(_: &mut Walker, call: &Call) -> Stream {
    let below = |spec: &&str| {
        if spec.contains('*') { format!("./**/{spec}") } else { format!("{spec}/**/{SOME_FILES}") }
    };
    let specs = if call.args.operands.is_empty() { &["."] } else { call.args.operands.as_slice() };
    Stream::Names(specs.iter().map(below).collect())
}

fn configure(walker: &mut Walker, call: &Call) -> Stream {
    let args = &call.args;
    let (is_change, operands) = match args.operands.split_first() {
        Some((&"set" | &"unset" | &"edit", rest)) => (true, rest),
        Some((&"get" | &"list", rest)) => (false, rest),
        _ => (
            args.has("--unset*|--add|--remove-section|--rename-section|-e|--edit")
                || (args.operands.len() > 1 && !args.has("--get*")),
            args.operands.as_slice(),
        ),
    };
    let key = operands.first().copied().unwrap_or("");
    let setting = if key.is_empty() {
        "the git settings".into()
    } else {
        format!("the git setting {}", speak::name(key))
    };
    let lower = key.to_lowercase();
    if !is_change {
        walker.act(Kind::Look, format!("shows {setting}"));
    } else if args.has("--global|--system") {
        walker.act(Kind::Outside, format!("changes {setting} for all your repositories"));
    } else if let Some(file) = args.value("-f|--file") {
        walker.file(Access::Edit, file);
    } else if any_of(COMMAND_SETTINGS, &lower)
        || any_of("core.hookspath|alias.*|credential.*|include*|url.*|*.sslverify", &lower)
    {
        walker.act(Kind::Config, format!("changes {setting}, which controls what git runs or trusts"));
    } else {
        walker.act(Kind::Git, format!("changes {setting}"));
    }
    Stream::Unknown
}

/// `git -c name=value`, for settings that name a command.
fn overrides(walker: &mut Walker, call: &Call) -> Stream {
    for (key, value) in
        call.args.split_at_operand(0).0.values("-c").iter().filter_map(|setting| setting.split_once('='))
    {
        if any_of(COMMAND_SETTINGS, &key.to_lowercase()) {
            walker.helper_command(value);
        } else if key.starts_with("alias.") || key.starts_with("credential.") {
            walker.helper_command(
                &value.strip_prefix('!').map_or_else(|| format!("git {value}"), String::from),
            );
        }
    }
    Stream::Unknown
}
