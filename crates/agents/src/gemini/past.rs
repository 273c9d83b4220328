//! Gemini's own transcripts, read so that a session begun outside Beckon can go on as a chat.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::driver::{PastMessage, PastSession};
use crate::json::{field, items, text};
use crate::transcript;

pub fn sessions(project: &Path, limit: usize) -> Vec<PastSession> {
    transcripts(project)
        .filter_map(|(id, used_ms, path)| transcript::session(id, used_ms, said_in(&path)))
        .take(limit)
        .collect()
}

pub fn messages(project: &Path, session: &str) -> Vec<PastMessage> {
    transcripts(project)
        .find(|(id, ..)| id == session)
        .map(|(.., path)| said_in(&path).collect())
        .unwrap_or_default()
}

fn transcripts(project: &Path) -> impl Iterator<Item = (String, i64, PathBuf)> {
    let config = super::config_folder();
    let registry = std::fs::read(config.join("projects.json"))
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let name =
        registry.and_then(|registry: serde_json::Value| field(&registry["projects"], project.to_str()?));
    let files = name.map(|name| transcript::in_folder(&config.join("tmp").join(name).join("chats")));
    files.into_iter().flatten().filter_map(|(used_ms, path)| {
        Some((field(&transcript::read(&path).next()?, "sessionId")?, used_ms, path))
    })
}

/// A message is written again each time that one of its calls moves on.
fn said_in(path: &Path) -> impl Iterator<Item = PastMessage> + use<> {
    let mut seen = HashSet::new();
    transcript::read(path).filter_map(move |record| {
        let (from_user, content) = (record["type"] == "user", &record["content"]);
        let parts = content.as_str().into_iter().chain(items(content).iter().map(|part| text(&part["text"])));
        let message = transcript::message(
            &record,
            from_user,
            parts.filter(|part| !part.starts_with("<session_context>")),
        )?;
        ((from_user || record["type"] == "gemini") && seen.insert(field(&record, "id"))).then_some(message)
    })
}
