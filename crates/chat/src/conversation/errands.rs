//! What the phone asks of a chat.

use std::path::Path;

use beckon_agents::driver::{Image, Prompt};
use beckon_core::answer::Via;
use beckon_protocol::errand::{ChatOrder, Errand};
use beckon_protocol::files;

use super::{Conversation, Update};
use crate::error::{Error, Result};
use crate::project::Which;

/// Models refuse a larger one. The agent can still open it by its name, and shrinks it then.
const IMAGE_LIMIT_BYTES: u64 = 3_500_000;

impl Conversation {
    pub(super) fn run_errand(&mut self, errand: &Errand) -> Result<()> {
        let (Errand::Chat { order, .. }, false) = (errand, self.options.is_off_phone) else {
            return Err(Error::OffPhone);
        };
        match order {
            ChatOrder::Prompt { key, .. } if self.keys_seen.contains(key) => {}
            ChatOrder::Prompt { key, text, files } => {
                let named = files.iter().map(|file| format!("\nAttached: {}", file.display()));
                let text = std::iter::once(text.clone()).chain(named).collect::<String>().trim().to_owned();
                let images = files
                    .iter()
                    .filter_map(|file| image(&Path::new(&self.project.folder).join(file)))
                    .collect();
                self.prompt(Prompt { text, images }, Via::Phone)?;
                self.keys_seen.insert(key.clone());
            }
            ChatOrder::Interrupt => self.interrupt(),
            ChatOrder::Switch { chat } => {
                let agent = chat.is_none().then(|| self.agent.id().to_owned());
                self.switch(&chat.clone().map_or(Which::New, Which::Named), agent.as_deref())?;
                self.updates.push(Update::Switched);
            }
        }
        Ok(())
    }
}

fn image(path: &Path) -> Option<Image> {
    let bytes = files::read_part(path, 0, IMAGE_LIMIT_BYTES).ok()?;
    Image::from_bytes(&bytes).filter(|_| (bytes.len() as u64) < IMAGE_LIMIT_BYTES)
}
