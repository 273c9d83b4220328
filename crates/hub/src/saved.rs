//! The little that the hub keeps on disk: it follows the settings file, and a mute outlives it.

use std::path::PathBuf;
use std::{fs, io};

use beckon_core::event::Mute;
use beckon_core::settings::Settings;
use beckon_protocol::paths::Paths;
use beckon_protocol::{files, settings};

/// Looked at when a setting is about to matter, which needs no watcher and no wake-ups.
pub struct SettingsFile {
    path: PathBuf,
    seen: Option<Vec<u8>>,
}

impl SettingsFile {
    pub fn new(path: PathBuf) -> SettingsFile {
        SettingsFile { path, seen: None }
    }

    pub fn read_if_changed(&mut self) -> Option<Result<Settings, settings::Error>> {
        let now = fs::read(&self.path).ok();
        (std::mem::replace(&mut self.seen, now) != self.seen).then(|| settings::load(&self.path))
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
