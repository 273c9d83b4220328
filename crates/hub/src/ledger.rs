//! The counts of ended turns. The store has a thread of its own, so that a slow disk delays no decision.

use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;

use beckon_core::ids::ClientId;
use beckon_core::summary::{Summary, TurnRecord};
use beckon_core::time::DAY_MS;
use beckon_protocol::calendar::now_ms;
use beckon_protocol::log;
use beckon_protocol::messages::Response;
use beckon_protocol::paths::Paths;
use beckon_store::Store;

use crate::hub::{Hub, Inbox, Message};

#[derive(Default)]
pub struct Ledger {
    worker: Option<(Sender<Job>, JoinHandle<()>)>,
}

enum Job {
    Keep(TurnRecord),
    Summarise { client: ClientId, id: u64, since: u64, open: Vec<Summary> },
}

impl Hub {
    pub fn keep_turn(&mut self, record: TurnRecord) {
        self.ledger.send(Job::Keep(record), &self.paths, &self.inbox);
    }

    pub fn start_summary(&mut self, client: ClientId, id: u64, last_ms: Option<u64>) {
        let now = self.clock.now().unix_ms;
        let since = last_ms
            .map(|last| now.saturating_sub(last))
            .or_else(|| self.board.take_absence(self.clock.now()));
        let since = since.unwrap_or(now.saturating_sub(DAY_MS));
        let job = Job::Summarise { client, id, since, open: self.board.summaries(since, now) };
        self.ledger.send(job, &self.paths, &self.inbox);
    }
}

impl Ledger {
    fn send(&mut self, job: Job, paths: &Paths, inbox: &Inbox) {
        let (jobs, _) = self.worker.get_or_insert_with(|| {
            let ((jobs, queue), paths, inbox) = (mpsc::channel(), paths.clone(), inbox.clone());
            let work = move || {
                for first in &queue {
                    carry_out(std::iter::once(first).chain(queue.try_iter()), &paths, &inbox);
                }
            };
            (jobs, std::thread::spawn(work))
        });
        let _ = jobs.send(job);
    }
}

impl Drop for Ledger {
    fn drop(&mut self) {
        if let Some((jobs, worker)) = self.worker.take() {
            drop(jobs);
            let _ = worker.join();
        }
    }
}

/// The store is open only meanwhile, so that its memory comes back.
fn carry_out(jobs: impl Iterator<Item = Job>, paths: &Paths, inbox: &Inbox) {
    let store = Store::open(&paths.data).map_err(|error| error.to_string());
    let store = store.as_ref().map_err(String::clone);
    for job in jobs {
        match job {
            Job::Keep(record) => {
                let keep =
                    |store: &Store| store.add_turn(&record, now_ms()).map_err(|error| error.to_string());
                if let Err(why) = store.clone().and_then(keep) {
                    log::write(paths, "hub", format!("a turn's counts were not kept: {why}"));
                }
            }
            Job::Summarise { client, id, since, open } => {
                let read = |store: &Store| {
                    store.turns_since(since as i64, now_ms()).map_err(|error| error.to_string())
                };
                let summarise = |stored| Response::Summaries {
                    since,
                    sessions: Summary::merge(open, stored),
                    unreachable: Vec::new(),
                };
                let _ = inbox.send(Message::Responded {
                    client,
                    id,
                    result: store.clone().and_then(read).map(summarise),
                });
            }
        }
    }
}
