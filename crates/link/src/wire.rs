//! What crosses a link: one JSON value a line. Ids are the remote's own.

use std::io::{BufRead, BufReader, Read};
use std::time::Duration;

use beckon_core::ids::{DecisionId, SessionId};
use beckon_core::presence::Focus;
use beckon_core::request::{Relayed, Reply};
use beckon_protocol::messages::{MAX_PAYLOAD_BYTES, Response};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Raised by any change that an older end would misread.
pub const PROTOCOL: u32 = 1;
/// Beats go only while something waits, so that an idle link wakes nobody.
pub const BEAT_EVERY: Duration = Duration::from_secs(2);
pub const LOST_AFTER: Duration = Duration::from_secs(8);

/// From the remote machine.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Up {
    /// Its form never changes.
    Hello {
        protocol: u32,
        version: String,
    },
    Session(Description),
    /// Every session has been described once.
    Synced,
    Ended(SessionId),
    Relayed(SessionId, Relayed),
    LetGo(DecisionId),
    Resolved(DecisionId),
    /// The remote's clock, in milliseconds.
    Beat(u64),
    Response(u64, Result<Response, String>),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Description {
    pub id: SessionId,
    pub agent: String,
    pub agent_name: String,
    pub folder: String,
    pub title: Option<String>,
    pub is_off_phone: bool,
}

/// From the user's machine.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Down {
    /// `beat` is the last one heard, which shows how long the answer has been on its way.
    Answer {
        decision: DecisionId,
        reply: Reply,
        beat: u64,
    },
    Whereabouts(SessionId, Focus),
    GoTo(SessionId),
    /// In reply to that one, and so to all that came before it.
    Beat(u64),
    Query(u64, Query),
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Query {
    Details(DecisionId),
    LastReply(SessionId),
    Summaries { last_ms: u64 },
}

/// Skips what it cannot read, such as a login banner. An endless line ends it.
pub fn messages<T: DeserializeOwned>(stream: impl Read) -> impl Iterator<Item = T> {
    let mut reader = BufReader::new(stream);
    let lines = std::iter::from_fn(move || {
        let mut line = Vec::new();
        reader.by_ref().take(2 * MAX_PAYLOAD_BYTES as u64).read_until(b'\n', &mut line).ok()?;
        line.ends_with(b"\n").then_some(line)
    });
    lines.filter_map(|line| serde_json::from_slice(&line).ok())
}
