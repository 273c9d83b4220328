//! Claude's own transcripts, read so that a session begun outside Beckon can go on as a chat.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::driver::{PastMessage, PastSession};
use crate::json::text;
use crate::transcript;

/// Claude cuts a longer name here, and adds a hash.
const NAME_LIMIT: usize = 200;

/// What Claude writes in the user's name.
const NOT_TYPED: &[&str] = &[
    "<command-",
    "<local-command-",
    "<task-notification>",
    "<system-reminder>",
    "<bash-",
    "[Request interrupted",
];

/// Where Claude keeps the sessions of a project.
pub fn folder_of(project: &Path) -> PathBuf {
    let dash = |unit: u16| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from);
    let name: String = project.to_string_lossy().encode_utf16().map(dash).collect();
    let projects = super::super::config_folder().join("projects");
    let cut = name.get(..NAME_LIMIT).filter(|_| name.len() > NAME_LIMIT).and_then(|start| {
        let mut entries = fs::read_dir(&projects).ok()?.flatten();
        entries.find(|entry| entry.file_name().to_string_lossy().starts_with(start))
    });
    cut.map_or_else(|| projects.join(&name), |entry| entry.path())
}

pub fn sessions(folder: &Path, limit: usize) -> Vec<PastSession> {
    let session = |(used_ms, path): (i64, PathBuf)| {
        transcript::session(path.file_stem()?.to_str()?.to_owned(), used_ms, messages(&path))
    };
    transcript::in_folder(folder).into_iter().filter_map(session).take(limit).collect()
}

pub fn messages(path: &Path) -> impl Iterator<Item = PastMessage> + use<> {
    transcript::read(path).filter_map(|record| message(&record))
}

fn message(record: &Value) -> Option<PastMessage> {
    let from_user = record["type"] == "user";
    let is_aside = ["isSidechain", "isMeta", "isCompactSummary", "isApiErrorMessage"]
        .iter()
        .any(|key| record[key] == true);
    if is_aside || !(from_user || record["type"] == "assistant") {
        return None;
    }
    let content = &record["message"]["content"];
    let blocks = content.as_array().into_iter().flatten().filter(|block| block["type"] == "text");
    let parts = content.as_str().into_iter().chain(blocks.map(|block| text(&block["text"])));
    let is_typed = |part: &&str| !from_user || !NOT_TYPED.iter().any(|start| part.starts_with(start));
    transcript::message(record, from_user, parts.filter(is_typed))
}
