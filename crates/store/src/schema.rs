//! Opening the database, and bringing it up to this version's format.

use std::path::Path;

use rusqlite::Connection;

use crate::error::{Error, Result};

/// The format's version is the number of these that have run. Add one at the end; never change one.
const MIGRATIONS: &[&str] = &[include_str!("../migrations/1.sql"), include_str!("../migrations/2.sql")];
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"BCKN");

/// The caller keeps other processes from opening it meanwhile.
pub fn open(path: &Path) -> Result<Connection> {
    let explain = |cause| Error::from_sqlite(path, cause);
    let mut connection = Connection::open(path).map_err(explain)?;
    let found = version(&connection).map_err(explain)?.ok_or_else(|| Error::Damaged(path.to_owned()))?;
    if found > MIGRATIONS.len() {
        return Err(Error::Newer { path: path.to_owned(), found, known: MIGRATIONS.len() });
    }
    upgrade(&mut connection, found).map_err(explain)?;
    Ok(connection)
}

/// None for another program's database.
fn version(connection: &Connection) -> rusqlite::Result<Option<usize>> {
    let (application, version, tables): (i32, u16, u32) = connection.query_row(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| row.try_into(),
    )?;
    Ok((application == APPLICATION_ID || (version, tables) == (0, 0)).then_some(version.into()))
}

fn upgrade(connection: &mut Connection, from: usize) -> rusqlite::Result<()> {
    // A commit then outlives its process without waiting for the disk.
    connection.execute_batch(
        "PRAGMA synchronous = NORMAL; PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON",
    )?;
    if from == MIGRATIONS.len() {
        return Ok(());
    }
    let transaction = connection.transaction()?;
    MIGRATIONS[from..].iter().try_for_each(|migration| transaction.execute_batch(migration))?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    transaction.commit()
}
