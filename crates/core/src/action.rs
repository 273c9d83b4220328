//! What an agent asks to do, in terms that belong to no one agent.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Paths are as the agent gave them: absolute, or relative to its working folder.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Action {
    Shell {
        command: String,
    },
    PowerShell {
        command: String,
    },
    Read {
        path: String,
    },
    /// Lists the names under `path` that match a glob.
    List {
        path: String,
        glob: String,
    },
    /// Reads the contents of the files under `path`, or of those that match `glob`.
    Search {
        path: String,
        pattern: String,
        glob: Option<String>,
    },
    Write {
        path: String,
        content: String,
    },
    Edit {
        path: String,
        replacements: Vec<Replacement>,
    },
    /// Changes to several files, which the agent has already put as diffs.
    Patch {
        files: Vec<FileChange>,
    },
    Fetch {
        url: String,
    },
    WebSearch {
        query: String,
    },
    /// An MCP tool, or a tool of the agent's that we do not know. `input` is JSON text.
    Tool {
        server: Option<String>,
        name: String,
        input: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileChange {
    /// None for a new file.
    pub from: Option<String>,
    /// None for one that is deleted.
    pub to: Option<String>,
    /// The body of a unified diff.
    pub hunks: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    pub everywhere: bool,
}

/// One thing that a standing grant would let through without asking again.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Grant {
    /// Shell commands that match; `*` stands for any text, so `*` alone is every command.
    Commands {
        pattern: String,
    },
    PowerShellCommands {
        pattern: String,
    },
    /// Reading the files that match an absolute or `~/` glob.
    Reads {
        glob: String,
    },
    /// Changing the files that match an absolute or `~/` glob.
    Edits {
        glob: String,
    },
    /// Every edit inside the project.
    ProjectEdits,
    /// Treating a folder as part of the project: reads, and edits whenever edits are allowed.
    Folder {
        path: String,
    },
    /// Fetching from one domain, or from any.
    Fetches {
        domain: Option<String>,
    },
    WebSearches,
    /// One tool, or every tool of an MCP server.
    Tools {
        server: Option<String>,
        name: Option<String>,
    },
    /// No more questions at all.
    Everything,
    /// Something that we cannot read, in the agent's own terms.
    Unknown {
        description: String,
    },
}

/// The full text behind a sentence. Control characters are not yet made visible.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Details {
    pub format: DetailsFormat,
    pub text: String,
    /// Sentences on what would be lost, such as how many files a delete covers.
    pub stakes: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DetailsFormat {
    Command,
    /// A unified diff.
    Diff,
    Markdown,
    Plain,
}

impl Action {
    /// Without the contents of files, which no count needs.
    pub fn outline(&self) -> Action {
        match self {
            Action::Write { path, .. } | Action::Edit { path, .. } => {
                Action::Edit { path: path.clone(), replacements: Vec::new() }
            }
            Action::Patch { files } => {
                let outline = |file: &FileChange| FileChange {
                    from: file.from.clone(),
                    to: file.to.clone(),
                    hunks: String::new(),
                };
                Action::Patch { files: files.iter().map(outline).collect() }
            }
            other => other.clone(),
        }
    }

    pub fn changed_paths(&self) -> Vec<&str> {
        match self {
            Action::Write { path, .. } | Action::Edit { path, .. } => vec![path],
            Action::Patch { files } => {
                files.iter().filter_map(|file| file.to.as_deref().or(file.from.as_deref())).collect()
            }
            _ => Vec::new(),
        }
    }
}
