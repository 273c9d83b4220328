//! The watcher: routes reports, the board's outputs and time to each session.

mod ask;
mod session;

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use beckon_core::board::Output;
use beckon_core::event::Event;
use beckon_core::ids::{DecisionId, SessionId};
use beckon_protocol::messages::HookReport;
use beckon_protocol::watcher::{Findings, Watcher};

use self::session::Session;
use super::report::{Happening, Report};
use crate::plain::{read_report, spread};

/// While a request waits. An answer in the terminal should clear it well within half a second.
const ASKING_POLL: Duration = Duration::from_millis(50);
/// While a session works, for what happens with no event.
const WORKING_POLL: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Sessions {
    sessions: HashMap<SessionId, Session>,
    /// The session of each request that it has had, until that request is over.
    owners: HashMap<DecisionId, SessionId>,
    next_asking_poll: Option<Duration>,
    next_working_poll: Option<Duration>,
}

impl Watcher for Sessions {
    fn agent(&self) -> &'static str {
        super::ID
    }

    fn on_hook(&mut self, hook: &HookReport, findings: &mut Findings) {
        let Some(report) = read_report::<Report>(hook, findings) else { return };
        let id = SessionId::new(super::ID, &report.session);
        let is_late = matches!(report.happening, Happening::Ended | Happening::SubagentStopped);
        if is_late && !self.sessions.contains_key(&id) {
            return;
        }
        if let Happening::Asks { request, .. } | Happening::FormOpened { request, .. } = &report.happening {
            self.owners.insert(request.id.clone(), id.clone());
            self.next_asking_poll.get_or_insert(findings.now + ASKING_POLL);
        }
        let session = self.sessions.entry(id).or_insert_with(|| Session::new(&report, findings));
        session.on_report(report, hook, findings);
        if session.is_working() {
            self.next_working_poll.get_or_insert(findings.now + WORKING_POLL);
        }
    }

    fn on_hook_gone(&mut self, decision: &DecisionId, findings: &mut Findings) {
        if let Some(session) = self.owner_of(decision) {
            session.on_hook_gone(decision, findings);
        }
    }

    fn on_output(&mut self, output: &Output, _now: Duration) {
        match output {
            Output::Release { decision } => {
                self.owner_of(decision).into_iter().for_each(|session| session.on_let_go(decision))
            }
            Output::Event(event) => match &**event {
                Event::Resolved(resolution) => {
                    self.owner_of(&resolution.id)
                        .into_iter()
                        .for_each(|session| session.on_resolved(&resolution.id));
                }
                Event::SessionEnded { id } => drop(self.sessions.remove(id)),
                _ => {}
            },
            Output::Deliver { .. } | Output::Record(_) | Output::Note(_) => {}
        }
    }

    fn next_poll(&self) -> Option<Duration> {
        self.next_asking_poll.into_iter().chain(self.next_working_poll).min()
    }

    fn poll(&mut self, findings: &mut Findings) {
        let now = findings.now;
        if self.next_asking_poll.take_if(|due| *due <= now).is_some() {
            let sessions = &mut self.sessions;
            self.owners
                .retain(|decision, id| sessions.get(id).is_some_and(|session| session.has_ask(decision)));
            let asking: HashSet<&SessionId> = self.owners.values().collect();
            self.next_asking_poll = spread(now, ASKING_POLL, asking.len());
            for id in asking {
                sessions.get_mut(id).into_iter().for_each(|session| session.review_asks(findings));
            }
        }
        if self.next_working_poll.take_if(|due| *due <= now).is_some() {
            let mut count = 0;
            for (id, session) in self.sessions.iter_mut().filter(|(_, session)| session.is_working()) {
                count += 1;
                if let Some(decision) = session.look_for_the_unreported(findings) {
                    self.owners.insert(decision, id.clone());
                    self.next_asking_poll.get_or_insert(now + ASKING_POLL);
                }
            }
            self.next_working_poll = spread(now, WORKING_POLL, count);
        }
    }
}

impl Sessions {
    fn owner_of(&mut self, decision: &DecisionId) -> Option<&mut Session> {
        self.sessions.get_mut(self.owners.get(decision)?)
    }
}
