//! Time as an input.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;
use std::time::Duration;

/// Keys and clicks are ignored for this long after what they would answer changes.
pub const INPUT_GUARD: Duration = Duration::from_millis(500);

pub const DAY_MS: u64 = 24 * 3600 * 1000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Now {
    /// From any fixed start, on a clock that never jumps. Every deadline is in these terms.
    pub elapsed: Duration,
    pub unix_ms: u64,
    /// Local time, for quiet hours.
    pub seconds_into_day: u32,
}

/// At most one deadline for each key, with the earliest at hand however many there are.
#[derive(Debug)]
pub(crate) struct Deadlines<K> {
    by_key: HashMap<K, Duration>,
    in_order: BTreeSet<(Duration, K)>,
}

impl<K> Default for Deadlines<K> {
    fn default() -> Self {
        Deadlines { by_key: HashMap::new(), in_order: BTreeSet::new() }
    }
}

impl<K: Clone + Ord + Hash> Deadlines<K> {
    pub fn set(&mut self, key: &K, deadline: Option<Duration>) {
        if let Some(old) = self.by_key.remove(key) {
            self.in_order.remove(&(old, key.clone()));
        }
        if let Some(deadline) = deadline {
            self.by_key.insert(key.clone(), deadline);
            self.in_order.insert((deadline, key.clone()));
        }
    }

    pub fn next(&self) -> Option<Duration> {
        self.in_order.first().map(|(deadline, _)| *deadline)
    }

    pub fn take_due(&mut self, now: Duration) -> Vec<K> {
        let due = self.in_order.iter().take_while(|(deadline, _)| *deadline <= now);
        let keys: Vec<K> = due.map(|(_, key)| key.clone()).collect();
        for key in &keys {
            self.set(key, None);
        }
        keys
    }
}
