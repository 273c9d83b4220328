//! Chats, paired phones and the counts of past turns, in one SQLite file that many processes share.

mod chats;
mod devices;
mod entries;
mod error;
mod schema;
#[cfg(test)]
mod tests;
mod turns;

use std::path::{Path, PathBuf};

use beckon_protocol::files;
use rusqlite::{Connection, Transaction, TransactionBehavior};

pub use self::chats::{Chat, ChatId, Claim};
pub use self::devices::Device;
pub use self::entries::{Body, DecisionRecord, Entry, EntryId};
pub use self::error::{Error, Result};

pub struct Store {
    connection: Connection,
    path: PathBuf,
    locks: PathBuf,
}

impl Store {
    /// Creates or upgrades the store in Beckon's data folder. One that cannot be used is left as it is.
    pub fn open(data: &Path) -> Result<Store> {
        let (path, locks) = (Store::path_in(data), data.join("locks"));
        let prepare = || {
            files::create_private_folder(&locks)?;
            // SQLite does not wait for another process that is changing the journal mode.
            let opening = files::lock_file(&locks.join("store.lock"))?;
            opening.lock()?;
            // SQLite gives its journals the permissions of this file. It is never opened if it exists, since
            // closing it would drop the locks of this process's other connections.
            if !path.try_exists()? {
                files::lock_file(&path)?;
            }
            Ok(opening)
        };
        let _opening = prepare().map_err(|cause| Error::from_io(&path, cause))?;
        Ok(Store { connection: schema::open(&path)?, path, locks })
    }

    pub fn path_in(data: &Path) -> PathBuf {
        data.join("beckon.db")
    }

    fn read<T>(&self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        query(&self.connection).map_err(|cause| Error::from_sqlite(&self.path, cause))
    }

    /// All of `change` is kept, or none.
    fn write<T>(&self, change: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.read(|connection| {
            let transaction = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
            let made = change(&transaction)?;
            transaction.commit()?;
            Ok(made)
        })
    }
}
