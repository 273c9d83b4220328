//! Whether Codex will run our hooks. Only it can say, since it trusts each by a hash of its own.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use beckon_protocol::children;
use serde_json::{Value, json};

use super::{greeting, request, responds_to};
use crate::json::{items, text};

const PATIENCE: Duration = Duration::from_secs(15);

pub fn obstacle(project: &Path) -> Option<String> {
    let listed = list_hooks(project)?;
    let mut ours = items(&listed["data"][0]["hooks"])
        .iter()
        .filter(|hook| text(&hook["command"]).contains(" hook codex"));
    let is_held_back = |hook: &Value| {
        hook["enabled"] == false || matches!(text(&hook["trustStatus"]), "untrusted" | "modified")
    };
    ours.any(is_held_back).then(|| {
        "Codex does not trust Beckon's hooks yet. Start `codex` and trust them at \"Hooks need review\", or type /hooks.".to_owned()
    })
}

fn list_hooks(project: &Path) -> Option<Value> {
    let mut command = Command::new(crate::driver::program(super::ID));
    let mut server = command
        .arg("app-server")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let listed = server.stdin.take().zip(server.stdout.take()).and_then(|(mut input, output)| {
        let mut messages = greeting().into_iter().chain([request("hooks/list", json!({"cwds": [project]}))]);
        messages.try_for_each(|message| writeln!(input, "{message}")).ok()?;
        let mut heard = BufReader::new(output)
            .lines()
            .map_while(Result::ok)
            .filter_map(|line| serde_json::from_str(&line).ok());
        let is_the_list =
            |message: &Value| responds_to(message).is_some_and(|(method, _)| method == "hooks/list");
        children::within(PATIENCE, move || heard.find(is_the_list))?
    });
    // It exits by itself once its input has closed.
    children::within(children::PATIENCE, move || server.wait().is_ok());
    Some(listed?["result"].take())
}
