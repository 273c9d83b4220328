//! Writes the chat in hand to the store. A chat comes into being with its first prompt.

use beckon_protocol::calendar::now_ms;
use beckon_store::{Body, Chat, Claim, EntryId, Result, Store};

use crate::project::{self, Project};

#[derive(Default)]
pub struct Transcript {
    chat: Option<(Chat, Claim)>,
    reply: Option<(EntryId, String)>,
    /// Once a write has failed, no more of the turn is stored or shown.
    pub has_failed: bool,
}

impl Transcript {
    /// Makes it the chat that was used last.
    pub fn open(store: &Store, chat: Chat, claim: Claim) -> Result<Transcript> {
        let mut transcript = Transcript { chat: Some((chat, claim)), ..Transcript::default() };
        transcript.update(store, |chat| chat.used_ms = now_ms())?;
        Ok(transcript)
    }

    pub fn chat(&self) -> Option<&Chat> {
        self.chat.as_ref().map(|(chat, _)| chat)
    }

    pub fn add_prompt(&mut self, project: &Project, agent: &str, text: &str) -> Result<()> {
        let prompt = Body::Prompt(text.to_owned());
        if self.chat.is_some() {
            self.update(&project.store, |chat| chat.used_ms = now_ms())?;
            return self.add(&project.store, &prompt);
        }
        let (title, entries) = (project::title(text), [(now_ms(), prompt)]);
        self.chat = Some(project.store.create_chat(&project.folder, agent, None, &title, &entries)?);
        Ok(())
    }

    pub fn add(&mut self, store: &Store, body: &Body) -> Result<()> {
        self.chat().map_or(Ok(()), |chat| store.append(&chat.id, now_ms(), body).map(drop))
    }

    /// Whether there is anything to show: a reply does not begin with blank space.
    pub fn add_text(&mut self, store: &Store, text: &str) -> Result<bool> {
        match (&mut self.reply, &self.chat) {
            (Some((entry, whole)), _) => {
                store.extend_reply(*entry, text)?;
                whole.push_str(text);
            }
            (None, Some((chat, _))) if !text.trim().is_empty() => {
                let entry = store.append(&chat.id, now_ms(), &Body::Reply(text.to_owned()))?;
                self.reply = Some((entry, text.to_owned()));
            }
            (None, _) => return Ok(false),
        }
        Ok(true)
    }

    pub fn end_reply(&mut self, store: &Store) -> Option<String> {
        let (entry, whole) = self.reply.take()?;
        // Only tidying: a reply in pieces reads the same.
        let _ = store.close_reply(entry);
        Some(whole)
    }

    pub fn remember_session(&mut self, store: &Store, session: Option<&String>) -> Result<()> {
        if self.chat().is_some_and(|chat| chat.agent_session.as_ref() == session) {
            return Ok(());
        }
        self.update(store, |chat| chat.agent_session = session.cloned())
    }

    /// For good, or resuming it plainly would show the phone all that was said.
    pub fn keep_off_phone(&mut self, store: &Store) -> Result<()> {
        if self.chat().is_some_and(|chat| chat.is_off_phone) {
            return Ok(());
        }
        self.update(store, |chat| chat.is_off_phone = true)
    }

    fn update(&mut self, store: &Store, change: impl FnOnce(&mut Chat)) -> Result<()> {
        let Some((chat, _)) = &mut self.chat else { return Ok(()) };
        change(chat);
        store.update_chat(chat)
    }
}
