//! A hook's side of the socket. It runs on every step of every agent, so it does the least it can.

use std::io::{self, BufRead, BufReader};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use beckon_core::request::Reply;
use beckon_core::session::Process;

use crate::messages::{self, FromHub, Hello, HookReport, ToHub};
use crate::paths::Paths;
use crate::version::Build;
use crate::{log, process, start};

/// How long a hook may keep its agent waiting on stdin, or on a hub that says nothing.
pub const PATIENCE: Duration = Duration::from_secs(2);
/// A request that crashes every hub must not start them for ever.
const QUICK_LOSSES_ALLOWED: u32 = 10;

/// Ends the process, silently and successfully, when its time is up: no read or write can then hang an agent.
pub struct Watchdog {
    lease: Sender<Option<Duration>>,
}

impl Watchdog {
    pub fn start(paths: Paths) -> Watchdog {
        let (lease, leases) = mpsc::channel();
        std::thread::spawn(move || {
            let mut current = Some(PATIENCE);
            loop {
                match leases.recv_timeout(current.unwrap_or(Duration::MAX)) {
                    Ok(next) => current = next,
                    Err(RecvTimeoutError::Disconnected) => return,
                    Err(RecvTimeoutError::Timeout) => break,
                }
            }
            log::write(&paths, "hook", "gave up waiting for its input or for the hub");
            std::process::exit(0);
        });
        Watchdog { lease }
    }

    /// Counts from now. None means for ever.
    pub fn allow(&self, lease: Option<Duration>) {
        let _ = self.lease.send(lease);
    }
}

/// Sends a report. If it waits for an answer, waits through hub crashes and upgrades for as long as `agent` lives.
pub fn report(
    paths: &Paths,
    report: HookReport,
    agent: Option<Process>,
    watchdog: &Watchdog,
) -> io::Result<Option<Reply>> {
    let build = Build::current()?;
    let (program, waits) = (build.path.clone(), report.waits_for.is_some());
    let mut message = ToHub::Hook { hello: Hello::new(build), report };
    let mut quick_losses = 0;
    while quick_losses < QUICK_LOSSES_ALLOWED {
        let began = Instant::now();
        let stream = start::connect_or_start(paths, &program)?;
        let sent = messages::send(&stream, &message).is_ok();
        if sent && !waits {
            return Ok(None);
        }
        let ToHub::Hook { report, .. } = &mut message else { break };
        for line in BufReader::new(&stream).split(b'\n').map_while(Result::ok) {
            match serde_json::from_slice(&line) {
                Ok(FromHub::Hold { lease_ms, memo }) => {
                    watchdog.allow(lease_ms.map(Duration::from_millis));
                    (report.resumed, report.memo) = (true, memo);
                }
                Ok(FromHub::Deliver { decision, reply }) if report.waits_for.as_ref() == Some(&decision) => {
                    return Ok(Some(reply));
                }
                Ok(FromHub::Release { .. } | FromHub::Stopped) => return Ok(None),
                _ => {}
            }
        }
        if agent.is_some_and(|agent| !process::is_alive(agent)) {
            return Ok(None);
        }
        watchdog.allow(Some(2 * PATIENCE));
        quick_losses = if began.elapsed() < Duration::from_millis(200) { quick_losses + 1 } else { 0 };
    }
    Err(io::Error::other("the hub keeps hanging up"))
}
