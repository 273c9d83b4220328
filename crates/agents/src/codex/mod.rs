//! Codex. Its shared daemon is watched as a second client, other sessions through hooks, and a chat runs a server of its own.

mod actions;
mod daemon;
mod driver;
mod hook;
mod past;
mod requests;
mod thread;
mod trust;

use std::path::{Path, PathBuf};

use beckon_protocol::watcher::Watcher;
use serde_json::{Value, json};

use crate::Agent;
use crate::hook::Reporter;
use crate::setup::{HookEvent, HookFile};

const ID: &str = "codex";
const NAME: &str = "Codex";

/// Codex trusts an entry by its contents and its place, so changing one here makes every user review it again.
#[rustfmt::skip]
const EVENTS: [&str; 9] = [
    "SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "PostModelRequest", "Stop",
    "Interrupt", "SessionEnd",
];

pub struct Codex;

impl Agent for Codex {
    fn id(&self) -> &'static str {
        ID
    }

    fn product(&self) -> &'static str {
        NAME
    }

    fn hook(&self, payload: &[u8], hub: &Reporter) -> Result<Option<String>, String> {
        hook::handle(payload, hub)
    }

    fn watcher(&self) -> Box<dyn Watcher> {
        Box::new(daemon::Watch::new())
    }

    fn hook_file(&self, project: Option<&Path>) -> HookFile {
        hook_file_in(&project.map_or_else(home, |project| project.join(".codex")))
    }

    fn events(&self, _version: Option<&semver::Version>) -> Vec<HookEvent> {
        EVENTS.map(|name| HookEvent { name, waits: name == "PermissionRequest" }).into()
    }

    fn after_setup(&self) -> &'static str {
        "It runs no hook that you have not reviewed, and that step is yours."
    }

    fn obstacles(&self, project: &Path) -> Vec<String> {
        is_set_up(&home(), project).then(|| trust::obstacle(project)).flatten().into_iter().collect()
    }
}

fn hook_file_in(folder: &Path) -> HookFile {
    HookFile { agent: ID, path: folder.join("hooks.json"), allows_comments: false }
}

/// For the user whose Codex has this home, or for the project that `folder` is in.
fn is_set_up(home: &Path, folder: &Path) -> bool {
    hook_file_in(home).is_set_up()
        || folder.ancestors().any(|project| Codex.hook_file(Some(project)).is_set_up())
}

fn home() -> PathBuf {
    let moved = std::env::var_os("CODEX_HOME").and_then(|folder| std::path::absolute(folder).ok());
    moved.unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join(".codex"))
}

/// The first of its arguments that is neither an option nor an option's value. It may be a prompt instead.
fn subcommand(arguments: &[String]) -> &str {
    const VALUED: &str = "-c --config -C --cd -p --profile -m --model -s --sandbox -a --ask-for-approval -i --image --add-dir --enable --disable";
    let is_operand =
        |pair: &&[String]| !pair[1].starts_with('-') && VALUED.split(' ').all(|option| option != pair[0]);
    arguments.windows(2).find(is_operand).map_or("", |pair| &pair[1])
}

fn daemon_socket() -> PathBuf {
    home().join("app-server-control/app-server-control.sock")
}

/// Its id names its method and its thread, so that the response says what it is about.
fn request(method: &str, parameters: Value) -> Value {
    let id = format!(
        "{method} {} {}",
        crate::json::text(&parameters["threadId"]),
        beckon_protocol::random_word(6)
    );
    json!({"id": id, "method": method, "params": parameters})
}

/// The method and thread of a response to a [`request`].
fn responds_to(message: &Value) -> Option<(&str, &str)> {
    let mut words = message["id"].as_str().filter(|_| message["method"].is_null())?.split(' ');
    words.next().zip(words.next())
}

fn greeting() -> [Value; 2] {
    let about = json!({"clientInfo": {"name": "beckon", "version": env!("CARGO_PKG_VERSION")}});
    [request("initialize", about), json!({"method": "initialized"})]
}
