//! Agents' own transcripts: files of JSON lines that only grow.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use beckon_protocol::files;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::driver::{PastMessage, PastSession};
use crate::json::text;

/// The hub's thread reads these, so each read is bounded.
pub const NEWS_LIMIT_BYTES: u64 = 1 << 20;

/// A transcript as a hook found it. The agent may write more before the hub hears from that hook.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Bookmark {
    pub path: PathBuf,
    pub offset: u64,
}

impl Bookmark {
    pub fn at_end(path: PathBuf) -> Bookmark {
        Bookmark { offset: length(&path), path }
    }
}

pub fn length(path: &Path) -> u64 {
    path.metadata().map_or(0, |found| found.len())
}

/// The whole lines after `offset`, which moves past them. A huge line comes in pieces.
pub fn news(path: &Path, offset: &mut u64) -> Vec<u8> {
    news_before(u64::MAX, path, offset)
}

pub fn news_before(end: u64, path: &Path, offset: &mut u64) -> Vec<u8> {
    let limit = NEWS_LIMIT_BYTES.min(end.saturating_sub(*offset));
    let mut bytes = files::read_part(path, *offset, limit).unwrap_or_default();
    let in_pieces = if bytes.len() as u64 == NEWS_LIMIT_BYTES { bytes.len() } else { 0 };
    bytes.truncate(memchr::memrchr(b'\n', &bytes).map_or(in_pieces, |end| end + 1));
    *offset += bytes.len() as u64;
    bytes
}

pub fn records(lines: &[u8]) -> impl Iterator<Item = Value> {
    lines.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok())
}

/// Reads no further than it is asked to. A line that is cut short is skipped.
pub fn read(path: &Path) -> impl Iterator<Item = Value> + use<> {
    let lines = File::open(path).into_iter().flat_map(|file| BufReader::new(file).split(b'\n'));
    lines.map_while(Result::ok).filter_map(|line| serde_json::from_slice(&line).ok())
}

/// The transcripts in a folder, newest first, each with when it was last written in Unix milliseconds.
pub fn in_folder(folder: &Path) -> Vec<(i64, PathBuf)> {
    let dated = |entry: fs::DirEntry| {
        let used = Timestamp::try_from(entry.metadata().ok()?.modified().ok()?).ok()?;
        Some((used.as_millisecond(), entry.path()))
            .filter(|(_, path)| path.extension().is_some_and(|end| end == "jsonl"))
    };
    let mut files: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(dated).collect();
    files.sort_unstable_by(|one, other| other.cmp(one));
    files
}

/// None if the user never said anything in it.
pub fn session(id: String, used_ms: i64, mut said: impl Iterator<Item = PastMessage>) -> Option<PastSession> {
    Some(PastSession { id, first_prompt: said.find(|message| message.from_user)?.text, used_ms })
}

/// None if the record has no time, or the parts say nothing.
pub fn message<'a>(
    record: &Value,
    from_user: bool,
    parts: impl Iterator<Item = &'a str>,
) -> Option<PastMessage> {
    let at_ms = text(&record["timestamp"]).parse::<Timestamp>().ok()?.as_millisecond();
    Some(PastMessage { from_user, text: parts.collect::<Vec<_>>().join("\n"), at_ms })
        .filter(|message| !message.text.trim().is_empty())
}
