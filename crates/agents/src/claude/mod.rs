//! Claude Code.

mod driver;
mod hook;
mod report;
mod session_file;
mod settings;
mod tools;
mod transcript;
mod watcher;
mod wire;

use std::path::{Path, PathBuf};

use beckon_protocol::watcher::Watcher;

use crate::Agent;
use crate::hook::Reporter;
use crate::setup::{HookEvent, HookFile};

const ID: &str = "claude";
const NAME: &str = "Claude";

pub struct ClaudeCode;

impl Agent for ClaudeCode {
    fn id(&self) -> &'static str {
        ID
    }

    fn product(&self) -> &'static str {
        "Claude Code"
    }

    fn hook(&self, payload: &[u8], hub: &Reporter) -> Result<Option<String>, String> {
        hook::handle(payload, hub)
    }

    fn watcher(&self) -> Box<dyn Watcher> {
        Box::<watcher::Sessions>::default()
    }

    fn hook_file(&self, project: Option<&Path>) -> HookFile {
        settings::hook_file(project)
    }

    fn events(&self, version: Option<&semver::Version>) -> Vec<HookEvent> {
        settings::events(version)
    }

    fn after_setup(&self) -> &'static str {
        "Sessions that are already running pick it up too."
    }

    fn obstacles(&self, project: &Path) -> Vec<String> {
        settings::obstacles(project)
    }
}

fn config_folder() -> PathBuf {
    moved_config_folder().unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join(".claude"))
}

fn moved_config_folder() -> Option<PathBuf> {
    std::env::var_os("CLAUDE_CONFIG_DIR").and_then(|folder| std::path::absolute(folder).ok())
}
