//! Writing files so that nobody else can read ours and nobody sees half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use crate::platform::{create_private_folder, private_file};

/// Replaces a file in one step. A symbolic link stays a link, and the file keeps its owner and permissions.
/// A new file is readable by its owner alone.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let target = follow_links(path)?;
    let folder = target.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    if let Ok(old) = fs::metadata(&target) {
        crate::platform::copy_owner(&old, draft.as_file())?;
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    draft.persist(target)?;
    Ok(())
}

/// Opens a file that exists only to be locked.
pub fn lock_file(path: &Path) -> io::Result<File> {
    private_file().create(true).write(true).truncate(false).open(path)
}

/// Unlike `canonicalize`, this also follows a link whose target does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    match (fs::canonicalize(path), fs::read_link(path)) {
        (Ok(target), _) => Ok(target),
        (Err(error), _) if error.kind() != io::ErrorKind::NotFound => Err(error),
        (Err(_), Ok(link)) => follow_links(&path.parent().unwrap_or(path).join(link)),
        (Err(_), Err(_)) => Ok(path.to_owned()),
    }
}
