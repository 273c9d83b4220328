//! The end of a session's transcript: the quickest sign of an answer in the terminal, and the session's title.

use std::path::Path;

use beckon_protocol::files;
use memchr::memmem;
use serde_json::Value;

use crate::transcript::NEWS_LIMIT_BYTES;
pub use crate::transcript::{length, news};

const TITLE_WINDOW_BYTES: u64 = 1 << 16;

pub struct WaitingCall {
    pub id: String,
    pub tool: String,
    pub input: Value,
    pub cwd: String,
}

/// Whether these lines say that the call has started or has its result.
pub fn settles(news: &[u8], call: &str) -> bool {
    lines_with(news, &format!("\"{call}\"")).any(|line| {
        let is_call = |block: &Value| block["type"] == "tool_result" && block["tool_use_id"] == call;
        serde_json::from_slice::<Value>(line).is_ok_and(|record| {
            (record["type"] == "call-started" && record["toolUseId"] == call)
                || record["message"]["content"].as_array().is_some_and(|blocks| blocks.iter().any(is_call))
        })
    })
}

/// Whether they say that it has passed every check. A result alone could be a refusal.
pub fn starts(news: &[u8], call: &str) -> bool {
    let mut records = lines_with(news, &format!("\"{call}\""))
        .filter_map(|line| serde_json::from_slice::<Value>(line).ok());
    records.any(|record| record["type"] == "call-started" && record["toolUseId"] == call)
}

/// A recent call, unless it has already started.
pub fn waiting_call(path: &Path, call: &str) -> Option<WaitingCall> {
    let tail = news(path, &mut length(path).saturating_sub(NEWS_LIMIT_BYTES));
    let found = lines_with(&tail, &format!("\"{call}\"")).find_map(|line| {
        let record: Value = serde_json::from_slice(line).ok()?;
        let block = record["message"]["content"].as_array()?.iter().find(|block| block["id"] == call)?;
        let (tool, cwd) = (block["name"].as_str()?.to_owned(), record["cwd"].as_str()?.to_owned());
        Some(WaitingCall { id: call.to_owned(), tool, input: block["input"].clone(), cwd })
    });
    found.filter(|_| !settles(&tail, call))
}

/// The latest name that the user gave the session, and the latest that the model did.
pub fn titles(path: &Path) -> (Option<String>, Option<String>) {
    let start = length(path).saturating_sub(TITLE_WINDOW_BYTES);
    let tail = files::read_part(path, start, TITLE_WINDOW_BYTES).unwrap_or_default();
    let records: Vec<Value> =
        lines_with(&tail, "-title\"").filter_map(|line| serde_json::from_slice(line).ok()).collect();
    let latest =
        |field: &str| records.iter().rev().find_map(|record| record[field].as_str()).map(str::to_owned);
    (latest("customTitle"), latest("aiTitle"))
}

fn lines_with<'a>(bytes: &'a [u8], mark: &str) -> impl Iterator<Item = &'a [u8]> + use<'a> {
    let finder = memmem::Finder::new(mark).into_owned();
    bytes.split(|byte| *byte == b'\n').filter(move |line| finder.find(line).is_some())
}
