//! Notices the agents that have gone without a word.

use std::collections::HashMap;
use std::time::Duration;

use beckon_core::ids::SessionId;
use beckon_core::session::Session;
use beckon_protocol::process;

/// How soon a killed agent is noticed while any session works or waits.
const INTERVAL: Duration = Duration::from_millis(400);
/// A run that finishes and exits at once may be gone before its last hooks have been read.
const LAST_HOOKS_WAIT: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Deaths {
    pub next_look: Option<Duration>,
    /// When each one that has been seen will count.
    seen: HashMap<SessionId, Duration>,
}

impl Deaths {
    pub fn keep_looking(&mut self, now: Duration) {
        self.next_look.get_or_insert(now + INTERVAL);
    }

    /// Returns the sessions to end.
    pub fn look<'a>(&mut self, sessions: impl Iterator<Item = &'a Session>, now: Duration) -> Vec<SessionId> {
        let (earlier, mut active) = (std::mem::take(&mut self.seen), 0);
        for session in sessions {
            let (Some(agent), id) = (session.facts.place.process, &session.facts.id) else { continue };
            active += u32::from(session.state.is_active());
            if !process::is_alive(agent) {
                let due = if session.state.is_active() { now + LAST_HOOKS_WAIT } else { now };
                self.seen.insert(id.clone(), earlier.get(id).copied().unwrap_or(due));
            }
        }
        let ended = self.seen.extract_if(|_, due| *due <= now).map(|(id, _)| id).collect();
        // Each look costs the same, so with very many sessions they are spread out.
        let routine = (active > 0).then(|| now + INTERVAL * (1 + active / 100));
        self.next_look = self.seen.values().copied().chain(routine).min();
        ended
    }
}
