//! Where Claude Code keeps its hooks, which events each version knows, and what turns hooks off.

use std::path::{Path, PathBuf};

use semver::Version;
use serde_json::Value;

use crate::platform::CLAUDE_MANAGED_SETTINGS;
use crate::setup::{HookEvent, HookFile};

/// Taken to be installed where no `claude` is on the PATH, as with an editor's own copy.
const ASSUMED_VERSION: Version = Version::new(2, 1, 110);

/// Each with the first version that knows it. An unknown name opens a blocking warning at start.
const EVENTS: &[(&str, Version)] = &[
    ("SessionStart", Version::new(2, 0, 0)),
    ("UserPromptSubmit", Version::new(2, 0, 0)),
    ("PreToolUse", Version::new(2, 0, 0)),
    ("PermissionRequest", Version::new(2, 0, 45)),
    ("PermissionDenied", Version::new(2, 1, 89)),
    ("PostToolUse", Version::new(2, 0, 0)),
    ("PostToolUseFailure", Version::new(2, 0, 56)),
    ("PostToolBatch", Version::new(2, 1, 118)),
    ("Elicitation", Version::new(2, 1, 76)),
    ("ElicitationResult", Version::new(2, 1, 76)),
    ("SubagentStop", Version::new(2, 0, 0)),
    ("Stop", Version::new(2, 0, 0)),
    ("StopFailure", Version::new(2, 1, 78)),
    ("Interrupt", Version::new(2, 1, 335)),
    ("SessionEnd", Version::new(2, 0, 0)),
];

/// A project's entry goes in the local file, since it holds this machine's path.
pub fn hook_file(project: Option<&Path>) -> HookFile {
    let path = match project {
        Some(project) => project.join(".claude").join("settings.local.json"),
        None => super::config_folder().join("settings.json"),
    };
    HookFile { agent: super::ID, path, allows_comments: false }
}

pub fn events(version: Option<&Version>) -> Vec<HookEvent> {
    let known = EVENTS.iter().filter(|(_, since)| version.unwrap_or(&ASSUMED_VERSION) >= since);
    known.map(|(name, _)| HookEvent { name, waits: *name == "PermissionRequest" }).collect()
}

pub fn obstacles(project: &Path) -> Vec<String> {
    let managed = PathBuf::from(CLAUDE_MANAGED_SETTINGS);
    let mut obstacles = Vec::new();
    if read_json(&managed).is_some_and(|settings| settings["allowManagedHooksOnly"] == true) {
        obstacles.push(format!(
            "{} allows only managed hooks. Ask your administrator to add Beckon's.",
            managed.display()
        ));
    }
    // The first file that sets it wins.
    let files =
        [managed, hook_file(Some(project)).path, project.join(".claude/settings.json"), hook_file(None).path];
    let deciding = files.iter().find_map(|path| Some((path, read_json(path)?["disableAllHooks"].as_bool()?)));
    if let Some((path, true)) = deciding {
        obstacles
            .push(format!("All hooks are turned off. Remove \"disableAllHooks\" from {}.", path.display()));
    }
    obstacles
}

pub fn read_json(path: &Path) -> Option<Value> {
    serde_json::from_str(std::fs::read_to_string(path).ok()?.trim_start_matches('\u{FEFF}')).ok()
}
