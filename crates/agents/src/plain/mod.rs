//! Watching an agent whose hooks and transcript are all that there is: Gemini CLI, and Codex outside its daemon.

mod session;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::time::Duration;

use beckon_core::board::Output;
use beckon_core::event::Event;
use beckon_core::ids::{DecisionId, SessionId};
use beckon_core::request::{CallNews, Request};
use beckon_core::session::{Place, SessionFacts};
use beckon_protocol::messages::HookReport;
use beckon_protocol::watcher::{Finding, Findings, Watcher};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::session::Session;
use crate::transcript::Bookmark;

const POLL: Duration = Duration::from_millis(200);

/// What the hook tells the watcher. A waiting hook sends this to newer hubs too, so it only ever gains fields.
#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    pub session: String,
    pub folder: String,
    pub place: Place,
    pub transcript: Option<Bookmark>,
    pub happening: Happening,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Happening {
    Started,
    Prompted,
    Call(CallNews),
    Asks(Request),
    Retrying,
    Stopped {
        reply: String,
    },
    /// As that, except that the transcript may be about to tell of a failure, and has the reply's last part.
    StoppedSomehow {
        reply: String,
    },
    Interrupted,
    Ended,
}

/// What a line of the transcript says that no hook does.
#[derive(Debug, PartialEq, Eq)]
pub enum Sign {
    Refused,
    Interrupted,
    Failed(String),
    Said(String),
    /// So what it last said was not its reply.
    Called,
}

pub struct Sessions {
    agent: (&'static str, &'static str),
    read_sign: fn(&Value) -> Option<Sign>,
    sessions: HashMap<SessionId, Session>,
    next_poll: Option<Duration>,
}

impl Sessions {
    /// `agent` is its id and its name.
    pub fn new(agent: (&'static str, &'static str), read_sign: fn(&Value) -> Option<Sign>) -> Sessions {
        Sessions { agent, read_sign, sessions: HashMap::new(), next_poll: None }
    }

    pub fn on_report(&mut self, report: Report, findings: &mut Findings) {
        let plain = SessionFacts::new(self.agent.0, self.agent.1, &report.session, report.folder.clone());
        let (id, facts) = (plain.id.clone(), SessionFacts { place: report.place.clone(), ..plain });
        if report.happening == Happening::Ended && !self.sessions.contains_key(&id) {
            return;
        }
        self.sessions
            .entry(id)
            .or_insert_with(|| Session::new(facts, self.read_sign, findings))
            .on_report(report, findings);
        self.next_poll.get_or_insert(findings.now + POLL);
    }
}

impl Watcher for Sessions {
    fn agent(&self) -> &'static str {
        self.agent.0
    }

    fn on_hook(&mut self, hook: &HookReport, findings: &mut Findings) {
        read_report(hook, findings).into_iter().for_each(|report| self.on_report(report, findings));
    }

    fn on_hook_gone(&mut self, decision: &DecisionId, findings: &mut Findings) {
        self.sessions.values_mut().for_each(|session| session.on_hook_gone(decision, findings));
    }

    fn on_output(&mut self, output: &Output, _now: Duration) {
        let Output::Event(event) = output else { return };
        match &**event {
            Event::Resolved(ended) => {
                self.sessions.values_mut().for_each(|session| session.on_resolved(&ended.id))
            }
            Event::SessionEnded { id } => drop(self.sessions.remove(id)),
            _ => {}
        }
    }

    fn next_poll(&self) -> Option<Duration> {
        self.next_poll
    }

    fn poll(&mut self, findings: &mut Findings) {
        if self.next_poll.take_if(|due| *due <= findings.now).is_some() {
            let working = self.sessions.values_mut().filter(|session| session.is_working());
            let count = working.map(|session| session.look(findings)).count();
            self.next_poll = spread(findings.now, POLL, count);
        }
    }
}

/// A hook that waits on a report that cannot be read is let go.
pub fn read_report<T: DeserializeOwned>(hook: &HookReport, findings: &mut Findings) -> Option<T> {
    let report = serde_json::from_str(hook.body.get()).ok();
    if report.is_none() {
        findings.found.extend(hook.waits_for.clone().map(Finding::Release));
        findings.push(Finding::Note(format!("ignored a {} hook that this version cannot read", hook.agent)));
    }
    report
}

/// Each session costs a read, so with very many the looks come less often.
pub fn spread(now: Duration, interval: Duration, sessions: usize) -> Option<Duration> {
    (sessions > 0).then(|| now + interval * (1 + sessions as u32 / 100))
}
