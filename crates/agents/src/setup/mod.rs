//! Adding Beckon's hook entries to an agent's settings file, and taking them out again.

mod backups;
mod document;
mod program;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::{fs, io};

use beckon_protocol::files;
use serde_json::{Value, json};

use self::backups::Backups;
use self::document::Document;
pub use self::program::{Installed, find_agent, own_program};
use crate::platform;

/// Three weeks, which still fits a JavaScript timer.
const WAITING_TIMEOUT_SECONDS: u32 = 21 * 24 * 3600;

/// A JSON settings file with a `hooks` object: event names, each with a list of groups of handlers.
#[derive(Debug, Clone)]
pub struct HookFile {
    pub agent: &'static str,
    pub path: PathBuf,
    pub allows_comments: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct HookEvent {
    pub name: &'static str,
    /// Whether its hook may wait for a person.
    pub waits: bool,
}

/// A file as it is and as it would be. None is no file.
#[derive(Debug)]
pub struct Change {
    pub file: HookFile,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Could not use {}: {cause}. Check its permissions, and that it is saved as UTF-8.", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("{}, line {line}: {problem}. Mend that line, then try again.", path.display())]
    Malformed { path: PathBuf, line: usize, problem: String },
    #[error("{}, line {line}: Beckon's entry for {event} was edited by hand. Delete it, then try again.", path.display())]
    HandEdited { path: PathBuf, line: usize, event: String },
    #[error("{} was changed by another program just now. Try again.", path.display())]
    Overtaken { path: PathBuf },
}

impl HookFile {
    pub fn is_set_up(&self) -> bool {
        self.entries().is_ok_and(|entries| !entries.is_empty())
    }

    /// Leaves exactly one entry, running `program`, for each of these events.
    pub fn plan_setup(&self, program: &str, events: &[HookEvent]) -> Result<Change, Error> {
        let before = self.read()?;
        let document = Document::parse(self, before.as_deref().unwrap_or_default())?;
        let wanted: Vec<_> = events.iter().map(|event| (event.name, self.group(program, event))).collect();
        Ok(Change { file: self.clone(), after: Some(document.with_entries(&wanted)?), before })
    }

    /// A file that is still as setup left it gets back the very bytes that it had before.
    pub fn plan_removal(&self, data: &Path) -> Result<Change, Error> {
        let before = self.read()?;
        let mut after = before.clone();
        let mut backups = Backups::of(self, data);
        // Setup may have run several times, as the program moved.
        while let Some(text) = &after {
            let without = Document::parse(self, text)?.with_entries(&[])?;
            if without == *text {
                break;
            }
            after = backups.step_back_from(text).unwrap_or(Some(without));
        }
        Ok(Change { file: self.clone(), before, after })
    }

    /// The events that have an entry of ours, edited or not, each with the program that it runs.
    pub fn entries(&self) -> Result<Vec<(String, Option<PathBuf>)>, Error> {
        Ok(Document::parse(self, &self.read()?.unwrap_or_default())?.entries())
    }

    /// None if it is missing or cannot be read.
    pub(crate) fn settings(&self) -> Option<Value> {
        Document::parse(self, &self.read().ok()??).ok()?.value()
    }

    /// For a user to paste into a file that we will not change.
    pub fn block(&self, program: &str, events: &[HookEvent]) -> String {
        let lines =
            events.iter().map(|event| format!("  \"{}\": [{}]", event.name, self.group(program, event)));
        format!("\"hooks\": {{\n{}\n}}", lines.collect::<Vec<_>>().join(",\n"))
    }

    fn group(&self, program: &str, event: &HookEvent) -> Value {
        let mut handler = platform::hook_handler(program, self.agent);
        if event.waits {
            handler["timeout"] = WAITING_TIMEOUT_SECONDS.into();
        }
        json!({"hooks": [handler]})
    }

    fn read(&self) -> Result<Option<String>, Error> {
        match fs::read_to_string(&self.path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(|cause| self.error(cause)),
        }
    }

    fn error(&self, cause: io::Error) -> Error {
        Error::File { path: self.path.clone(), cause }
    }
}

impl Change {
    pub fn is_empty(&self) -> bool {
        self.before == self.after
    }

    /// Returns the backup of the file as it was, if there was one.
    pub fn apply(&self, data: &Path) -> Result<Option<PathBuf>, Error> {
        let file = &self.file;
        // The user may have thought about the question for a while.
        if file.read()? != self.before {
            return Err(Error::Overtaken { path: file.path.clone() });
        }
        let backup = Backups::of(file, data)
            .save(self)
            .map_err(|cause| Error::File { path: data.to_owned(), cause })?;
        match &self.after {
            Some(text) => files::replace(&file.path, text.as_bytes()),
            None => files::remove_with_empty_folder(&file.path),
        }
        .map_err(|cause| file.error(cause))?;
        Ok(Some(backup).filter(|_| self.before.is_some()))
    }
}
