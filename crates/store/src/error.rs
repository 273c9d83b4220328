//! Each way that the store can fail, with the next step.

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The disk is full, so {} cannot be written. Free some space, then try again.", .0.display())]
    DiskFull(PathBuf),
    #[error(
        "{} is damaged, or is not Beckon's. It was left as it is. Restore it from a backup, or move it away to start afresh.",
        .0.display()
    )]
    Damaged(PathBuf),
    #[error(
        "{} was written by a newer Beckon (format {found}; this one reads up to {known}). It was left as it is. Upgrade Beckon.",
        path.display()
    )]
    Newer { path: PathBuf, found: usize, known: usize },
    #[error("Another program keeps {} locked. Close it, then try again.", .0.display())]
    Busy(PathBuf),
    #[error("Could not use {}: {cause}. Check its permissions, and the space on its disk.", path.display())]
    Unusable { path: PathBuf, cause: String },
    #[error(
        "Chat {0} is already open somewhere else. Close it there, or start another with `beckon chat --new`."
    )]
    AlreadyOpen(u32),
}

impl Error {
    pub(crate) fn from_sqlite(path: &Path, cause: rusqlite::Error) -> Error {
        let path = path.to_owned();
        match cause.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Error::DiskFull(path),
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Error::Damaged(path),
            Some(ErrorCode::DatabaseBusy) => Error::Busy(path),
            // The index of the journal is a mapped file, whose failure to grow has a code of its own.
            _ if cause.sqlite_extended_error_code() == Some(rusqlite::ffi::SQLITE_IOERR_SHMSIZE) => {
                Error::DiskFull(path)
            }
            _ => Error::Unusable { path, cause: cause.to_string() },
        }
    }

    pub(crate) fn from_io(path: &Path, cause: io::Error) -> Error {
        match cause.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Error::DiskFull(path.to_owned()),
            _ => Error::Unusable { path: path.to_owned(), cause: cause.to_string() },
        }
    }
}
