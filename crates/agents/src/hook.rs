//! What every agent's hook does around its own payload. Whatever goes wrong, it prints nothing.

use std::io::{self, Read, Write};
use std::time::Duration;

use beckon_core::answer::MAX_TEXT_BYTES;
use beckon_core::ids::DecisionId;
use beckon_core::request::Reply;
use beckon_core::session::Process;
use beckon_protocol::hook::{self, Watchdog};
use beckon_protocol::log;
use beckon_protocol::messages::{HookReport, MAX_PAYLOAD_BYTES};
use beckon_protocol::paths::Paths;
use serde::Serialize;
use serde::de::IgnoredAny;

/// Set on an agent that a chat drives, whose requests reach the board by another way.
pub(crate) const DRIVEN_VARIABLE: &str = "BECKON_DRIVEN";
/// A hook that may be hiding a prompt leaves by itself if a hung hub stops renewing this.
pub(crate) const LEASE: Duration = Duration::from_secs(5);
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();
/// Below this size a payload is checked for its end after every read.
const ALWAYS_CHECKED_BYTES: usize = 1 << 18;

/// A hook's way to its watcher.
pub struct Reporter<'a> {
    agent: &'a str,
    paths: &'a Paths,
    watchdog: &'a Watchdog,
}

pub fn run(agent_id: &str) {
    let Ok(paths) = Paths::from_environment() else { return };
    let watchdog = Watchdog::start(paths.clone());
    if let Err(why) = handle(agent_id, &paths, &watchdog) {
        log::write(&paths, "hook", format!("no alert, since {why}"));
    }
}

fn handle(agent_id: &str, paths: &Paths, watchdog: &Watchdog) -> Result<(), String> {
    // Read first: an agent reports a hook that closes its input early as failed.
    let payload = read_payload(io::stdin().lock())?;
    let agent = crate::named(agent_id).ok_or("the hook names no agent that this version knows")?;
    if std::env::var_os(DRIVEN_VARIABLE).is_some() {
        return Ok(());
    }
    let payload = payload.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&payload);
    if let Some(answer) = agent.hook(payload, &Reporter { agent: agent.id(), paths, watchdog })? {
        watchdog.allow(Some(hook::PATIENCE));
        writeln!(io::stdout(), "{answer}").map_err(|error| format!("the agent took no answer: {error}"))?;
    }
    Ok(())
}

impl Reporter<'_> {
    /// With `waits_for`, waits for a person's answer for as long as the watcher says and `agent` lives.
    pub(crate) fn report(
        &self,
        body: &impl Serialize,
        waits_for: Option<DecisionId>,
        agent: Option<Process>,
    ) -> Result<Option<Reply>, String> {
        let body = serde_json::value::to_raw_value(body).map_err(|error| error.to_string())?;
        let report = HookReport { agent: self.agent.to_owned(), body, waits_for, resumed: false, memo: None };
        hook::report(self.paths, report, agent, self.watchdog)
            .map_err(|error| format!("the hub could not be reached: {error}"))
    }
}

/// As much of a reply as the board keeps.
pub(crate) fn bounded(reply: &str) -> String {
    let reply = reply.trim_start();
    reply[..reply.floor_char_boundary(MAX_TEXT_BYTES)].to_owned()
}

/// The parser's own message could quote a command.
pub(crate) fn unreadable(error: &serde_json::Error) -> String {
    format!("the payload could not be read ({:?} error at line {})", error.classify(), error.line())
}

/// Stops at the end of the JSON object, since some hosts never close the pipe.
fn read_payload(mut input: impl Read) -> Result<Vec<u8>, String> {
    let (mut payload, mut chunk) = (Vec::new(), [0; 1 << 16]);
    let mut checked = 0;
    loop {
        let length = input.read(&mut chunk).map_err(|error| format!("its input failed: {error}"))?;
        payload.extend_from_slice(&chunk[..length]);
        if payload.len() > MAX_PAYLOAD_BYTES {
            drop(payload);
            let _ = io::copy(&mut input, &mut io::sink());
            return Err("the payload is over the limit of 64 MB".to_owned());
        }
        let is_worth_checking = payload.len() < ALWAYS_CHECKED_BYTES || payload.len() >= 2 * checked;
        if is_worth_checking && chunk[..length].trim_ascii_end().ends_with(b"}") {
            checked = payload.len();
            let json = payload.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&payload);
            if !serde_json::from_slice::<IgnoredAny>(json).is_err_and(|error| error.is_eof()) {
                return Ok(payload);
            }
        }
        if length == 0 {
            return Ok(payload);
        }
    }
}
