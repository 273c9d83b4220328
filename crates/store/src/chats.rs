//! The chats of each project, and which of them are open.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use beckon_protocol::files;
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};

use crate::entries::{self, Body};
use crate::{Error, Result, Store};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ChatId(pub String);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chat {
    pub id: ChatId,
    pub folder: String,
    /// Counts up within its folder, and stays the same when other chats come and go.
    pub number: u32,
    /// As typed on the command line: `claude`.
    pub agent: String,
    /// The agent's own id, for resuming. None until the agent has had a prompt.
    pub agent_session: Option<String>,
    pub title: String,
    /// In Unix milliseconds.
    pub used_ms: i64,
    /// It was last opened with `--no-phone`.
    pub is_off_phone: bool,
}

/// The sole right to go on with a chat. It ends when dropped, or with the process.
#[derive(Debug)]
pub struct Claim {
    _lock: File,
}

impl Store {
    /// Adds a chat with its first entries, each with its time. Nobody else can open it before the caller.
    pub fn create_chat(
        &self,
        folder: &str,
        agent: &str,
        agent_session: Option<&str>,
        title: &str,
        first_entries: &[(i64, Body)],
    ) -> Result<(Chat, Claim)> {
        let mut chat = Chat {
            id: ChatId(beckon_protocol::random_word(10)),
            folder: folder.to_owned(),
            number: 0,
            agent: agent.to_owned(),
            agent_session: agent_session.map(str::to_owned),
            title: title.to_owned(),
            used_ms: first_entries.last().map_or(0, |(at_ms, _)| *at_ms),
            is_off_phone: false,
        };
        let claim = self.claim(&chat)?;
        chat.number = self.write(|connection| {
            let number = connection.query_row(
                "INSERT INTO chats (id, folder, number, agent, agent_session, title, used_ms)
                 SELECT ?1, ?2, coalesce(max(number), 0) + 1, ?3, ?4, ?5, ?6 FROM chats WHERE folder = ?2
                 RETURNING number",
                params![chat.id.0, folder, agent, agent_session, title, chat.used_ms],
                |row| row.get(0),
            )?;
            for (at_ms, body) in first_entries {
                entries::insert(connection, &chat.id, *at_ms, body)?;
            }
            Ok(number)
        })?;
        Ok((chat, claim))
    }

    /// By number.
    pub fn chats(&self, folder: &str) -> Result<Vec<Chat>> {
        self.read(|connection| {
            let mut query = connection.prepare_cached(
                "SELECT id, folder, number, agent, agent_session, title, used_ms, is_off_phone
                 FROM chats WHERE folder = ? ORDER BY number",
            )?;
            query.query_map([folder], chat_from)?.collect()
        })
    }

    pub fn claim(&self, chat: &Chat) -> Result<Claim> {
        let path = self.lock_path(&chat.id);
        let lock = files::lock_file(&path).map_err(|cause| Error::from_io(&path, cause))?;
        match lock.try_lock() {
            Ok(()) => Ok(Claim { _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(Error::AlreadyOpen(chat.number)),
            Err(TryLockError::Error(cause)) => Err(Error::from_io(&path, cause)),
        }
    }

    /// Saves the parts of a chat that change: all but its id, folder, number and agent.
    pub fn update_chat(&self, chat: &Chat) -> Result<()> {
        let change =
            "UPDATE chats SET agent_session = ?, title = ?, used_ms = ?, is_off_phone = ? WHERE id = ?";
        let values = params![chat.agent_session, chat.title, chat.used_ms, chat.is_off_phone, chat.id.0];
        self.write(|connection| connection.prepare_cached(change)?.execute(values).map(drop))
    }

    /// Takes the claim, so that a chat is never deleted while someone else has it open.
    pub fn delete_chat(&self, chat: &ChatId, _claim: &Claim) -> Result<()> {
        self.write(|connection| connection.execute("DELETE FROM chats WHERE id = ?", [&chat.0]))?;
        let _ = fs::remove_file(self.lock_path(chat));
        // The journal still holds the deleted text.
        self.read(|connection| connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)"))
    }

    fn lock_path(&self, chat: &ChatId) -> PathBuf {
        self.locks.join(format!("chat-{}.lock", chat.0))
    }
}

fn chat_from(row: &Row) -> rusqlite::Result<Chat> {
    let (id, folder, number, agent, agent_session, title, used_ms, is_off_phone) = row.try_into()?;
    Ok(Chat { id: ChatId(id), folder, number, agent, agent_session, title, used_ms, is_off_phone })
}
