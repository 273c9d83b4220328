//! A chat's transcript. Reading a page or adding an entry costs the same however long it is.

use beckon_core::answer::Via;
use beckon_core::decision::Role;
use beckon_core::tier::Tier;
use rusqlite::types::Type;
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};

use crate::{ChatId, Result, Store};

/// An entry's text with the pieces that have not been joined to it yet.
const WHOLE_TEXT: &str =
    "text || coalesce((SELECT group_concat(text, '' ORDER BY id) FROM pieces WHERE entry = entries.id), '')";

/// Later entries have greater ids, and none is used twice.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EntryId(pub i64);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub id: EntryId,
    /// In Unix milliseconds.
    pub at_ms: i64,
    pub body: Body,
}

/// Text is as it was typed or received: control characters are not yet made visible.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Body {
    Prompt(String),
    Reply(String),
    /// `outcome` is in words, such as "Allowed from the phone."
    Decision {
        record: DecisionRecord,
        outcome: String,
    },
    /// What Beckon itself said: an interruption, a failure, lost context.
    Note(String),
}

/// Never the command, the diff or the sentence.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DecisionRecord {
    pub tool: String,
    pub tier: Option<Tier>,
    /// Both none where it was withdrawn.
    pub answer: Option<Role>,
    pub via: Option<Via>,
}

impl DecisionRecord {
    /// "Decision: Bash. High risk. Allowed from the phone."
    pub fn words(&self, outcome: &str) -> String {
        let risk = self.tier.map(|tier| format!(" {}.", tier.words())).unwrap_or_default();
        format!("Decision: {}.{risk} {outcome}", self.tool)
    }
}

impl Store {
    pub fn append(&self, chat: &ChatId, at_ms: i64, body: &Body) -> Result<EntryId> {
        self.write(|connection| insert(connection, chat, at_ms, body))
    }

    /// Adds to a reply that is still arriving. Readers see it at once, whether or not it is ever closed.
    pub fn extend_reply(&self, entry: EntryId, text: &str) -> Result<()> {
        let add = "INSERT INTO pieces (entry, text) VALUES (?, ?)";
        self.write(|connection| connection.prepare_cached(add)?.execute(params![entry.0, text]).map(drop))
    }

    pub fn close_reply(&self, entry: EntryId) -> Result<()> {
        self.write(|connection| {
            let join = format!("UPDATE entries SET text = {WHOLE_TEXT} WHERE id = ?");
            connection.prepare_cached(&join)?.execute([entry.0])?;
            connection.prepare_cached("DELETE FROM pieces WHERE entry = ?")?.execute([entry.0]).map(drop)
        })
    }

    /// The last `limit` entries before `before`, or of the whole chat. Oldest first.
    pub fn entries_before(&self, chat: &ChatId, before: Option<EntryId>, limit: u32) -> Result<Vec<Entry>> {
        let mut entries =
            self.page(chat, "id < ? ORDER BY id DESC", before.unwrap_or(EntryId(i64::MAX)), limit)?;
        entries.reverse();
        Ok(entries)
    }

    /// The first `limit` entries after `after`; the default id comes before every entry. Oldest first.
    pub fn entries_after(&self, chat: &ChatId, after: EntryId, limit: u32) -> Result<Vec<Entry>> {
        self.page(chat, "id > ? ORDER BY id", after, limit)
    }

    fn page(&self, chat: &ChatId, range: &'static str, edge: EntryId, limit: u32) -> Result<Vec<Entry>> {
        self.read(|connection| {
            let mut query = connection.prepare_cached(&format!(
                "SELECT id, at_ms, kind, {WHOLE_TEXT}, facts FROM entries WHERE chat = ? AND {range} LIMIT ?"
            ))?;
            query.query_map(params![chat.0, edge.0, limit], entry_from)?.collect()
        })
    }
}

pub(crate) fn insert(
    connection: &Connection,
    chat: &ChatId,
    at_ms: i64,
    body: &Body,
) -> rusqlite::Result<EntryId> {
    let (kind, text, facts) = match body {
        Body::Prompt(text) => ("prompt", text, None),
        Body::Reply(text) => ("reply", text, None),
        Body::Decision { record, outcome } => ("decision", outcome, serde_json::to_string(record).ok()),
        Body::Note(text) => ("note", text, None),
    };
    let add = "INSERT INTO entries (chat, at_ms, kind, text, facts) VALUES (?, ?, ?, ?, ?)";
    connection.prepare_cached(add)?.insert(params![chat.0, at_ms, kind, text, facts]).map(EntryId)
}

fn entry_from(row: &Row) -> rusqlite::Result<Entry> {
    let (id, at_ms, kind, text, facts): (i64, i64, String, String, Option<String>) = row.try_into()?;
    let body = match kind.as_str() {
        "prompt" => Body::Prompt(text),
        "reply" => Body::Reply(text),
        "decision" => {
            let record = serde_json::from_str(&facts.unwrap_or_default())
                .map_err(|cause| rusqlite::Error::FromSqlConversionFailure(4, Type::Text, cause.into()))?;
            Body::Decision { record, outcome: text }
        }
        _ => Body::Note(text),
    };
    Ok(Entry { id: EntryId(id), at_ms, body })
}
