//! Writing files so that nobody else can read ours and nobody sees half of one.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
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

/// Undoes a [`replace`] that made the file, and its folder too if nothing else is in it. A link stays.
pub fn remove_with_empty_folder(path: &Path) -> io::Result<()> {
    fs::remove_file(follow_links(path)?)?;
    let _ = path.parent().map(fs::remove_dir);
    Ok(())
}

/// At most `limit` bytes of a regular file. Opening anything else, such as a pipe, could wait for ever.
pub fn read_part(path: &Path, offset: u64, limit: u64) -> io::Result<Vec<u8>> {
    let found = fs::metadata(path)?;
    if !found.is_file() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let mut bytes = Vec::with_capacity(found.len().saturating_sub(offset).min(limit) as usize);
    if found.len() > offset {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(offset))?;
        file.take(limit).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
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
