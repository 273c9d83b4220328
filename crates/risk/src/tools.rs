//! The effects of each kind of action.

use std::path::{Path, PathBuf};

use beckon_core::action::{Action, FileChange};
use beckon_core::text::one_line;

use crate::effect::{Access, Effect, Kind, Step, Unreadable};
use crate::pattern::{any_of, words_of};
use crate::place::{self, Ground, file_name, names};
use crate::programs::network;
use crate::syntax::Dialect;
use crate::walk::Walker;
use crate::{Rater, disk, hole, speak};

/// Longer than any path that a system accepts.
const LONGEST_PATH: usize = 4096;

pub fn steps(rater: &Rater, action: &Action) -> Vec<Step> {
    let mut walker = rater.walker();
    match action {
        Action::Shell { command } => return walker.request(command, Dialect::Bash),
        Action::PowerShell { command } => return walker.request(command, Dialect::PowerShell),
        Action::Read { path } => file(&mut walker, Access::Read, path, None),
        Action::List { path, glob } => file(&mut walker, Access::List, path, Some(glob)),
        Action::Search { path, glob, .. } => file(&mut walker, Access::Search, path, glob.as_deref()),
        Action::Write { path, content } => {
            let size = on_disk(&rater.ground, path).metadata().map(|metadata| metadata.len());
            let empties =
                content.len() < LONGEST_PATH && content.trim().is_empty() && size.is_ok_and(|size| size > 0);
            file(&mut walker, if empties { Access::Empty } else { Access::Write }, path, None);
        }
        Action::Edit { path, .. } => file(&mut walker, Access::Edit, path, None),
        Action::Patch { files } => {
            for FileChange { from, to, .. } in files {
                match (from, to) {
                    (Some(from), Some(to)) if from == to => file(&mut walker, Access::Edit, to, None),
                    (Some(from), None) => file(&mut walker, Access::Delete, from, None),
                    _ => {
                        from.iter().for_each(|from| file(&mut walker, Access::Move, from, None));
                        to.iter().for_each(|to| file(&mut walker, Access::Write, to, None));
                    }
                }
            }
        }
        Action::Fetch { url } => {
            drop(network::request(&mut walker, "get", &hole::cleared(&one_line(url, LONGEST_PATH))))
        }
        Action::WebSearch { query } => {
            let query = one_line(query, 80);
            let words: Vec<_> = query.split(' ').take(12).map(speak::name).collect();
            walker.act(Kind::Fetch, format!("searches the web for “{}”", words.join(" ")));
        }
        Action::Tool { server, name, .. } => {
            let (kind, remark) = tool_nature(name);
            walker.act(kind, format!("uses {}{remark}", tool_title(server.as_deref(), name)));
        }
    }
    walker.steps
}

/// Judged where the path leads; a telling name, such as a link called `.env` or `.bashrc`, counts as well.
pub fn file(walker: &mut Walker, access: Access, path: &str, glob: Option<&str>) {
    if path.len() + glob.map_or(0, str::len) > LONGEST_PATH {
        return walker.note(Effect::Unreadable(Unreadable::TooComplex), false);
    }
    let ground = walker.ground;
    let path = hole::cleared(path);
    let (named, real) = (ground.resolve(&ground.cwd, &path), followed(ground, &path));
    let with_glob = |path: String| match glob.filter(|glob| !glob.is_empty()) {
        Some(glob) => format!("{path}/**/{}", file_name(&hole::cleared(glob))),
        None => path,
    };
    let lower = named.to_lowercase();
    if named != real
        && (names::is_secret(&lower)
            || names::guarded(&lower).is_some()
            || walker.rules.protects(&named, false))
    {
        walker.note(Effect::File { access, path: with_glob(named) }, true);
    }
    walker.note(Effect::File { access, path: with_glob(real) }, false);
}

/// The path as the system would take it, with any `..` still in it.
pub fn on_disk(ground: &Ground, path: &str) -> PathBuf {
    match path.starts_with('~') || ground.is_windows {
        true => ground.on_disk(&ground.resolve(&ground.cwd, path)),
        false => Path::new(&ground.cwd).join(path),
    }
}

/// After symbolic links, in terms of the project and home as we were given them, since those may be links too.
fn followed(ground: &Ground, path: &str) -> String {
    let real =
        |path: &Path| place::resolve("/", &disk::follow_links(path).to_string_lossy(), ground.is_windows);
    let target = real(&on_disk(ground, path));
    let within = |folder: &String| {
        let inside = ground.below(&real(&ground.on_disk(folder)), &target)?;
        Some(place::resolve(folder, inside, false))
    };
    [&ground.project, &ground.home].into_iter().find_map(within).unwrap_or_else(|| target.clone())
}

/// "the github tool create issue".
pub fn tool_title(server: Option<&str>, name: &str) -> String {
    let words = words_of(&one_line(name, 60)).join(" ");
    match server {
        Some(server) => format!("the {} tool “{words}”", speak::name(&one_line(server, 60))),
        None => format!("the tool “{words}”"),
    }
}

/// What a tool's name gives away, and a remark that says so.
pub fn tool_nature(name: &str) -> (Kind, &'static str) {
    let words = words_of(&one_line(name, 200));
    let has = |choices: &str| words.iter().any(|word| any_of(choices, word));
    let reads = "get|list|search|read|find|fetch|view|show|describe|lookup|count|snapshot|screenshot";
    let changes = "create|update|write|edit|set|add|put|patch|send|post|push|merge|deploy|publish|upload|move|rename|replace|\
        insert|apply|close|cancel|approve|pay|transfer";
    // In `get_workflow_run` the verb comes first, and the rest are nouns.
    let starts_by_reading = words.first().is_some_and(|first| any_of(reads, first)) && !has("and|or|then");
    match () {
        () if has("secret|secrets|password|passwords|credential|credentials|token") => {
            (Kind::Secret, ", which may touch secrets")
        }
        () if has("delete|remove|drop|destroy|purge|wipe|truncate|terminate") => {
            (Kind::Data, ", which may delete something")
        }
        () if starts_by_reading && !has("replace") => (Kind::Fetch, ", which by its name only reads"),
        () if has(changes) => (Kind::Remote, ", which may change something"),
        () if has(reads) && !has("run|exec|execute|and|or|mark") => {
            (Kind::Fetch, ", which by its name only reads")
        }
        () => (Kind::Unknown, ", which Beckon does not know"),
    }
}
