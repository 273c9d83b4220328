//! The few looks that we take at the disk. Each is read-only and cannot block on a pipe or device.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// The text of a regular file of at most `limit` bytes.
pub fn read_text(path: &Path, limit: u64) -> io::Result<String> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > limit {
        return Err(io::Error::other(format!("it is larger than {} KB", limit / 1024)));
    }
    // Some files in /proc claim to be empty, and then block the reader.
    io::read_to_string(fs::File::open(path)?.take(metadata.len()))
}

/// Where `path` leads, even if its last parts, or the target of a link, do not exist yet.
pub fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Some(existing) = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok()) else {
            break;
        };
        let missing = path.strip_prefix(existing).unwrap_or(Path::new("")).components();
        match (existing.canonicalize(), existing.read_link()) {
            (Ok(real), _) => return real.components().chain(missing).collect(),
            (_, Ok(target)) => {
                path = existing.with_file_name("").join(target).components().chain(missing).collect()
            }
            _ => break,
        }
    }
    path
}
