//! One such session: its turn, its open calls, and the signs that a request has had its answer.

use std::collections::VecDeque;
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
use crate::transcript::{self, Bookmark};

const OPEN_CALLS_KEPT: usize = 256;
/// How long after a hook the transcript may still take it back.
const TRANSCRIPT_PATIENCE: Duration = Duration::from_millis(400);
/// A turn that stops with no reply has most likely failed, so its transcript gets longer to say so.
const PATIENCE_WITH_NO_REPLY: Duration = Duration::from_secs(3);

pub struct Session {
    facts: SessionFacts,
    /// How far it has been read.
    transcript: Option<Bookmark>,
    turn: Turn,
    read_sign: fn(&Value) -> Option<Sign>,
    /// What a hook has told of, and when. It counts after a while, unless something else happens first.
    doubtful: Option<(Duration, Happening)>,
    last_said: Option<String>,
    calls: VecDeque<Call>,
    asks: Vec<Ask>,
}

#[derive(Default, PartialEq, Eq)]
enum Turn {
    /// One may have begun before this hub did.
    #[default]
    Unknown,
    UnderWay,
    Over,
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
        let (transcript, turn, doubtful, last_said, calls, asks) = Default::default();
        Session { facts, transcript, turn, read_sign, doubtful, last_said, calls, asks }
    }

    pub fn is_working(&self) -> bool {
        self.turn == Turn::UnderWay
    }

    pub fn on_report(&mut self, report: Report, findings: &mut Findings) {
        // A resumed session keeps its id in a new process.
        if report.place.process.is_some() && report.place != self.facts.place {
            self.facts.place = report.place;
            findings.push(Finding::Session(self.facts.clone()));
        }
        if !self.catch_up(report.transcript, &report.happening, findings) {
            return;
        }
        match report.happening {
            // The transcript has told of a failure or an interrupt first.
            Happening::StoppedSomehow { .. } if self.turn == Turn::Over => {}
            // Codex reports a question even in a mode where it will not ask it.
            doubtful @ (Happening::StoppedSomehow { .. }
            | Happening::Asks(Request { subject: Subject::Questions(_), .. })) => {
                (self.turn, self.doubtful) = (Turn::UnderWay, Some((findings.now, doubtful)))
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
        self.read_signs(u64::MAX, findings);
        if let Some((told, happening)) = &self.doubtful {
            let has_no_reply =
                matches!(happening, Happening::StoppedSomehow { .. }) && self.last_said.is_none();
            if findings.now >= *told + if has_no_reply { PATIENCE_WITH_NO_REPLY } else { TRANSCRIPT_PATIENCE }
            {
                self.settle_doubt(findings);
            }
        }
        self.look_for_commands(findings);
        self.asks.iter().filter(|ask| ask.is_held).for_each(|ask| renew(&ask.id, findings));
    }

    /// Brings the reading to where a hook ran, so that the two count in their true order. False if its turn has ended since.
    fn catch_up(&mut self, found: Option<Bookmark>, happening: &Happening, findings: &mut Findings) -> bool {
        let same_file =
            found.as_ref().zip(self.transcript.as_ref()).filter(|(found, read)| found.path == read.path);
        let (end, is_behind) =
            same_file.map_or((None, false), |(found, read)| (Some(found.offset), found.offset < read.offset));
        if self.is_working() {
            self.read_signs(end.unwrap_or(u64::MAX), findings);
        }
        if matches!(self.doubtful, Some((_, Happening::StoppedSomehow { .. }))) {
            self.settle_doubt(findings);
        }
        self.doubtful = None;
        if is_behind
            && self.turn == Turn::Over
            && matches!(happening, Happening::Call(_) | Happening::Retrying)
        {
            return false;
        }
        // One read may not have come that far.
        let reads_on = end.is_some() && !is_behind && self.is_working() && *happening != Happening::Prompted;
        if !reads_on {
            self.transcript = found;
        }
        true
    }

    fn read_signs(&mut self, end: u64, findings: &mut Findings) {
        let Some(Bookmark { path, offset }) = &mut self.transcript else { return };
        let (read_sign, news) = (self.read_sign, transcript::news_before(end, path, offset));
        for sign in transcript::records(&news).filter_map(|record| read_sign(&record)) {
            match sign {
                Sign::Refused => {
                    self.doubtful.take_if(|(_, happening)| matches!(happening, Happening::Asks(_)));
                    self.withdraw(|_| true, Withdrawal::AnsweredInAgent, findings)
                }
                Sign::Said(said) => self.last_said = Some(said),
                Sign::Called => self.last_said = None,
                Sign::Interrupted => self.end_turn(AgentEvent::Idle, findings),
                Sign::Failed(cause) => self.end_turn(AgentEvent::Failed { cause }, findings),
            }
        }
    }

    fn settle_doubt(&mut self, findings: &mut Findings) {
        match self.doubtful.take() {
            Some((_, Happening::StoppedSomehow { reply })) => {
                let reply = self.last_said.take().unwrap_or(reply);
                self.end_turn(AgentEvent::Finished { reply }, findings)
            }
            Some((_, Happening::Asks(request))) => self.ask(request, findings),
            _ => {}
        }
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
        self.turn = Turn::UnderWay;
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
        self.turn = Turn::UnderWay;
        findings.event(&self.facts.id, AgentEvent::Working);
    }

    fn end_turn(&mut self, ending: AgentEvent, findings: &mut Findings) {
        (self.turn, self.doubtful, self.last_said) = (Turn::Over, None, None);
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
