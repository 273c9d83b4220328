//! Waiting for a condition, on a machine that may be very busy.

use std::time::{Duration, Instant};

/// `BECKON_TEST_PATIENCE`, in seconds, makes a failing test fail sooner.
pub fn patience() -> Duration {
    let seconds = std::env::var("BECKON_TEST_PATIENCE").ok().and_then(|seconds| seconds.parse().ok());
    Duration::from_secs(seconds.unwrap_or(60))
}

/// `what` completes "Gave up waiting for ...".
#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    wait_showing(what, || probe().ok_or_else(String::new))
}

#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    wait_for(what, || condition().then_some(()));
}

/// The probe's error is what it saw instead, and the last one goes in the failure message.
#[track_caller]
pub fn wait_showing<T>(what: &str, mut probe: impl FnMut() -> Result<T, String>) -> T {
    let began = Instant::now();
    loop {
        match probe() {
            Ok(found) => return found,
            Err(seen) => assert!(began.elapsed() < patience(), "Gave up waiting for {what}.\n{seen}"),
        }
        // A probe often starts a process, so a long wait must not use up the machine.
        std::thread::sleep((began.elapsed() / 4).clamp(Duration::from_millis(2), Duration::from_millis(150)));
    }
}
