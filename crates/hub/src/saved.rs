//! The little that the hub keeps on disk: it follows the settings file, and a mute outlives it.

use std::path::PathBuf;
use std::{fs, io};

use beckon_core::event::Mute;
use beckon_protocol::files;
use beckon_protocol::paths::Paths;

/// Looked at when a setting is about to matter, which needs no watcher and no wake-ups.
pub struct SettingsFile {
    path: PathBuf,
    /// None until the first look, and then what it held, if it could be read.
    seen: Option<Option<Vec<u8>>>,
}

impl SettingsFile {
    pub fn new(path: PathBuf) -> SettingsFile {
        SettingsFile { path, seen: None }
    }

    pub fn has_changed(&mut self) -> bool {
        let now = Some(fs::read(&self.path).ok());
        std::mem::replace(&mut self.seen, now) != self.seen
    }
}

pub fn load_mute(paths: &Paths) -> Option<Mute> {
    serde_json::from_slice(&fs::read(mute_file(paths)).ok()?).ok()?
}

pub fn save_mute(paths: &Paths, mute: Option<Mute>) -> io::Result<()> {
    files::replace(&mute_file(paths), &serde_json::to_vec(&mute)?)
}

fn mute_file(paths: &Paths) -> PathBuf {
    paths.data.join("mute.json")
}
