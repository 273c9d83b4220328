//! One folder for each agent. Nothing outside this crate knows any agent's formats.

mod acp;
mod claude;
mod codex;
pub mod driver;
mod gemini;
pub mod hook;
mod json;
mod plain;
mod platform;
mod round_trip;
pub mod setup;
mod transcript;

use std::path::Path;

use beckon_protocol::watcher::Watcher;

pub use self::round_trip::round_trip;

/// An agent that the user runs as always, and Beckon watches.
pub trait Agent: Sync {
    /// As typed on the command line, and the name of its program: `claude`.
    fn id(&self) -> &'static str;

    /// As its makers write it: `Claude Code`.
    fn product(&self) -> &'static str;

    /// Handles one payload, and returns what to print. An error goes to the log, so it never quotes the payload.
    fn hook(&self, payload: &[u8], hub: &hook::Reporter) -> Result<Option<String>, String>;

    fn watcher(&self) -> Box<dyn Watcher>;

    /// The user's settings file, or else this project's.
    fn hook_file(&self, project: Option<&Path>) -> setup::HookFile;

    /// The hook events that this version knows. With no version, those that any recent one does.
    fn events(&self, version: Option<&semver::Version>) -> Vec<setup::HookEvent>;

    /// What the user should know once the hooks are in.
    fn after_setup(&self) -> &'static str;

    /// What keeps installed hooks from running in this project, each with how to mend it.
    fn obstacles(&self, project: &Path) -> Vec<String>;
}

pub const AGENTS: &[&dyn Agent] = &[&claude::ClaudeCode, &codex::Codex, &gemini::GeminiCli];

/// The ids of the agents that have Beckon's hooks in this project's settings, or else in the user's own.
pub fn set_up_for(project: Option<&Path>) -> Vec<&'static str> {
    AGENTS.iter().filter(|agent| agent.hook_file(project).is_set_up()).map(|agent| agent.id()).collect()
}

pub fn named(id: &str) -> Option<&'static dyn Agent> {
    AGENTS.iter().copied().find(|agent| agent.id().eq_ignore_ascii_case(id))
}
