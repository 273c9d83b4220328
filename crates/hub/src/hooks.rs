//! Passes hooks' reports to their agent's watcher, and acts on what watchers find.

use std::time::Duration;

use beckon_core::ids::{ClientId, DecisionId};
use beckon_protocol::messages::{FromHub, HookReport};
use beckon_protocol::watcher::{Finding, Findings, Watcher};

use crate::hub::Hub;

impl Hub {
    pub fn on_hook(&mut self, client: ClientId, report: &HookReport) {
        if let (Some(decision), Some(hook)) = (&report.waits_for, self.clients.get(client)) {
            // Ids are public, so a second claim on one must not take its answer.
            if self.waiters.contains_key(decision) || self.board.is_waiting(decision) {
                return self.clients.send(client, &FromHub::Release { decision: decision.clone() });
            }
            hook.waits_for = Some((report.agent.clone(), decision.clone()));
            self.waiters.insert(decision.clone(), client);
        }
        self.with_watcher(&report.agent, |watcher, findings| watcher.on_hook(report, findings));
    }

    pub fn on_hook_gone(&mut self, client: ClientId, agent: &str, decision: &DecisionId) {
        if self.waiters.get(decision) == Some(&client) {
            self.waiters.remove(decision);
            self.with_watcher(agent, |watcher, findings| watcher.on_hook_gone(decision, findings));
        }
    }

    pub fn poll_watchers(&mut self, now: Duration) {
        let due = self.watchers.iter().filter(|watcher| watcher.next_poll().is_some_and(|due| due <= now));
        for agent in due.map(|watcher| watcher.agent()).collect::<Vec<_>>() {
            self.with_watcher(agent, |watcher, findings| watcher.poll(findings));
        }
    }

    pub fn with_watcher(&mut self, agent: &str, ask: impl FnOnce(&mut dyn Watcher, &mut Findings)) {
        let mut findings = Findings { now: self.clock.elapsed(), found: Vec::new() };
        match self.watchers.iter_mut().find(|watcher| watcher.agent() == agent) {
            Some(watcher) => ask(watcher.as_mut(), &mut findings),
            None => self.log(format!("ignored a hook for {agent}, which this version does not know")),
        }
        for finding in findings.found {
            match finding {
                Finding::Session(facts) => self.add_session(facts),
                Finding::Server(process) => self.guard.add_agent(Some(process)),
                Finding::Event(session, event) => self.on_agent_event(session, event),
                Finding::Hold { decision, lease, memo } => {
                    if let Some(hook) = self.waiters.get(&decision) {
                        let lease_ms = lease.map(|lease| lease.as_millis() as u64);
                        self.clients.send(*hook, &FromHub::Hold { lease_ms, memo });
                    }
                }
                Finding::Release(decision) => self.release(decision),
                Finding::Note(note) => self.log(note),
            }
        }
    }
}
