//! Codex's own transcripts, read so that a session begun outside Beckon can go on as a chat.

use std::path::{Path, PathBuf};

use crate::driver::{PastMessage, PastSession};
use crate::json::{field, items, text};
use crate::transcript;

/// Every project's transcripts are together, and each must be opened to learn whose it is.
const OPENED_FOR_EACH_LISTED: usize = 10;

pub fn sessions(project: &Path, limit: usize) -> Vec<PastSession> {
    transcripts(project, limit.saturating_mul(OPENED_FOR_EACH_LISTED))
        .filter_map(|(id, used_ms, path)| transcript::session(id, used_ms, said_in(&path)))
        .take(limit)
        .collect()
}

pub fn messages(project: &Path, session: &str) -> Vec<PastMessage> {
    let found = transcripts(project, usize::MAX).find(|(id, ..)| id == session);
    found.map(|(.., path)| said_in(&path).collect()).unwrap_or_default()
}

fn transcripts(project: &Path, most: usize) -> impl Iterator<Item = (String, i64, PathBuf)> {
    let days = latest_first(super::home().join("sessions")).flat_map(latest_first).flat_map(latest_first);
    days.flat_map(|day| transcript::in_folder(&day)).take(most).filter_map(move |(used_ms, path)| {
        let about = transcript::read(&path).next()?["payload"].take();
        let is_users = about["thread_source"].as_str().is_none_or(|source| source == "user");
        (is_users && Path::new(text(&about["cwd"])) == project).then_some((
            field(&about, "id")?,
            used_ms,
            path,
        ))
    })
}

fn latest_first(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    let mut inside: Vec<PathBuf> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    inside.sort_unstable();
    inside.into_iter().rev()
}

fn said_in(path: &Path) -> impl Iterator<Item = PastMessage> + use<> {
    transcript::read(path).filter_map(|record| {
        let item = Some(&record["payload"]["item"])
            .filter(|item| matches!(text(&item["type"]), "UserMessage" | "AgentMessage"))?;
        let parts = items(&item["content"]).iter().map(|part| text(&part["text"]));
        transcript::message(&record, item["type"] == "UserMessage", parts)
    })
}
