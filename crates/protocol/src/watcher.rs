//! The part of an agent's adapter that runs inside the hub, and keeps what outlives a hook.

use std::sync::Arc;
use std::time::Duration;

use beckon_core::board::Output;
use beckon_core::ids::{DecisionId, SessionId};
use beckon_core::request::AgentEvent;
use beckon_core::session::{Process, SessionFacts};

use crate::errand::ChatOrder;
use crate::messages::HookReport;

pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// Every method runs on the hub's only thread, so none may block.
pub trait Watcher {
    /// The name in `beckon hook NAME`.
    fn agent(&self) -> &'static str;

    /// `wake` makes the hub call [`Watcher::poll`], from any thread.
    fn start(&mut self, _wake: Wake) {}

    /// For a session that said that it takes prompts.
    fn on_order(&mut self, _session: &SessionId, _order: &ChatOrder) -> Result<(), String> {
        Err("That session takes no prompts.".to_owned())
    }

    fn on_hook(&mut self, report: &HookReport, findings: &mut Findings);

    /// A waiting hook went away by itself.
    fn on_hook_gone(&mut self, decision: &DecisionId, findings: &mut Findings);

    /// Sees all that the board puts out, other agents' included.
    fn on_output(&mut self, output: &Output, now: Duration);

    /// When [`Watcher::poll`] is next due. None while nothing waits, so that an idle hub never wakes.
    fn next_poll(&self) -> Option<Duration>;

    fn poll(&mut self, findings: &mut Findings);
}

/// The time of one call to a watcher, and what it found.
#[derive(Debug, Default)]
pub struct Findings {
    pub now: Duration,
    pub found: Vec<Finding>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Finding {
    Session(SessionFacts),
    /// A process that runs commands for sessions whose own process it is not. Its descendants may not answer.
    Server(Process),
    Event(SessionId, AgentEvent),
    /// Keeps a hook waiting: for ever, or for `lease` so that a hung hub cannot hide the agent's prompt.
    Hold {
        decision: DecisionId,
        lease: Option<Duration>,
        memo: Option<serde_json::Value>,
    },
    /// Lets go of a hook whose request is not on the board.
    Release(DecisionId),
    /// For the log.
    Note(String),
}

impl Findings {
    pub fn push(&mut self, finding: Finding) {
        self.found.push(finding);
    }

    pub fn event(&mut self, session: &SessionId, event: AgentEvent) {
        self.push(Finding::Event(session.clone(), event));
    }
}
