//! What the phone asks of a chat.

use beckon_agents::driver::Prompt;
use beckon_core::answer::Via;
use beckon_protocol::errand::{ChatOrder, Errand};

use super::{Conversation, Update};
use crate::error::{Error, Result};
use crate::project::Which;

impl Conversation {
    pub(super) fn run_errand(&mut self, errand: &Errand) -> Result<()> {
        let (Errand::Chat { order, .. }, false) = (errand, self.is_off_phone()) else {
            return Err(Error::OffPhone);
        };
        match order {
            ChatOrder::Prompt { key, .. } if self.keys_seen.contains(key) => {}
            ChatOrder::Prompt { key, text, files } => {
                self.prompt(Prompt::with_files(text, files, &self.project.folder), Via::Phone)?;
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
