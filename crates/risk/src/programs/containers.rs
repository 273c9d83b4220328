//! Commands that run inside containers and pods.

use super::wrappers::elsewhere;
use super::{Call, Handler, is_known, tasks};
use crate::effect::{Access, Kind, Site};
use crate::pattern::any_of;
use crate::place::file_name;
use crate::walk::{Stream, Walker};
use crate::{hole, speak};

pub const HANDLERS: &[(&str, Handler)] = &[
    ("container-run", run),
    ("container-exec", execute),
    ("remote-exec", execute_remotely),
    ("container-copy", copy),
];

fn run(walker: &mut Walker, call: &Call) -> Stream {
    let (own, command) = call.args.split_at_operand(1);
    let image = own.operands.first().copied().unwrap_or("a container");
    let tool = file_name(image).split([':', '@']).next().unwrap_or(image);
    if own.has("--privileged|--pid=host|--cap-add|--device|--userns=host|--security-opt=*unconfined") {
        walker.act(
            Kind::System,
            format!("runs {} in a container with privileges over this machine", speak::name(tool)),
        );
    }
    let bound = own
        .values("--mount")
        .into_iter()
        .flat_map(|mount| mount.split(','))
        .filter_map(|part| part.strip_prefix("source=").or(part.strip_prefix("src=")));
    let mut mount_of_project = None;
    for volume in own.values("-v|--volume").into_iter().chain(bound) {
        // A Windows drive letter has a colon of its own.
        let (source, target) = volume.split_at(
            volume
                .match_indices(':')
                .map(|(at, _)| at)
                .find(|&at| at != 1 || volume.starts_with(['.', '/']))
                .unwrap_or(volume.len()),
        );
        let path = walker.ground.resolve(&walker.shell.cwd, source);
        if source.starts_with(['/', '.', '~']) && walker.ground.is_outside(&path)
            || hole::starts_unknown(source)
        {
            walker.act(
                Kind::Outside,
                format!(
                    "gives a container access to {}, outside the project",
                    speak::path(walker.ground, &path)
                ),
            );
        } else if path == walker.ground.project {
            mount_of_project = target.split(':').nth(1);
        }
        walker.file_or_aside(Access::Read, &path, true);
    }
    let entry = own.value("--entrypoint").or_else(|| {
        // Many images are named after the program that they start.
        let starts_tool = command.first().is_some_and(|first| !is_known(first) && !first.contains('/'));
        Some(tool.trim_end_matches("-cli")).filter(|tool| {
            starts_tool && is_known(tool) && !any_of("postgres|mysql|mariadb|redis|mongo|nginx", tool)
        })
    });
    // The project's files are the same files under their name in the container.
    let at_home = |word: &String| match mount_of_project.and_then(|mount| walker.ground.below(mount, word)) {
        Some(inside) => format!("{}/{inside}", walker.ground.project),
        None => word.clone(),
    };
    let words: Vec<String> = entry.map(String::from).into_iter().chain(command.iter().map(at_home)).collect();
    let site = Site::Container(format!("a new {} container", speak::name(tool)));
    match words.first() {
        Some(first) if is_known(first) || first.contains('/') => {
            walker.aside(Kind::Container, format!("runs the container {}", speak::name(tool)));
            elsewhere(walker, site, |walker| walker.run(&words, call.input))
        }
        _ => {
            let kind = tasks::danger_in_arguments(&words).map_or(Kind::Container, |(kind, _)| kind);
            walker.act(kind, format!("runs the container {}", speak::name(tool)));
            Stream::Unknown
        }
    }
}

fn execute(walker: &mut Walker, call: &Call) -> Stream {
    let (own, command) = call.args.split_at_operand(1);
    let name = format!("the container {}", speak::name(own.operands.first().copied().unwrap_or_default()));
    walker.aside(Kind::Container, format!("runs a command in {name}"));
    elsewhere(walker, Site::Container(name), |walker| walker.run(command, call.input))
}

/// `kubectl exec` and its like.
fn execute_remotely(walker: &mut Walker, call: &Call) -> Stream {
    let start = call.args.separator.unwrap_or(usize::from(call.program != "heroku"));
    let (own, command) = call.args.split_at_operand(start);
    let name = own
        .operands
        .first()
        .copied()
        .or(call.args.value("-a|--app"))
        .map_or("a remote machine".into(), speak::name);
    let first_step = walker.steps.len();
    elsewhere(walker, Site::Remote(name.clone()), |walker| walker.run(command, call.input));
    if walker.steps.len() == first_step {
        walker.act(Kind::Remote, format!("runs a command on {name}"));
    }
    Stream::Unknown
}

fn copy(walker: &mut Walker, call: &Call) -> Stream {
    if let [source, destination] = call.args.operands[..] {
        walker.file_or_aside(Access::Read, source.split_once(':').map_or(source, |(_, path)| path), true);
        if !destination.contains(':') {
            walker.file_or_aside(Access::Write, destination, true);
        }
    }
    walker.act(Kind::Container, "copies files to or from a container");
    Stream::Unknown
}
