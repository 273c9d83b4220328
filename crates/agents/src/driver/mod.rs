//! Running an agent for a chat, in terms that belong to no one agent.
//!
//! Every agent speaks JSON lines on its standard streams. A [`Driver`] only translates them, with no I/O, and
//! [`Running`] does the rest: the process, its pipes and its end.

mod failure;
pub mod form;
mod platform;
mod prompt;
mod running;

use std::path::{Path, PathBuf};
use std::process::Command;

use beckon_core::action::Action;
use beckon_core::ids::DecisionId;
use beckon_core::request::{AgentEvent, CallNews, CallOutcome, Hold, Reply, Request, Subject};
use beckon_core::settings::chat::ChatSettings;
use serde_json::Value;

pub use self::failure::Failure;
pub use self::prompt::{Image, Prompt};
pub use self::running::{Output, Running};

/// An agent that a chat can run.
pub trait Drivable: Send {
    /// As typed on the command line: `claude`.
    fn id(&self) -> &str;

    /// As said to the user: `Claude`.
    fn name(&self) -> &str;

    /// The program, with its arguments, and the driver for one run of it. `first` is sent as soon as it starts.
    fn launch(&self, launch: &Launch, first: &mut Outbox) -> (Command, Box<dyn Driver>);

    /// The newest `limit` sessions that the agent has of this folder, newest first.
    fn past_sessions(&self, _folder: &Path, _limit: usize) -> Vec<PastSession> {
        Vec::new()
    }

    /// What was said in one of them, oldest first.
    fn past_messages(&self, _folder: &Path, _session: &str) -> Vec<PastMessage> {
        Vec::new()
    }
}

/// The protocol of one agent process.
pub trait Driver: Send {
    /// Never called during a turn that an earlier prompt began. It can come before the agent is ready for it.
    fn prompt(&mut self, prompt: &Prompt, out: &mut Outbox);

    /// Called at most once for each [`Event::Asked`].
    fn answer(&mut self, decision: &DecisionId, reply: &Reply, out: &mut Outbox);

    /// Stops the turn and any work in the background. Each open request must end as [`Event::Withdrawn`].
    fn interrupt(&mut self, out: &mut Outbox);

    /// One line from the agent. One that the driver does not know is skipped.
    fn receive(&mut self, message: Value, out: &mut Outbox);
}

#[derive(Debug, Clone, Copy)]
pub struct Launch<'a> {
    pub folder: &'a Path,
    /// The agent's own id of the session to go on with.
    pub resume: Option<&'a str>,
    /// A permission mode that the user chose, in the agent's own terms.
    pub mode: Option<&'a str>,
}

/// What a driver has for the agent, and for the chat.
#[derive(Debug, Default)]
pub struct Outbox {
    pub messages: Vec<Value>,
    pub events: Vec<Event>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    /// The agent's own id for the session: as soon as it is known, before any request, and again if it changes.
    Session(String),
    /// Also for a turn that nobody prompted.
    TurnStarted,
    /// More of the reply.
    Text(String),
    /// Any further text is a new message.
    TextEnded,
    /// The agent means to use a tool, whether or not it will ask first.
    Tool {
        name: String,
        action: Action,
        from_subagent: bool,
    },
    /// For the board alone.
    Report(AgentEvent),
    /// Its hold is `Sole`. `tool` is what the transcript calls it.
    Asked {
        request: Request,
        tool: String,
    },
    Withdrawn(DecisionId),
    /// A sentence for the user, such as that the agent is retrying.
    Note(String),
    /// The agent takes the next prompt. Subagents may still be working.
    TurnEnded(Outcome),
    /// Nothing more will happen without a prompt.
    Idle,
    /// The session to resume is gone. The chat ends this process and starts afresh.
    ContextLost,
    /// The process cannot go on. [`Running`] sends this when it exits.
    Broke(Failure),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    Finished,
    Interrupted,
    Failed(Failure),
}

/// A session that the agent remembers, whoever began it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PastSession {
    pub id: String,
    pub first_prompt: String,
    /// In Unix milliseconds.
    pub used_ms: i64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PastMessage {
    pub from_user: bool,
    pub text: String,
    /// In Unix milliseconds.
    pub at_ms: i64,
}

impl Outbox {
    pub fn send(&mut self, message: Value) {
        self.messages.push(message);
    }

    pub(crate) fn ask(
        &mut self,
        tool: String,
        subject: Subject,
        cwd: &str,
        from_subagent: bool,
    ) -> DecisionId {
        let id = beckon_protocol::new_decision_id();
        let request =
            Request { id: id.clone(), cwd: cwd.to_owned(), from_subagent, hold: Hold::Sole, subject };
        self.emit(Event::Asked { request, tool });
        id
    }

    pub(crate) fn begin_call(
        &mut self,
        id: &str,
        name: String,
        action: Action,
        cwd: &str,
        from_subagent: bool,
    ) {
        self.tell_of_call(CallNews::Began {
            id: id.to_owned(),
            action: action.outline(),
            cwd: cwd.to_owned(),
        });
        self.emit(Event::Tool { name, action, from_subagent });
    }

    pub(crate) fn call_runs(&mut self, id: &str) {
        self.tell_of_call(CallNews::Running { id: id.to_owned() });
    }

    pub(crate) fn end_call(&mut self, id: &str, outcome: CallOutcome) {
        self.tell_of_call(CallNews::Ended { id: id.to_owned(), outcome });
    }

    fn tell_of_call(&mut self, news: CallNews) {
        self.emit(Event::Report(AgentEvent::Call(news)));
    }

    pub fn emit(&mut self, event: Event) {
        self.events.push(event);
    }
}

/// On Windows, npm installs a batch file, which only a search that knows `PATHEXT` finds.
pub(crate) fn program(name: &str) -> PathBuf {
    which::which(name).unwrap_or_else(|_| name.into())
}

/// Every agent that a chat can run. The first is the default.
pub fn drivable(settings: &ChatSettings) -> Vec<Box<dyn Drivable>> {
    let known: [Box<dyn Drivable>; 3] = [
        Box::new(crate::claude::ClaudeCode),
        Box::new(crate::codex::Codex),
        Box::new(crate::gemini::GeminiCli),
    ];
    let configured = settings.agents.iter().map(|entry| Box::new(crate::acp::Configured::from(entry)) as _);
    known.into_iter().chain(configured).collect()
}
