//! One finding of `beckon doctor`.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    level: Level,
    pub words: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Level {
    Fine,
    Note,
    Fault,
}

impl Check {
    pub fn fine(words: impl Into<String>) -> Check {
        Check { level: Level::Fine, words: words.into() }
    }

    /// A limit of this machine, or a choice of the user's, that may explain a missing alert.
    pub fn note(words: impl Into<String>) -> Check {
        Check { level: Level::Note, words: words.into() }
    }

    /// The words end with how to mend it.
    pub fn fault(words: impl Into<String>) -> Check {
        Check { level: Level::Fault, words: words.into() }
    }

    pub fn is_fault(&self) -> bool {
        self.level == Level::Fault
    }
}

impl fmt::Display for Check {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.level {
            Level::Fine => "OK",
            Level::Note => "Note",
            Level::Fault => "Fault",
        };
        write!(formatter, "{level}: {}", self.words)
    }
}
