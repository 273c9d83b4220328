//! Copies of a settings file from before each change. They may hold keys, so they stay out of projects.

use std::path::{Path, PathBuf};
use std::{fs, io};

use beckon_protocol::files;
use beckon_protocol::paths::stable_hash;

use super::{Change, HookFile};

/// The extension of the empty backup that stands for "there was no file".
const NO_FILE: &str = "none";

/// Each is named `AGENT-TIME-MARK.json`, where the mark is a hash of the file's path and of what replaced it.
pub struct Backups<'a> {
    file: &'a HookFile,
    folder: PathBuf,
    /// The last one stepped back to.
    reached: Option<PathBuf>,
}

impl Backups<'_> {
    pub fn of<'a>(file: &'a HookFile, data: &Path) -> Backups<'a> {
        Backups { file, folder: data.join("backups"), reached: None }
    }

    pub fn save(&self, change: &Change) -> io::Result<PathBuf> {
        files::create_private_folder(&self.folder)?;
        let time = jiff::Timestamp::now().strftime("%Y%m%dT%H%M%S%.6fZ");
        let mark = self.mark(change.after.as_deref().unwrap_or_default());
        let extension = if change.before.is_some() { "json" } else { NO_FILE };
        let path = self.folder.join(format!("{}-{time}-{mark}.{extension}", self.file.agent));
        files::replace(&path, change.before.as_deref().unwrap_or_default().as_bytes())?;
        Ok(path)
    }

    /// What the file was when we last changed it into `text`: its text, or no file.
    pub fn step_back_from(&mut self, text: &str) -> Option<Option<String>> {
        let mark = self.mark(text);
        let is_marked =
            |path: &PathBuf| path.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with(&mark));
        let is_earlier = |path: &PathBuf| self.reached.as_ref().is_none_or(|reached| path < reached);
        let paths = fs::read_dir(&self.folder).ok()?.flatten().map(|entry| entry.path());
        let newest = self.reached.insert(paths.filter(is_marked).filter(is_earlier).max()?);
        if newest.extension()? == NO_FILE { Some(None) } else { fs::read_to_string(newest).ok().map(Some) }
    }

    fn mark(&self, text: &str) -> String {
        format!(
            "{:016x}",
            stable_hash(&[self.file.path.as_os_str().as_encoded_bytes(), text.as_bytes()].concat())
        )
    }
}
