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
/// How long after a hook the transcript may still take it back.
const TRANSCRIPT_PATIENCE: Duration = Duration::from_millis(400);

pub struct Session {
    facts: SessionFacts,
    transcript: Option<PathBuf>,
    offset: u64,
    is_working: bool,
    /// Unlike `!is_working`, false where a turn may have begun before this hub did.
    has_turn_ended: bool,
    read_sign: fn(&Value) -> Option<Sign>,
    /// What a hook has told of, and when it counts unless something else happens first.
    doubtful: Option<(Duration, Happening)>,
    last_said: Option<String>,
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
    pub fn new(
        facts: SessionFacts,
        read_sign: fn(&Value) -> Option<Sign>,
        findings: &mut Findings,
    ) -> Session {
        findings.push(Finding::Session(facts.clone()));
        let (transcript, offset, is_working, doubtful, last_said, calls, asks) = Default::default();
        Session {
            facts,
            transcript,
            offset,
            is_working,
            has_turn_ended: false,
            read_sign,
            doubtful,
            last_said,
            calls,
            asks,
        }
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
        if let Some((due, Happening::StoppedSomehow { .. })) = &mut self.doubtful {
            *due = findings.now;
            self.look(findings);
        }
        self.doubtful = None;
        match report.happening {
            // The transcript has told of a failure or an interrupt first.
            Happening::StoppedSomehow { .. } if self.has_turn_ended => {}
            // Codex reports a question even in a mode where it will not ask it.
            doubtful @ (Happening::StoppedSomehow { .. }
            | Happening::Asks(Request { subject: Subject::Questions(_), .. })) => {
                (self.is_working, self.doubtful) =
                    (true, Some((findings.now + TRANSCRIPT_PATIENCE, doubtful)))
            }
            Happening::Started => {}
            Happening::Prompted => self.work(findings),
            Happening::Call(news) => self.on_call(news, findings),
            Happening::Asks(request) => self.ask(request, findings),
            Happening::Retrying => findings.event(&self.facts.id, AgentEvent::Retrying),
            Happening::Stopped { reply } => self.end_turn(AgentEvent::Finished { reply }, findings),
            Happening::Interrupted => self.end_turn(AgentEvent::Idle, findings),
            Happening::Ended => findings.event(&self.facts.id, AgentEvent::Ended),
        }
    }

    pub fn look(&mut self, findings: &mut Findings) {
        let read_sign = self.read_sign;
        let news = self.transcript.as_ref().map(|path| transcript::news(path, &mut self.offset));
        for sign in transcript::records(&news.unwrap_or_default()).filter_map(|record| read_sign(&record)) {
            match sign {
                Sign::Refused => {
                    self.doubtful.take_if(|(_, happening)| matches!(happening, Happening::Asks(_)));
                    self.withdraw(|_| true, Withdrawal::AnsweredInAgent, findings)
                }
                Sign::Said(said) => self.last_said = Some(said),
                Sign::Interrupted => self.end_turn(AgentEvent::Idle, findings),
                Sign::Failed(cause) => self.end_turn(AgentEvent::Failed { cause }, findings),
            }
        }
        match self.doubtful.take_if(|(due, _)| *due <= findings.now) {
            Some((_, Happening::StoppedSomehow { reply })) => {
                let reply = self.last_said.take().unwrap_or(reply);
                self.end_turn(AgentEvent::Finished { reply }, findings)
            }
            Some((_, Happening::Asks(request))) => self.ask(request, findings),
            _ => {}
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
                let earlier_children = matches!(action, Action::Shell { .. } | Action::PowerShell { .. })
                    .then(|| self.children());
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
        if let (Subject::Dialog, Some(only), 1) = (&request.subject, self.calls.front(), self.calls.len()) {
            request.subject = Subject::Permission { action: only.action.clone(), offers: Vec::new() };
        }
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
        // One call can ask twice, and the second shows that the first was answered.
        self.withdraw(
            |earlier| ask.call.is_some() && earlier.call == ask.call,
            Withdrawal::AnsweredInAgent,
            findings,
        );
        if ask.is_held {
            renew(&ask.id, findings);
        }
        self.asks.push(ask);
        (self.is_working, self.has_turn_ended) = (true, false);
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
            (Action::Shell { command } | Action::PowerShell { command }, Some(earlier)) => {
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
        (self.is_working, self.has_turn_ended) = (true, false);
        findings.event(&self.facts.id, AgentEvent::Working);
    }

    fn end_turn(&mut self, ending: AgentEvent, findings: &mut Findings) {
        (self.is_working, self.has_turn_ended, self.doubtful, self.last_said) = (false, true, None, None);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hook_that_comes_after_a_failure_does_not_finish_the_turn() {
        let (file, mut findings) =
            (tempfile::NamedTempFile::new().unwrap(), Findings { now: Duration::ZERO, found: Vec::new() });
        let report = |happening| Report {
            session: "one".to_owned(),
            folder: "/shop".to_owned(),
            place: Default::default(),
            transcript: Some(file.path().to_owned()),
            happening,
        };
        let facts = SessionFacts::new("gemini", "Gemini", "one", "/shop".to_owned());
        let mut session = Session::new(facts, |_| Some(Sign::Failed("No".to_owned())), &mut findings);
        session.on_report(report(Happening::Prompted), &mut findings);
        std::fs::write(file.path(), "{}\n").unwrap();
        session.look(&mut findings);
        session.on_report(report(Happening::StoppedSomehow { reply: String::new() }), &mut findings);
        findings.now += 2 * TRANSCRIPT_PATIENCE;
        session.look(&mut findings);
        assert!(matches!(findings.found.last(), Some(Finding::Event(_, AgentEvent::Failed { .. }))));
    }
}
