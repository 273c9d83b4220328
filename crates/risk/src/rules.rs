//! The user's own rules, and a project's, which can only raise a tier.

use std::path::Path;

use beckon_core::settings::risk::{CommandRule, RiskSettings};
use serde::Deserialize;

use crate::disk;
use crate::pattern::wildcard;
use crate::place::{self, Ground, covers, file_name};

pub const PROJECT_FILE: &str = ".beckon.toml";
const LARGEST_PROJECT_FILE: u64 = 16 * 1024;

#[derive(Debug, Clone, Default)]
pub struct Rules {
    protected: Vec<String>,
    secret: Vec<String>,
    disposable: Vec<String>,
    users_commands: Vec<CommandRule>,
    projects_commands: Vec<CommandRule>,
    /// Why the project's rule file could not be used.
    pub fault: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ProjectFile {
    risk: RiskSettings,
}

impl Rules {
    pub fn new(users: &RiskSettings, project_folder: &Path, ground: &Ground) -> Rules {
        let (projects, fault) = match read_project_file(&project_folder.join(PROJECT_FILE)) {
            Ok(file) => (file.risk, None),
            Err(fault) => (
                RiskSettings::default(),
                Some(format!("Could not use {PROJECT_FILE} in the project: {fault}. Mend or delete it.")),
            ),
        };
        let globs = |own: &[String], added: &[String]| {
            own.iter().chain(added).map(|path| glob(path, ground)).collect()
        };
        Rules {
            protected: globs(&users.protected, &projects.protected),
            secret: globs(&users.secret, &projects.secret),
            disposable: globs(&users.disposable, &[]),
            users_commands: users.commands.clone(),
            projects_commands: projects.commands,
            fault,
        }
    }

    /// With `whole_tree`, a folder above a protected path counts too.
    pub fn protects(&self, path: &str, whole_tree: bool) -> bool {
        any_holds(&self.protected, path)
            || (whole_tree && self.protected.iter().any(|glob| covers(path, glob)))
    }

    pub fn is_secret(&self, path: &str) -> bool {
        any_holds(&self.secret, path)
    }

    /// A glob in the request may reach further than the rule does, so only the part before it counts.
    pub fn is_disposable(&self, path: &str) -> bool {
        any_holds(&self.disposable, path.split(['*', '?']).next().unwrap_or(path))
    }

    /// The first of the user's rules that matches.
    pub fn users_rule(&self, words: &[String]) -> Option<&CommandRule> {
        self.users_commands.iter().find(|rule| matches(&rule.pattern, words))
    }

    /// The strictest of the project's rules that matches.
    pub fn projects_rule(&self, words: &[String]) -> Option<&CommandRule> {
        self.projects_commands
            .iter()
            .filter(|rule| matches(&rule.pattern, words))
            .max_by_key(|rule| rule.tier)
    }

    pub fn command_patterns(&self) -> impl Iterator<Item = &str> {
        self.users_commands.iter().chain(&self.projects_commands).map(|rule| rule.pattern.as_str())
    }
}

fn read_project_file(path: &Path) -> Result<ProjectFile, String> {
    match disk::read_text(path, LARGEST_PROJECT_FILE) {
        Ok(text) => toml_edit::de::from_str(&text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            format!(
                "line {}: {}",
                before.matches('\n').count() + 1,
                beckon_core::text::one_line(error.message(), 200)
            )
        }),
        Err(_) if !path.exists() => Ok(ProjectFile::default()),
        Err(error) => Err(error.to_string()),
    }
}

fn glob(path: &str, ground: &Ground) -> String {
    let path = path.trim().replace('\\', "/");
    let is_name = !path.trim_end_matches('/').contains('/') && path != "~" && path != "/";
    let glob = if is_name {
        format!("{}/**/{path}", ground.project)
    } else {
        ground.resolve(&ground.project, &path)
    };
    glob.to_lowercase()
}

fn any_holds(globs: &[String], path: &str) -> bool {
    globs.iter().any(|glob| place::is_within(glob, &path.to_lowercase()))
}

/// The program by its name or path, the rule's flags anywhere, and its other words first and in order.
fn matches(pattern: &str, words: &[String]) -> bool {
    let mut wanted = pattern.split_whitespace();
    let (Some(own), Some((program, arguments))) = (wanted.next(), words.split_first()) else { return false };
    if !wildcard(own.trim_start_matches("./"), program.trim_start_matches("./"))
        && !wildcard(own, file_name(program))
    {
        return false;
    }
    let mut operands = arguments.iter().enumerate().filter(|(_, word)| !word.starts_with('-'));
    wanted.all(|own| {
        if own.starts_with('-') {
            return arguments.iter().any(|word| wildcard(own, word) || word.split('=').next() == Some(own));
        }
        // A word right after a flag may be that flag's value, so it can be passed over.
        let follows_flag = |at: usize| at > 0 && arguments[at - 1].starts_with('-');
        let next = operands.find(|(at, word)| wildcard(own, word) || !follows_flag(*at));
        own == "*" || next.is_some_and(|(_, word)| wildcard(own, word))
    })
}
