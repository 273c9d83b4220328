//! Project scripts and tasks, which can only be judged by what they are called.

use super::{Call, Handler, interpreters, is_known, mention_secrets, run_computed};
use crate::code::Language;
use crate::effect::{Effect, Kind, Site};
use crate::hole::{self, Hole};
use crate::pattern::{any_of, has_word, words_of};
use crate::place::{Zone, file_name, names};
use crate::speak;
use crate::walk::{Stream, Walker};

pub const HANDLERS: &[(&str, Handler)] = &[
    ("task", task),
    ("tasks", tasks),
    ("task-or-tool", task_or_tool),
    ("tool", tool),
    ("script", |walker, call| match call.args.split_at_operand(0).1.split_first() {
        Some((path, arguments)) => run_file(walker, path, arguments, None, call.input),
        None => Stream::Unknown,
    }),
    ("program", program),
];

const DANGERS: [(&str, Kind, &str); 6] = [
    ("deploy|deploys|redeploy|undeploy|ship|rollout|promote|provision", Kind::Deploy, "deploy"),
    ("publish|unpublish|release|upload|push", Kind::Deploy, "publish something"),
    (
        "reset|drop|dropdb|resetdb|wipe|truncate|flush|purge|erase|fresh|rollback|replant|undo",
        Kind::Data,
        "erase data",
    ),
    ("destroy|nuke|teardown|delete|obliterate", Kind::Data, "destroy something"),
    ("prod|production", Kind::Deploy, "act on production"),
    ("uninstall", Kind::System, "change the system"),
];
const CHECKS: &str = "test|tests|spec|lint|check|typecheck|fmt|format|bench|coverage|verify|validate|e2e";

/// What a name suggests that the thing would do, if that is dangerous.
pub fn danger(name: &str) -> Option<(Kind, &'static str)> {
    let words = words_of(name);
    let has = |choices| words.iter().any(|word| any_of(choices, word));
    let implied = match () {
        () if has("flyway|liquibase|db|database") && has("clean|down") => Some("wipe"),
        () if has("terraform|tf|tofu|pulumi|kubectl|k8s|helm|infra") && has("apply|up") => Some("deploy"),
        () => (words == ["version", "0"]).then_some("rollback"),
    };
    let words = implied.map_or(words.clone(), |word| vec![word.to_owned()]);
    let found = DANGERS.iter().find(|(choices, ..)| words.iter().any(|word| any_of(choices, word)));
    found.map(|&(_, kind, deed)| (kind, deed))
}

/// Files and sentences among the arguments are data, and `--release` only picks a build profile.
pub fn danger_in_arguments(arguments: &[String]) -> Option<(Kind, &'static str)> {
    let is_telling = |word: &&String| {
        !word.contains([' ', '/'])
            && *word != "--release"
            && !word.starts_with("--no-")
            && !names::looks_like_file(&word.to_lowercase())
    };
    arguments.iter().filter(is_telling).find_map(|word| danger(word))
}

pub fn targets_production(walker: &Walker, arguments: &[String]) -> bool {
    let settings = walker
        .shell
        .variables
        .iter()
        .filter(|(name, variable)| variable.exported && has_word(name, "env|environment|stage|settings"));
    let mut values = settings.flat_map(|(_, variable)| variable.values.iter()).chain(arguments);
    values.any(|value| has_word(value, "prod|production"))
}

/// Notes that something called `name` runs; `title` is how to say so.
fn judge_by_name(walker: &mut Walker, title: &str, name: &str, arguments: &[String]) {
    let words = words_of(name);
    let first = words.first().map_or("", String::as_str);
    let is_check = any_of(CHECKS, first) || words.last().is_some_and(|last| any_of("test|spec", last));
    let is_build = any_of("build|assemble|bundle|compile|start|dev|serve|preview", first);
    let found = match () {
        () if is_check => danger(name).filter(|_| has_word(name, "prod|production|db|database|and")),
        () if is_build && (first == "assemble" || name.ends_with("Release")) => None,
        () if is_build => {
            danger(name).or(danger_in_arguments(arguments).filter(|(_, deed)| *deed != "act on production"))
        }
        () => danger(name)
            .or(danger_in_arguments(arguments))
            .or(danger("prod").filter(|_| targets_production(walker, &[]))),
    };
    match found {
        Some((kind, deed)) => walker.act(kind, format!("runs {title}, which may {deed}")),
        None => walker.act(if is_build { Kind::Build } else { Kind::Script }, format!("runs {title}")),
    }
    if !is_check {
        mention_secrets(walker, arguments);
    }
}

/// One task, followed by its arguments.
fn task(walker: &mut Walker, call: &Call) -> Stream {
    match call.args.split_at_operand(0).1.split_first() {
        Some((name, arguments)) => named_task(walker, call.program, name, arguments),
        None => walker.act(Kind::Build, format!("runs the default {} task", speak::name(call.program))),
    }
    Stream::Unknown
}

/// Several tasks, among flags and `NAME=value` settings.
fn tasks(walker: &mut Walker, call: &Call) -> Stream {
    let (settings, names): (Vec<&str>, Vec<&str>) =
        call.args.operands.iter().partition(|operand| operand.contains('='));
    let is_build_type = |setting: &&str| setting.to_lowercase().ends_with("=release");
    let settings: Vec<String> =
        settings.into_iter().filter(|setting| !is_build_type(setting)).map(String::from).collect();
    let names: Vec<_> = names
        .into_iter()
        .filter(|name| name.parse::<u32>().is_err() && *name != Hole::Label.text())
        .collect();
    if names.is_empty() {
        walker.act(Kind::Build, format!("builds the project with {}", speak::name(call.program)));
    }
    for name in names {
        if name == "install" && call.program.ends_with("make") {
            walker.act(Kind::System, "runs make install, which usually installs outside the project");
        } else if walker.may_reread(&settings) {
            named_task(walker, call.program, name, &settings);
        }
    }
    Stream::Unknown
}

fn named_task(walker: &mut Walker, runner: &str, name: &str, arguments: &[String]) {
    if hole::is_unknown(name) {
        return run_computed(walker, name);
    }
    // As in `bun scripts/seed.ts`.
    if Language::of_file(name, "").is_some() {
        return drop(run_file(walker, name, arguments, None, &Stream::Nothing));
    }
    let title = match runner {
        "npm" | "pnpm" | "yarn" | "bun" | "composer" => format!("the project's {} script", speak::name(name)),
        "task" => format!("the task {}", speak::name(name)),
        _ => format!("the {} task {}", speak::name(runner.trim_end_matches(".py")), speak::name(name)),
    };
    if walker.shell.site == Site::Here && walker.ground.is_outside(&walker.shell.cwd) {
        return walker.act(Kind::Build, format!("runs the task {}", speak::name(name)));
    }
    judge_by_name(walker, &title, name, arguments);
}

/// `yarn x` runs the script `x` if there is one, and else the installed tool.
fn task_or_tool(walker: &mut Walker, call: &Call) -> Stream {
    let words = call.args.split_at_operand(0).1;
    let common_scripts = "test|format|fmt|watch|install|serve|make|link|sync|type|reset|start|export|release|clean|size|deploy|check|dev|build";
    match words.first() {
        Some(first) if is_known(first) && !any_of(common_scripts, first) => walker.run(words, call.input),
        _ => task(walker, call),
    }
}

/// `npx` and its like, which download a tool if it is not installed.
fn tool(walker: &mut Walker, call: &Call) -> Stream {
    let (own, words) = call.args.split_at_operand(0);
    if let Some(text) = own.value("-c|--call") {
        return walker.child_script(text, crate::syntax::Dialect::Bash, &[], call.input);
    }
    let Some((package, arguments)) = words.split_first() else { return Stream::Unknown };
    let name = package
        .rsplit_once('@')
        .filter(|(name, _)| !name.is_empty())
        .map_or(package.as_str(), |(name, _)| name);
    let name = name.split("==").next().unwrap_or(name);
    if is_known(name) {
        walker.aside(Kind::Script, format!("runs {}", speak::name(name)));
        return walker.run(&[&[name.to_owned()], arguments].concat(), call.input);
    }
    if name.starts_with("create-") && is_known(&name["create-".len()..].replace("-app", "")) {
        walker.act(Kind::Change, format!("sets up a new project with {}", speak::name(name)));
    } else {
        walker.note(Effect::UnknownProgram { name: format!("the package {}", speak::name(name)) }, false);
    }
    Stream::Unknown
}

/// `cargo run` and its like: the project's own program.
fn program(walker: &mut Walker, call: &Call) -> Stream {
    let target = call.args.value("--bin|--example|--project|-p|--package");
    let (name, arguments) = match (target, call.args.split_at_operand(0).1) {
        (None, [path, arguments @ ..]) if call.args.separator != Some(0) => (path.as_str(), arguments),
        (_, arguments) => (target.unwrap_or("."), arguments),
    };
    if name.contains('@') {
        walker.note(Effect::UnknownProgram { name: format!("the package {}", speak::name(name)) }, false);
        return Stream::Unknown;
    }
    let title = if name == "." {
        "the project's program".into()
    } else {
        format!("the project's program {}", speak::name(name.trim_start_matches("./")))
    };
    judge_by_name(walker, &title, name, arguments);
    Stream::Unknown
}

/// A module of the project's, as in `python -m app.cli`.
pub fn run_module(walker: &mut Walker, name: &str, arguments: &[String]) {
    judge_by_name(walker, &format!("the module {}", speak::name(name)), name, arguments);
}

/// Runs a file, directly or through the interpreter for `language`.
pub fn run_file(
    walker: &mut Walker,
    path: &str,
    arguments: &[String],
    language: Option<Language>,
    input: &Stream,
) -> Stream {
    let resolved = walker.resolve(path);
    if let Some(contents @ (Stream::Text(_) | Stream::Download(_))) = walker.contents(path) {
        let first_line =
            if let Stream::Text(text) = &contents { text.lines().next().unwrap_or("") } else { "" };
        let language = language.or(Language::of_file(path, first_line)).unwrap_or(Language::Shell);
        interpreters::run_stream(walker, &contents, language, &[&[path.to_owned()], arguments].concat());
        if matches!(contents, Stream::Download(_)) || resolved.starts_with("/dev/") {
            return Stream::Unknown;
        }
    }
    let shown = speak::path(walker.ground, &resolved);
    let is_in_container = matches!(walker.shell.site, Site::Container(_));
    match walker.ground.zone(&resolved) {
        _ if any_of("manage.py|artisan", file_name(path)) && language.is_some() => {
            return walker.run(&[&[file_name(path).to_owned()], arguments].concat(), input);
        }
        _ if resolved.starts_with("/dev/") || hole::is_unknown(&resolved) => run_computed(walker, &resolved),
        Zone::Project(_) | Zone::Temp(_) if matches!(arguments, [only] if any_of("--help|-h|--version", only)) =>
        {
            walker.act(Kind::Script, format!("asks {shown} for its help or version"));
        }
        Zone::Project(inside) | Zone::Temp(inside) => {
            let name = names::split_extension(file_name(inside)).0;
            let is_in_deploy_folder = any_of("deploy/*|*/deploy/*", inside) && !any_of(CHECKS, name);
            judge_by_name(walker, &shown, if is_in_deploy_folder { "deploy" } else { name }, arguments);
        }
        _ if is_in_container => judge_by_name(walker, &shown, file_name(path), arguments),
        _ if matches!(walker.shell.site, Site::Remote(_)) => {
            walker.act(Kind::Opaque, format!("runs {shown}"))
        }
        _ => walker.act(Kind::Opaque, format!("runs {shown}, from outside the project")),
    }
    Stream::Unknown
}
