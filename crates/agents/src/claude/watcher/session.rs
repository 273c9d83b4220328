//! One session: its turn, its open tool calls, and which of them each request belongs to.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use beckon_core::ids::DecisionId;
use beckon_core::request::{AgentEvent, CallNews, Hold, Request, Subject, Withdrawal};
use beckon_core::session::SessionFacts;
use beckon_protocol::messages::HookReport;
use beckon_protocol::new_decision_id;
use beckon_protocol::watcher::{Finding, Findings};

use super::ask::{Ask, Memo, Origin, Signs};
use crate::claude::report::{Audience, CallMark, Happening, Report};
use crate::claude::session_file::{self, Status};
use crate::claude::tools::Asking;
use crate::claude::transcript::{self, WaitingCall};
use crate::claude::{ID, NAME};
use crate::transcript::Bookmark;

/// A turn whose closing events never come must not grow this for ever.
const OPEN_CALLS_KEPT: usize = 256;
/// The session file can lag behind the event that begins a turn.
const SILENCE_BEFORE_IDLE: Duration = Duration::from_millis(1500);
const LOOKS_AT_OTHER_DIALOG: u32 = 10;

pub struct Session {
    facts: SessionFacts,
    is_named_by_user: bool,
    /// As the latest hook found it.
    transcript: Option<Bookmark>,
    /// How far it has been read for the requests, and for the open calls.
    asks_offset: u64,
    calls_offset: u64,
    session_file: Option<PathBuf>,
    /// Those that no request has claimed, oldest first.
    open_calls: VecDeque<OpenCall>,
    asks: Vec<Ask>,
    /// When it was last heard from, while it works.
    working: Option<Duration>,
    /// How many looks in a row have found a dialog that no request accounts for.
    looks_at_dialog: u32,
}

struct OpenCall {
    id: String,
    subagent: Option<String>,
    mark: CallMark,
    is_running: bool,
}

impl Session {
    pub fn new(report: &Report, findings: &mut Findings) -> Session {
        let mut facts = SessionFacts::new(ID, NAME, &report.session, report.folder.clone());
        (facts.place, facts.title) = (report.place.clone(), report.title.clone());
        findings.push(Finding::Session(facts.clone()));
        let mut session = Session {
            facts,
            is_named_by_user: false,
            transcript: None,
            asks_offset: 0,
            calls_offset: 0,
            session_file: None,
            open_calls: VecDeque::new(),
            asks: Vec::new(),
            working: None,
            looks_at_dialog: 0,
        };
        // As after a restart of the hub.
        if matches!(report.happening, Happening::CallBegan { .. } | Happening::CallsEnded { .. }) {
            session.work(findings);
        }
        session
    }

    pub fn on_report(&mut self, report: Report, hook: &HookReport, findings: &mut Findings) {
        self.learn(&report, findings);
        self.working = self.working.map(|_| findings.now);
        if matches!(report.happening, Happening::Asks { .. } | Happening::FormOpened { .. }) {
            // On a very busy machine, the dialog's own hook may have come this late.
            self.withdraw(|ask| ask.origin == Origin::Dialog, Withdrawal::NoLongerWaiting, findings);
        }
        let subagent = report.subagent;
        match report.happening {
            Happening::Started => {}
            Happening::Prompted => self.work(findings),
            Happening::CallBegan { id, call, action, cwd } => {
                if subagent.is_none() {
                    self.work(findings);
                }
                if self.open_calls.len() == OPEN_CALLS_KEPT {
                    self.open_calls.pop_front();
                }
                let is_reading = self.open_calls.iter().any(|call| !call.is_running);
                self.calls_offset = self.read_on_from(is_reading.then_some(self.calls_offset));
                self.open_calls.push_back(OpenCall {
                    id: id.clone(),
                    subagent,
                    mark: call,
                    is_running: false,
                });
                findings.event(&self.facts.id, AgentEvent::Call(CallNews::Began { id, action, cwd }));
            }
            Happening::Asks { request, call, audience } => {
                self.ask(request, subagent, &call, audience, hook, findings)
            }
            Happening::CallsEnded { ids, outcome } => {
                self.open_calls.retain(|call| !ids.contains(&call.id));
                let has_ended = |ask: &Ask| ask.call.as_ref().is_some_and(|call| ids.contains(call));
                self.withdraw(has_ended, Withdrawal::AnsweredInAgent, findings);
                for id in ids {
                    findings.event(
                        &self.facts.id,
                        AgentEvent::Call(CallNews::Ended { id, outcome: outcome.clone() }),
                    );
                }
            }
            Happening::FormOpened { request, server } => {
                self.asks.push(Ask::unheld(
                    request,
                    subagent,
                    Origin::Form { server },
                    &self.facts.id,
                    findings,
                ));
            }
            Happening::FormClosed { server } => {
                let form = Origin::Form { server };
                let oldest = self.asks.iter().find(|ask| ask.origin == form).map(|ask| ask.id.clone());
                self.withdraw(|ask| Some(&ask.id) == oldest.as_ref(), Withdrawal::AnsweredInAgent, findings);
            }
            Happening::Stopped { subagents_work_on: true, .. } => {
                self.end_thread(&None, findings);
                findings
                    .push(Finding::Note(format!("{}: no alert, since its subagents work on", self.facts.id)));
            }
            Happening::Stopped { reply, .. } => self.end_turn(AgentEvent::Finished { reply }, findings),
            Happening::Failed { .. } | Happening::Interrupted | Happening::SubagentStopped
                if subagent.is_some() =>
            {
                self.end_thread(&subagent, findings);
            }
            Happening::Failed { cause } => self.end_turn(AgentEvent::Failed { cause }, findings),
            Happening::Interrupted => self.end_turn(AgentEvent::Idle, findings),
            Happening::SubagentStopped => {}
            Happening::Ended => {
                self.withdraw(|_| true, Withdrawal::NoLongerWaiting, findings);
                findings.event(&self.facts.id, AgentEvent::Ended);
            }
        }
    }

    pub fn review_asks(&mut self, findings: &mut Findings) {
        if let Some(Bookmark { path, .. }) = &self.transcript {
            let news = transcript::news(path, &mut self.asks_offset);
            let is_settled =
                |ask: &Ask| ask.call.as_ref().is_some_and(|call| transcript::settles(&news, call));
            self.withdraw(is_settled, Withdrawal::AnsweredInAgent, findings);
        }
        let status = self.status();
        let dialogs_known = self.asks.iter().filter(|ask| ask.explains_a_dialog()).count();
        let session = &self.facts.id;
        self.asks.retain_mut(|ask| {
            let is_explained = dialogs_known > usize::from(ask.explains_a_dialog());
            ask.review(&Signs { session, status, is_explained }, findings).is_continue()
        });
    }

    /// Some dialogs fire no hook. Nor does Esc in older versions, or stopping the last background subagent by hand.
    pub fn look_for_the_unreported(&mut self, findings: &mut Findings) -> Option<DecisionId> {
        let (status, silence) = (self.status(), findings.now - self.working?);
        self.look_for_running_calls(findings);
        if status == Status::Idle && silence >= SILENCE_BEFORE_IDLE {
            self.end_turn(AgentEvent::Idle, findings);
        }
        // The file can be ahead of a hook, or behind an answer, so one look is not enough.
        let is_unexplained = status.shows_dialog() && self.asks.is_empty();
        self.looks_at_dialog = if is_unexplained { self.looks_at_dialog + 1 } else { 0 };
        match status {
            Status::Asking if self.looks_at_dialog >= 2 => {
                Some(self.ask_for_dialog(self.waiting_call(), findings))
            }
            // The user may have opened it themselves, so it counts only if it holds up a call.
            Status::OtherDialog if self.looks_at_dialog == LOOKS_AT_OTHER_DIALOG => {
                self.waiting_call().map(|_| self.ask_for_dialog(None, findings))
            }
            _ => None,
        }
    }

    pub fn on_hook_gone(&mut self, decision: &DecisionId, findings: &mut Findings) {
        let is_provable = self.status() != Status::Absent;
        match self.asks.iter_mut().find(|ask| ask.id == *decision) {
            Some(ask) if is_provable && ask.explains_a_dialog() => ask.lose_hook(findings.now),
            _ => self.withdraw(|ask| ask.id == *decision, Withdrawal::NoLongerWaiting, findings),
        }
    }

    pub fn on_let_go(&mut self, decision: &DecisionId) {
        self.asks.iter_mut().filter(|ask| ask.id == *decision).for_each(Ask::on_let_go);
    }

    pub fn on_resolved(&mut self, decision: &DecisionId) {
        self.asks.retain(|ask| ask.id != *decision);
        self.looks_at_dialog = 0;
    }

    pub fn has_ask(&self, decision: &DecisionId) -> bool {
        self.asks.iter().any(|ask| ask.id == *decision)
    }

    pub fn is_working(&self) -> bool {
        self.working.is_some()
    }

    fn learn(&mut self, report: &Report, findings: &mut Findings) {
        let path = report.transcript.as_ref().map(|bookmark| bookmark.path.as_path());
        if report.subagent.is_none() || self.transcript_path().is_none_or(|known| Some(known) == path) {
            self.transcript.clone_from(&report.transcript);
        }
        let is_told = matches!(
            report.happening,
            Happening::Asks { .. } | Happening::Stopped { .. } | Happening::Failed { .. }
        );
        let (by_user, by_model) =
            self.transcript_path().filter(|_| is_told).map(transcript::titles).unwrap_or_default();
        let by_user = report.title.clone().or(by_user);
        self.is_named_by_user |= by_user.is_some();
        let title =
            by_user.or(by_model.filter(|_| !self.is_named_by_user)).or_else(|| self.facts.title.clone());
        // A resumed session keeps its id in a new process.
        let has_moved = report.place.process.is_some() && report.place != self.facts.place;
        if report.session_file.is_some() {
            self.session_file.clone_from(&report.session_file);
        }
        if has_moved {
            self.facts.place = report.place.clone();
        }
        if has_moved || title != self.facts.title {
            self.facts.title = title;
            findings.push(Finding::Session(self.facts.clone()));
        }
    }

    fn ask(
        &mut self,
        request: Request,
        subagent: Option<String>,
        mark: &CallMark,
        audience: Audience,
        hook: &HookReport,
        findings: &mut Findings,
    ) {
        let status = self.status();
        if audience == Audience::Nobody || (audience == Audience::Doubtful && status == Status::Absent) {
            findings
                .push(Finding::Note(format!("{}: no alert, since that run has nobody to ask", request.id)));
            return findings.push(Finding::Release(request.id));
        }
        let remembered = hook.memo.clone().and_then(|memo| serde_json::from_value(memo).ok());
        let memo = remembered.unwrap_or_else(|| Memo { call: self.claim_call(&subagent, mark) });
        self.asks_offset = self.read_on_from((!self.asks.is_empty()).then_some(self.asks_offset));
        if subagent.is_none() {
            self.working = Some(findings.now);
        }
        // While no hub ran, the terminal may have answered.
        let may_be_stale = hook.resumed && subagent.is_none() && status != Status::Absent;
        let is_trusted = audience == Audience::Likely && !may_be_stale;
        self.asks.push(Ask::held(request, subagent, memo, is_trusted, &self.facts.id, findings));
        self.review_asks(findings);
    }

    /// No hook fires when a call that did not have to ask begins to run.
    fn look_for_running_calls(&mut self, findings: &mut Findings) {
        let Some(Bookmark { path, .. }) =
            self.transcript.as_ref().filter(|_| self.open_calls.iter().any(|call| !call.is_running))
        else {
            return;
        };
        let news = transcript::news(path, &mut self.calls_offset);
        for call in
            self.open_calls.iter_mut().filter(|call| !call.is_running && transcript::starts(&news, &call.id))
        {
            call.is_running = true;
            findings.event(&self.facts.id, AgentEvent::Call(CallNews::Running { id: call.id.clone() }));
        }
    }

    /// With several calls open, there is no telling which a dialog is for.
    fn waiting_call(&self) -> Option<WaitingCall> {
        let only = self.open_calls.front().filter(|_| self.open_calls.len() == 1)?;
        transcript::waiting_call(self.transcript_path()?, &only.id)
    }

    fn ask_for_dialog(&mut self, call: Option<WaitingCall>, findings: &mut Findings) -> DecisionId {
        let (call, subject, cwd) = match call {
            Some(WaitingCall { id, tool, input, cwd }) => {
                (Some(id), Asking::new(tool, input, Vec::new(), &cwd).subject(), cwd)
            }
            None => (None, Subject::Dialog, self.facts.folder.clone()),
        };
        let id = new_decision_id();
        let request = Request { id: id.clone(), cwd, from_subagent: false, hold: Hold::None, subject };
        let mut ask = Ask::unheld(request, None, Origin::Dialog, &self.facts.id, findings);
        ask.call = call;
        self.asks_offset = self.transcript_path().map_or(0, transcript::length);
        self.asks.push(ask);
        self.review_asks(findings);
        id
    }

    /// Another hook may have rewritten the input, so the only open call of that tool will do too.
    fn claim_call(&mut self, subagent: &Option<String>, mark: &CallMark) -> Option<String> {
        let calls = self.open_calls.iter().enumerate();
        let alike: Vec<_> =
            calls.filter(|(_, call)| call.subagent == *subagent && call.mark.tool == mark.tool).collect();
        let (index, _) = alike
            .iter()
            .find(|(_, call)| call.mark == *mark)
            .or(alike.first().filter(|_| alike.len() == 1))?;
        self.open_calls.remove(*index).map(|call| call.id)
    }

    fn work(&mut self, findings: &mut Findings) {
        self.working = Some(findings.now);
        findings.event(&self.facts.id, AgentEvent::Working);
    }

    fn end_turn(&mut self, ending: AgentEvent, findings: &mut Findings) {
        self.working = None;
        self.end_thread(&None, findings);
        findings.event(&self.facts.id, ending);
    }

    /// A subagent's requests outlive the main thread's turn.
    fn end_thread(&mut self, subagent: &Option<String>, findings: &mut Findings) {
        self.open_calls.retain(|call| call.subagent != *subagent);
        self.withdraw(|ask| ask.subagent == *subagent, Withdrawal::NoLongerWaiting, findings);
    }

    fn withdraw(&mut self, is_over: impl Fn(&Ask) -> bool, why: Withdrawal, findings: &mut Findings) {
        for ask in self.asks.extract_if(.., |ask| is_over(ask)) {
            ask.end(&self.facts.id, why, findings);
        }
    }

    fn transcript_path(&self) -> Option<&Path> {
        self.transcript.as_ref().map(|bookmark| bookmark.path.as_path())
    }

    /// Where the latest hook's news begins, or where a reading that is under way has got to, if that is sooner.
    fn read_on_from(&self, reading: Option<u64>) -> u64 {
        self.transcript.iter().map(|bookmark| bookmark.offset).chain(reading).min().unwrap_or(0)
    }

    fn status(&self) -> Status {
        session_file::status(self.session_file.as_deref())
    }
}
