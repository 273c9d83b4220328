//! Gemini CLI. Its hooks cannot approve, so a watched request has no choices. A chat drives it over ACP.

mod hook;
mod past;

use std::path::{Path, PathBuf};
use std::process::Command;

use beckon_protocol::watcher::Watcher;
use serde_json::Value;

use crate::driver::{Drivable, Driver, Launch, Outbox, PastMessage, PastSession};
use crate::hook::{Reporter, bounded};
use crate::json::{error_words, items, text};
use crate::plain::{Sessions, Sign};
use crate::setup::{HookEvent, HookFile};
use crate::{Agent, acp};

const ID: &str = "gemini";
const NAME: &str = "Gemini";
const EVENTS: [&str; 7] =
    ["SessionStart", "BeforeAgent", "BeforeTool", "Notification", "AfterTool", "AfterAgent", "SessionEnd"];

pub struct GeminiCli;

impl Agent for GeminiCli {
    fn id(&self) -> &'static str {
        ID
    }

    fn product(&self) -> &'static str {
        "Gemini CLI"
    }

    fn hook(&self, payload: &[u8], hub: &Reporter) -> Result<Option<String>, String> {
        hook::handle(payload, hub).map(|()| None)
    }

    fn watcher(&self) -> Box<dyn Watcher> {
        Box::new(Sessions::new((ID, NAME), read_sign))
    }

    fn hook_file(&self, project: Option<&Path>) -> HookFile {
        let folder = project.map_or_else(config_folder, |project| project.join(".gemini"));
        HookFile { agent: ID, path: folder.join("settings.json"), allows_comments: true }
    }

    fn events(&self, _version: Option<&semver::Version>) -> Vec<HookEvent> {
        EVENTS.map(|name| HookEvent { name, waits: false }).into()
    }

    fn after_setup(&self) -> &'static str {
        "New sessions alert, in folders that you have trusted. You answer in Gemini's own window."
    }

    fn obstacles(&self, project: &Path) -> Vec<String> {
        let switch =
            |file: HookFile| Some((file.settings()?["hooksConfig"]["enabled"].as_bool()?, file.path));
        let deciding = [self.hook_file(Some(project)), self.hook_file(None)].into_iter().find_map(switch);
        let mend = |(_, path): (bool, PathBuf)| {
            format!("All hooks are turned off. Set hooksConfig.enabled to true in {}.", path.display())
        };
        deciding.filter(|(is_on, _)| !is_on).map(mend).into_iter().collect()
    }
}

impl Drivable for GeminiCli {
    fn id(&self) -> &str {
        ID
    }

    fn name(&self) -> &str {
        NAME
    }

    fn launch(&self, launch: &Launch, first: &mut Outbox) -> (Command, Box<dyn Driver>) {
        acp::launch(ID, &["--acp".to_owned()], launch, first)
    }

    fn past_sessions(&self, folder: &Path, limit: usize) -> Vec<PastSession> {
        past::sessions(folder, limit)
    }

    fn past_messages(&self, folder: &Path, session: &str) -> Vec<PastMessage> {
        past::messages(folder, session)
    }
}

fn config_folder() -> PathBuf {
    let moved = std::env::var_os("GEMINI_CLI_HOME").and_then(|folder| std::path::absolute(folder).ok());
    moved.or_else(std::env::home_dir).unwrap_or_default().join(".gemini")
}

/// A refusal, an interrupt and an error each fire no hook.
fn read_sign(record: &Value) -> Option<Sign> {
    let has_call = |statuses: &[&str]| {
        items(&record["toolCalls"]).iter().any(|call| statuses.contains(&text(&call["status"])))
    };
    match (text(&record["type"]), text(&record["content"])) {
        ("info", "Request cancelled.") => Some(Sign::Interrupted),
        ("gemini", said) if !said.trim().is_empty() && record["toolCalls"].is_null() => {
            Some(Sign::Said(bounded(said)))
        }
        ("error", message) if message.starts_with("[API Error") => Some(Sign::Failed(error_words(message))),
        _ if has_call(&["cancelled"]) && !has_call(&["scheduled", "awaiting_approval"]) => {
            Some(Sign::Refused)
        }
        _ => (!items(&record["toolCalls"]).is_empty()).then_some(Sign::Called),
    }
}
