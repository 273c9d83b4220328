//! Passes an errand to the client that it is for, and the outcome back.

use std::collections::HashMap;

use beckon_core::ids::ClientId;
use beckon_core::wording::SESSION_ENDED;
use beckon_protocol::errand::{Errand, NOT_RUNNING};
use beckon_protocol::messages::{FromHub, Response};

use crate::hub::Hub;

const PHONE: &str = "phone";
const LINKS: &str = "links";
pub const NO_LONGER_WAITING: &str = "That decision is no longer waiting.";

#[derive(Default)]
pub struct Errands {
    open: HashMap<u64, Open>,
    tickets: u64,
}

struct Open {
    asker: ClientId,
    call: u64,
    runner: ClientId,
}

impl Hub {
    pub fn forward(&mut self, asker: ClientId, call: u64, errand: Errand) -> Result<(), String> {
        let runner = match &errand {
            Errand::Pair | Errand::CheckDevices => self.companions.client_of(PHONE).ok_or(NOT_RUNNING)?,
            Errand::Links | Errand::Summaries { .. } => {
                self.companions.client_of(LINKS).ok_or(NOT_RUNNING)?
            }
            Errand::Details(decision) => {
                let session = self.board.session_asking(decision);
                *session.and_then(|session| self.drivers.get(session)).ok_or(NO_LONGER_WAITING)?
            }
            Errand::LastReply(session) => *self.drivers.get(session).ok_or(SESSION_ENDED)?,
            Errand::Chat { session, order } => match self.drivers.get(session) {
                Some(driver) => *driver,
                None => {
                    let agent = &self.board.session(session).ok_or(SESSION_ENDED)?.facts.agent;
                    let watcher = self.watchers.iter_mut().find(|watcher| watcher.agent() == agent);
                    let result =
                        watcher.ok_or(SESSION_ENDED)?.on_order(session, order).map(|()| Response::Done);
                    self.clients.send(asker, &FromHub::Response { id: call, result });
                    return Ok(());
                }
            },
        };
        self.errands.tickets += 1;
        self.errands.open.insert(self.errands.tickets, Open { asker, call, runner });
        self.clients.send(runner, &FromHub::Errand { ticket: self.errands.tickets, errand });
        Ok(())
    }

    pub fn finish_errand(&mut self, runner: ClientId, ticket: u64, result: Result<Response, String>) {
        if self.errands.open.get(&ticket).is_some_and(|open| open.runner == runner)
            && let Some(Open { asker, call, .. }) = self.errands.open.remove(&ticket)
        {
            self.clients.send(asker, &FromHub::Response { id: call, result });
        }
    }

    pub fn abandon_errands(&mut self, runner: ClientId) {
        for (_, Open { asker, call, .. }) in self.errands.open.extract_if(|_, open| open.runner == runner) {
            self.clients.send(asker, &FromHub::Response { id: call, result: Err(NOT_RUNNING.to_owned()) });
        }
    }
}
