//! One such session: its turn, its open calls, and the signs that a request has had its answer.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use beckon_core::action::Action;
use beckon_core::ids::DecisionId;
use beckon_core::request::{AgentEvent, CallNews, CallOutcome, Hold, Request, Subject, Withdrawal};
use beckon_core::session::SessionFacts;
use beckon_protocol::process;
use beckon_protocol::watcher::{Finding, Findings};
use serde_json::Value;

use super::{Happening, Report, Sign};
use crate::hook::LEASE;
use crate::transcript;

const OPEN_CALLS_KEPT: usize = 256;
/// How long after a turn with no reply its error may still be written.
const ERROR_PATIENCE: Duration = Duration::from_millis(700);

pub struct Session {
    facts: SessionFacts,
    transcript: Option<PathBuf>,
    offset: u64,
    is_working: bool,
    finishes: Option<Duration>,
    calls: VecDeque<Call>,
    asks: Vec<Ask>,
}

struct Call {
    id: String,
    action: Action,
    cwd: String,
    /// For a command that is not known to run yet: the agent's children from before it.
    earlier_children: Option<Vec<u32>>,
}

struct Ask {
    id: DecisionId,
    call: Option<String>,
    is_held: bool,
}

impl Session {
    pub fn new(facts: SessionFacts, findings: &mut Findings) -> Session {
        findings.push(Finding::Session(facts.clone()));
        let (transcript, offset, is_working, finishes, calls, asks) = Default::default();
        Session { facts, transcript, offset, is_working, finishes, calls, asks }
    }

    pub fn is_working(&self) -> bool {
        self.is_working
    }

    pub fn on_report(&mut self, report: Report, findings: &mut Findings) {
        // A resumed session keeps its id in a new process.
        if report.place.process.is_some() && report.place != self.facts.place {
            self.facts.place = report.place;
            findings.push(Finding::Session(self.facts.clone()));
        }
        if report.transcript != self.transcript || report.happening == Happening::Prompted {
            self.offset = report.transcript.as_deref().map_or(0, transcript::length);
            self.transcript = report.transcript;
        }
        match report.happening {
            Happening::Started => {}
            Happening::Prompted => self.work(findings),
            Happening::Call(news) => self.on_call(news, findings),
            Happening::Asks(request) => self.ask(request, findings),
            Happening::Retrying => findings.event(&self.facts.id, AgentEvent::Retrying),
            Happening::Stopped { reply: Some(reply) } => {
                self.end_turn(AgentEvent::Finished { reply }, findings)
            }
            Happening::Stopped { reply: None } => {
                (self.is_working, self.finishes) = (true, Some(findings.now + ERROR_PATIENCE))
            }
            Happening::Interrupted => self.end_turn(AgentEvent::Idle, findings),
            Happening::Ended => findings.event(&self.facts.id, AgentEvent::Ended),
        }
    }

    pub fn look(&mut self, read_sign: fn(&Value) -> Option<Sign>, findings: &mut Findings) {
        let news = self.transcript.as_ref().map(|path| transcript::news(path, &mut self.offset));
        for sign in transcript::records(&news.unwrap_or_default()).filter_map(|record| read_sign(&record)) {
            match sign {
                Sign::Refused => self.withdraw(|_| true, Withdrawal::AnsweredInAgent, findings),
                Sign::Interrupted => self.end_turn(AgentEvent::Idle, findings),
                Sign::Failed(cause) => self.end_turn(AgentEvent::Failed { cause }, findings),
            }
        }
        if self.finishes.is_some_and(|due| due <= findings.now) {
            self.end_turn(AgentEvent::Finished { reply: String::new() }, findings);
        }
        self.look_for_commands(findings);
        self.asks.iter().filter(|ask| ask.is_held).for_each(|ask| renew(&ask.id, findings));
    }

    pub fn on_hook_gone(&mut self, decision: &DecisionId, findings: &mut Findings) {
        self.withdraw(|ask| ask.id == *decision, Withdrawal::NoLongerWaiting, findings);
    }

    pub fn on_resolved(&mut self, decision: &DecisionId) {
        self.asks.retain(|ask| ask.id != *decision);
    }

    fn on_call(&mut self, news: CallNews, findings: &mut Findings) {
        match &news {
            CallNews::Began { id, action, cwd } => {
                self.work(findings);
                let earlier_children = matches!(action, Action::Shell { .. }).then(|| self.children());
                self.calls.truncate(OPEN_CALLS_KEPT);
                self.calls.push_front(Call {
                    id: id.clone(),
                    action: action.clone(),
                    cwd: cwd.clone(),
                    earlier_children,
                });
            }
            CallNews::Running { id } | CallNews::Ended { id, .. } => {
                let is_over = |ask: &Ask| ask.call.as_ref().is_none_or(|call| call == id);
                self.withdraw(is_over, Withdrawal::AnsweredInAgent, findings);
                self.calls.retain(|call| call.id != *id);
            }
        }
        findings.event(&self.facts.id, AgentEvent::Call(news));
    }

    fn ask(&mut self, mut request: Request, findings: &mut Findings) {
        // The agent shows one prompt at a time.
        self.withdraw(|ask| !ask.is_held, Withdrawal::AnsweredInAgent, findings);
        let action = if let Subject::Permission { action, .. } = &request.subject {
            Some(action.outline())
        } else {
            None
        };
        let call = self.calls.iter().find(|call| Some(&call.action) == action.as_ref());
        call.into_iter().for_each(|call| request.cwd.clone_from(&call.cwd));
        let ask = Ask {
            id: request.id.clone(),
            call: call.map(|call| call.id.clone()),
            is_held: request.hold != Hold::None,
        };
        if ask.is_held {
            renew(&ask.id, findings);
        }
        self.asks.push(ask);
        self.is_working = true;
        findings.event(&self.facts.id, AgentEvent::Asked(request));
    }

    /// No hook says that a command was allowed until it has ended, but its shell is a new child of the agent.
    fn look_for_commands(&mut self, findings: &mut Findings) {
        if self.calls.iter().all(|call| call.earlier_children.is_none()) {
            return;
        }
        let children: Vec<_> =
            self.children().into_iter().map(|pid| (pid, process::arguments(pid).join(" "))).collect();
        let is_running = |call: &&Call| match (&call.action, &call.earlier_children) {
            (Action::Shell { command }, Some(earlier)) => {
                children.iter().any(|(pid, line)| !earlier.contains(pid) && line.contains(command.trim()))
            }
            _ => false,
        };
        for id in self.calls.iter().filter(is_running).map(|call| call.id.clone()).collect::<Vec<_>>() {
            self.on_call(CallNews::Running { id }, findings);
        }
    }

    fn children(&self) -> Vec<u32> {
        self.facts.place.process.map(|agent| process::children(agent.pid)).unwrap_or_default()
    }

    fn work(&mut self, findings: &mut Findings) {
        (self.is_working, self.finishes) = (true, None);
        findings.event(&self.facts.id, AgentEvent::Working);
    }

    fn end_turn(&mut self, ending: AgentEvent, findings: &mut Findings) {
        (self.is_working, self.finishes) = (false, None);
        self.withdraw(|_| true, Withdrawal::NoLongerWaiting, findings);
        for Call { id, .. } in self.calls.drain(..) {
            findings.event(
                &self.facts.id,
                AgentEvent::Call(CallNews::Ended { id, outcome: CallOutcome::NotRun }),
            );
        }
        findings.event(&self.facts.id, ending);
    }

    fn withdraw(&mut self, is_over: impl Fn(&Ask) -> bool, why: Withdrawal, findings: &mut Findings) {
        for ask in self.asks.extract_if(.., |ask| is_over(ask)) {
            findings.event(&self.facts.id, AgentEvent::Withdrawn { decision: ask.id, why });
        }
    }
}

fn renew(decision: &DecisionId, findings: &mut Findings) {
    findings.push(Finding::Hold { decision: decision.clone(), lease: Some(LEASE), memo: None });
}
