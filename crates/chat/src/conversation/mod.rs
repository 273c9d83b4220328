//! One chat with one agent: prompts and inputs in, updates out. It knows nothing of terminals.
//!
//! Whatever an update shows has been stored first.

mod agent;
mod board;
mod errands;
mod transcript;

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use beckon_agents::driver::{Output, Prompt, Running};
use beckon_core::answer::{MAX_TEXT_BYTES, Via};
use beckon_core::ids::SessionId;
use beckon_core::request::AgentEvent;
use beckon_core::session::Speech;
use beckon_protocol::client::{Hub, Incoming};
use beckon_protocol::follower::{AfterStop, Follower};
use beckon_protocol::paths::Paths;
use beckon_store::Chat;

use self::board::Seat;
use self::transcript::Transcript;
use crate::error::{Error, Result};
use crate::project::{Agent, Found, Project, Which};

/// An agent that has not stopped this long after an interrupt is ended by the next one.
const INTERRUPT_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug, Clone)]
pub struct Options {
    pub which: Which,
    pub agent: Option<String>,
    /// A permission mode, in the agent's own terms.
    pub mode: Option<String>,
    pub speech: Speech,
    pub is_off_phone: bool,
}

/// From another thread, to be handed to [`Conversation::handle`].
#[derive(Debug)]
pub struct Input(Source);

#[derive(Debug)]
enum Source {
    Agent { run: u64, output: Output },
    Hub(Incoming),
}

/// Prompts and replies are as they came; the other text is ready to show.
#[derive(Debug, Clone)]
pub enum Update {
    Prompted {
        text: String,
        via: Via,
        is_queued: bool,
    },
    /// More of a reply.
    Text(String),
    /// The reply that those pieces made.
    Replied(String),
    Tool(String),
    /// The phone has opened another chat.
    Switched,
    Note(String),
    Failed(String),
    /// All that the hub sends, for a surface to follow.
    Hub(Incoming),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Idle,
    Turn,
    /// It takes prompts, but has not said that all its work is done.
    Background,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Finished,
    Interrupted,
    Failed,
}

pub struct Conversation {
    project: Project,
    options: Options,
    wake: Arc<dyn Fn(Input) + Send + Sync>,
    agent: Agent,
    running: Option<Running>,
    /// Counts the agent's processes, so that a late word from an earlier one is dropped.
    run: u64,
    /// The agent's own id for the running session.
    session: Option<String>,
    transcript: Transcript,
    seat: Seat,
    activity: Activity,
    /// Sent, and kept until its turn starts in case the agent has to start afresh.
    unstarted: Option<Prompt>,
    queued: VecDeque<Prompt>,
    interrupted: Option<Instant>,
    ending: Ending,
    last_reply: String,
    updates: Vec<Update>,
    /// Of the prompts that have come from the phone.
    keys_seen: HashSet<String>,
}

impl Conversation {
    /// Returns with the agent still starting. `wake` runs on other threads.
    pub fn open(
        project: Project,
        paths: &Paths,
        options: Options,
        wake: impl Fn(Input) + Send + Sync + 'static,
    ) -> Result<Conversation> {
        let (agent, found) = project.find(&options.which, options.agent.as_deref())?;
        let wake = Arc::new(wake);
        let from_hub = wake.clone();
        let hub = Follower::start(paths, AfterStop::StartItAgain, move |incoming| {
            from_hub(Input(Source::Hub(incoming)))
        })?;
        let mut conversation = Conversation {
            transcript: claim(&project, &hub, &agent, found)?,
            project,
            options,
            wake,
            agent,
            running: None,
            run: 0,
            session: None,
            seat: Seat::new(hub),
            activity: Activity::Idle,
            unstarted: None,
            queued: VecDeque::new(),
            interrupted: None,
            ending: Ending::Finished,
            last_reply: String::new(),
            updates: Vec::new(),
            keys_seen: HashSet::new(),
        };
        conversation.start_agent(true)?;
        Ok(conversation)
    }

    /// Stores it, and sends it when the turn in hand has ended.
    pub fn prompt(&mut self, prompt: Prompt, via: Via) -> Result<()> {
        if prompt.text.len() > MAX_TEXT_BYTES {
            return Err(Error::PromptTooLong);
        }
        if prompt.text.trim().is_empty() && prompt.images.is_empty() {
            return Err(Error::EmptyPrompt);
        }
        let is_first = self.chat().is_none();
        self.transcript.add_prompt(&self.project, self.agent.id(), &prompt.text)?;
        if is_first {
            self.join_board()?;
        }
        let is_queued = self.activity == Activity::Turn;
        self.updates.push(Update::Prompted { text: prompt.text.clone(), via, is_queued });
        self.queued.push_back(prompt);
        self.send_next();
        Ok(())
    }

    /// Stops the turn and any work in the background, and drops the prompts that wait.
    pub fn interrupt(&mut self) {
        let Some(running) = self.running.as_mut().filter(|_| self.activity != Activity::Idle) else { return };
        match self.interrupted {
            None => {
                self.interrupted = Some(Instant::now());
                let events = running.interrupt();
                self.drop_queued();
                self.on_agent_events(events);
            }
            Some(since) if since.elapsed() < INTERRUPT_PATIENCE => {}
            Some(_) => {
                self.stop_agent();
                self.note(format!(
                    "{} did not stop, so it was ended. The next prompt starts it again.",
                    self.agent.name()
                ));
                self.ending = Ending::Interrupted;
                self.seat.report(AgentEvent::Idle);
            }
        }
    }

    /// Leaves this chat for another. If that one cannot be opened, this one stays.
    pub fn switch(&mut self, which: &Which, agent: Option<&str>) -> Result<()> {
        if self.activity != Activity::Idle {
            return Err(Error::Busy);
        }
        let (agent, found) = self.project.find(which, agent)?;
        if matches!(&found, Found::Stored(chat) if Some(&chat.id) == self.chat().map(|open| &open.id)) {
            return Ok(());
        }
        let transcript = claim(&self.project, self.hub(), &agent, found)?;
        self.leave();
        (self.agent, self.transcript) = (agent, transcript);
        self.start_agent(true)
    }

    /// Deleting the chat in hand starts a new one.
    pub fn delete(&mut self, chat: &Chat) -> Result<()> {
        if self.chat().is_some_and(|open| open.id == chat.id) {
            self.switch(&Which::New, Some(&chat.agent))?;
        }
        let store = &self.project.store;
        Ok(store.delete_chat(&chat.id, &store.claim(chat)?)?)
    }

    pub fn handle(&mut self, Input(source): Input) {
        match source {
            Source::Agent { run, output } => {
                if let Some(running) = self.running.as_mut().filter(|_| run == self.run) {
                    let events = running.hear(output);
                    self.on_agent_events(events);
                }
            }
            Source::Hub(incoming) => {
                self.on_hub(&incoming);
                self.updates.push(Update::Hub(incoming));
            }
        }
    }

    pub fn take_updates(&mut self) -> Vec<Update> {
        if self.updates.iter().any(|update| !matches!(update, Update::Hub(_) | Update::Tool(_))) {
            self.seat.send(AgentEvent::Stored);
        }
        std::mem::take(&mut self.updates)
    }

    /// None until its first prompt.
    pub fn chat(&self) -> Option<&Chat> {
        self.transcript.chat()
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn agent(&self) -> &Agent {
        &self.agent
    }

    pub fn hub(&self) -> &Follower {
        &self.seat.hub
    }

    /// Its id on the board.
    pub fn session(&self) -> Option<&SessionId> {
        self.seat.session.as_ref()
    }

    pub fn activity(&self) -> Activity {
        self.activity
    }

    /// Whether all that was asked for is done and recorded.
    pub fn is_settled(&self) -> bool {
        self.activity == Activity::Idle && self.seat.is_empty()
    }

    /// How the last turn ended.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    fn leave(&mut self) {
        self.record_unanswered();
        self.seat.leave();
        self.stop_agent();
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        self.leave();
    }
}

/// Two processes on one session would fork its history.
fn claim(project: &Project, hub: &Follower, agent: &Agent, found: Found) -> Result<Transcript> {
    let check_not_running = |session: Option<&String>| {
        let Some(session) = session else { return Ok(()) };
        match hub.status()?.session(&SessionId::new(agent.id(), session)) {
            Some(known) if known.facts.chat.is_none() => Err(Error::StillRunning(agent.name().to_owned())),
            _ => Ok(()),
        }
    };
    let (chat, claim) = match found {
        Found::New => return Ok(Transcript::default()),
        Found::Stored(chat) => {
            check_not_running(chat.agent_session.as_ref())?;
            let claim = project.store.claim(&chat)?;
            (chat, claim)
        }
        Found::BegunElsewhere(session) => {
            check_not_running(Some(&session.id))?;
            project.pick_up(agent, &session)?
        }
    };
    Ok(Transcript::open(&project.store, chat, claim)?)
}
