//! The only clock that the board sees.

use std::time::{Duration, Instant};

use beckon_core::time::Now;

pub struct Clock {
    start: Instant,
}

impl Clock {
    pub fn start() -> Clock {
        Clock { start: Instant::now() }
    }

    pub fn now(&self) -> Now {
        let local = jiff::Zoned::now();
        Now {
            elapsed: self.elapsed(),
            unix_ms: local.timestamp().as_millisecond().unsigned_abs(),
            seconds_into_day: local.time().duration_since(jiff::civil::Time::midnight()).as_secs() as u32,
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    pub fn instant(&self, elapsed: Duration) -> Instant {
        self.start + elapsed
    }
}
