//! The chats of one folder: finding one by what the user typed, and picking up a session begun elsewhere.

use std::path::Path;
use std::sync::Arc;

use beckon_agents::driver::{Drivable, PastSession};
use beckon_core::text::one_line;
use beckon_store::{Body, Chat, Claim, Store};

use crate::error::{Error, Result};

pub type Agent = Arc<dyn Drivable>;

const TITLE_LIMIT: usize = 60;
/// How far back the list of sessions begun elsewhere looks.
const RECENT_SESSIONS: usize = 20;
/// A shorter start of an agent's id could be a slip for a chat's number.
pub const SHORT_ID_LENGTH: usize = 8;

pub struct Project {
    pub store: Store,
    pub folder: String,
    agents: Vec<Agent>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Which {
    /// The one used last, or a new one if there is none.
    Last,
    New,
    /// A chat's number or id, or an agent's own id of a session.
    Named(String),
}

pub enum Found {
    New,
    Stored(Chat),
    BegunElsewhere(PastSession),
}

impl Project {
    /// The first of `agents` is the default.
    pub fn open(data: &Path, folder: &Path, agents: Vec<Agent>) -> Result<Project> {
        Ok(Project { store: Store::open(data)?, folder: folder.to_string_lossy().into_owned(), agents })
    }

    pub fn chats(&self) -> Result<Vec<Chat>> {
        Ok(self.store.chats(&self.folder)?)
    }

    pub fn agent(&self, id: &str) -> Result<Agent> {
        let found = self.agents.iter().find(|agent| agent.id().eq_ignore_ascii_case(id.trim()));
        found.cloned().ok_or_else(|| Error::UnknownAgent {
            given: one_line(id, 40),
            known: self.agents.iter().map(|agent| agent.id()).collect::<Vec<_>>().join(", "),
        })
    }

    /// As said to the user. A chat can be with an agent that has since been taken out of the settings.
    pub fn agent_name(&self, id: &str) -> String {
        self.agent(id).map_or_else(|_| one_line(id, 40), |agent| agent.name().to_owned())
    }

    /// `agent` is the one that the user asked for, if any.
    pub fn find(&self, which: &Which, agent: Option<&str>) -> Result<(Agent, Found)> {
        let wanted = agent.map(|id| self.agent(id)).transpose()?;
        let is_wanted = |chat: &Chat| wanted.as_ref().is_none_or(|agent| agent.id() == chat.agent);
        let chat = match which {
            Which::New => None,
            Which::Last => self.chats()?.into_iter().filter(is_wanted).max_by_key(|chat| chat.used_ms),
            Which::Named(name) => match self.stored(name)? {
                Some(chat) if is_wanted(&chat) => Some(chat),
                Some(chat) => return Err(Error::OtherAgent { number: chat.number, agent: chat.agent }),
                None => return self.find_elsewhere(name),
            },
        };
        match chat {
            Some(chat) => Ok((self.agent(&chat.agent)?, Found::Stored(chat))),
            None => Ok((wanted.unwrap_or_else(|| self.agents[0].clone()), Found::New)),
        }
    }

    pub fn stored(&self, name: &str) -> Result<Option<Chat>> {
        let name = name.trim().to_lowercase();
        Ok(self.chats()?.into_iter().find(|chat| {
            chat.id.0 == name
                || name.parse() == Ok(chat.number)
                || chat
                    .agent_session
                    .as_ref()
                    .is_some_and(|session| names_session(&name, &chat.agent, session))
        }))
    }

    /// The recent sessions that are not chats yet, newest first.
    pub fn begun_elsewhere(&self, chats: &[Chat]) -> Vec<(Agent, PastSession)> {
        let is_chat = |id: &String| chats.iter().any(|chat| chat.agent_session.as_ref() == Some(id));
        self.past_sessions(RECENT_SESSIONS).filter(|(_, session)| !is_chat(&session.id)).collect()
    }

    /// Makes it a chat, with what has been said so far.
    pub fn pick_up(&self, agent: &Agent, session: &PastSession) -> Result<(Chat, Claim)> {
        let messages = agent.past_messages(Path::new(&self.folder), &session.id).into_iter();
        let entries: Vec<_> = messages
            .map(|said| {
                (said.at_ms, if said.from_user { Body::Prompt(said.text) } else { Body::Reply(said.text) })
            })
            .collect();
        let title = title(&session.first_prompt);
        Ok(self.store.create_chat(&self.folder, agent.id(), Some(&session.id), &title, &entries)?)
    }

    fn find_elsewhere(&self, name: &str) -> Result<(Agent, Found)> {
        let lowered = name.trim().to_lowercase();
        let limit = if lowered.len() < SHORT_ID_LENGTH { 0 } else { usize::MAX };
        let found = self
            .past_sessions(limit)
            .find(|(agent, session)| names_session(&lowered, agent.id(), &session.id));
        let (agent, session) = found.ok_or_else(|| Error::NoSuchChat(one_line(name, 60)))?;
        Ok((agent, Found::BegunElsewhere(session)))
    }

    fn past_sessions(&self, limit: usize) -> impl Iterator<Item = (Agent, PastSession)> {
        self.agents.iter().flat_map(move |agent| {
            agent
                .past_sessions(Path::new(&self.folder), limit)
                .into_iter()
                .map(|session| (agent.clone(), session))
        })
    }
}

pub fn title(first_prompt: &str) -> String {
    Some(one_line(first_prompt, TITLE_LIMIT))
        .filter(|title| !title.is_empty())
        .unwrap_or("An image".to_owned())
}

/// The id or its start, alone or as `beckon status` gives it.
fn names_session(name: &str, agent: &str, session: &str) -> bool {
    let start = name.strip_prefix(&format!("{agent}:")).unwrap_or(name);
    start.len() >= SHORT_ID_LENGTH && session.to_lowercase().starts_with(start)
}
