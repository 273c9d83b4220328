//! Claude's own transcripts, read so that a session begun outside Beckon can go on as a chat.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde_json::Value;

use super::text;
use crate::driver::{PastMessage, PastSession};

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
    let dated = |entry: fs::DirEntry| {
        let id = entry.file_name().to_str()?.strip_suffix(".jsonl")?.to_owned();
        let used = Timestamp::try_from(entry.metadata().ok()?.modified().ok()?).ok()?;
        Some((used.as_millisecond(), id, entry.path()))
    };
    let mut files: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(dated).collect();
    files.sort_unstable();
    let session = |(used_ms, id, path): (i64, String, PathBuf)| {
        Some(PastSession {
            id,
            first_prompt: messages(&path).find(|message| message.from_user)?.text,
            used_ms,
        })
    };
    files.into_iter().rev().filter_map(session).take(limit).collect()
}

/// Reads no further than it is asked to. A line that is cut short or unknown is skipped.
pub fn messages(transcript: &Path) -> impl Iterator<Item = PastMessage> + use<> {
    let lines = File::open(transcript).into_iter().flat_map(|file| BufReader::new(file).split(b'\n'));
    lines.map_while(Result::ok).filter_map(|line| message(&serde_json::from_slice(&line).ok()?))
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
    let said: Vec<&str> =
        parts.filter(|part| !from_user || !NOT_TYPED.iter().any(|start| part.starts_with(start))).collect();
    let at_ms = text(&record["timestamp"]).parse::<Timestamp>().ok()?.as_millisecond();
    Some(PastMessage { from_user, text: said.join("\n"), at_ms })
        .filter(|message| !message.text.trim().is_empty())
}
