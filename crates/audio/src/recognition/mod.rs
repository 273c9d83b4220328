//! Speech to text, on this machine. Audio only ever lives in memory.

mod listener;
pub mod model;
mod moonshine;

use std::path::Path;

use anyhow::Result;
use beckon_core::speech::{self, Command};

pub(crate) use self::listener::{Listener, Purpose};
pub use self::moonshine::Recogniser;
use crate::clip::Clip;

pub const RATE: u32 = 16_000;
const FILE_LIMIT_SECONDS: usize = 60;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Heard {
    pub text: String,
    pub is_confident: bool,
}

impl Heard {
    /// A near rhyme comes out as an unsure "yes", so only a sure one counts.
    pub fn command(&self) -> Option<Command> {
        speech::understand(&self.text).filter(|command| self.is_confident || *command != Command::Allow)
    }
}

impl Recogniser {
    /// All the speech in a file, as one utterance.
    pub fn transcribe_file(&self, path: &Path) -> Result<Heard> {
        self.transcribe_recording(&Clip::read(path, FILE_LIMIT_SECONDS)?.resampled(RATE)?.samples)
    }

    /// Mono samples at [`RATE`], which may be all silence.
    pub fn transcribe_recording(&self, samples: &[f32]) -> Result<Heard> {
        let mut listener = Listener::new(Purpose::Recording);
        let _ = listener.hear(samples);
        listener.speech().map_or(Ok(Heard::default()), |speech| self.transcribe(&speech))
    }
}
