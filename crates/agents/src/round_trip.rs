//! Tries the chain from an installed hook to a surface, with a session that starts and ends unnoticed.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use beckon_core::event::Event;
use beckon_core::ids::SessionId;
use beckon_protocol::client::{Hub, Incoming};
use beckon_protocol::follower::{AfterStop, Follower};
use beckon_protocol::paths::Paths;
use beckon_protocol::{environment, new_decision_id, start};
use serde_json::json;

use crate::Agent;

const PATIENCE: Duration = Duration::from_secs(5);

/// `program` is the one that the agent's settings name.
pub fn round_trip(agent: &dyn Agent, program: &Path, paths: &Paths) -> Result<(), String> {
    let (sender, incoming) = mpsc::channel();
    let hub = Follower::start(paths, AfterStop::WaitForIt, move |incoming| drop(sender.send(incoming)));
    // The response shows that the subscription before it has been read.
    let _hub = hub.and_then(|hub| hub.status().map(|_| hub)).map_err(|_| "the hub does not answer")?;
    let own_id = format!("trial-{}", new_decision_id());
    for event in ["SessionStart", "SessionEnd"] {
        let payload = json!({"session_id": own_id, "hook_event_name": event, "cwd": paths.home});
        let mut command = start::own_command(paths, program);
        let hook =
            command.args(["hook", agent.id()]).envs(environment::desktop()).stdin(Stdio::piped()).spawn();
        let ran = hook.and_then(|mut hook| {
            hook.stdin.take().map_or(Ok(()), |mut input| input.write_all(payload.to_string().as_bytes()))?;
            hook.wait()
        });
        ran.map_err(|error| format!("{} does not run ({error})", program.display()))?;
    }
    let (trial, deadline) = (SessionId::new(agent.id(), &own_id), Instant::now() + PATIENCE);
    let mut received =
        std::iter::from_fn(|| incoming.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok());
    let is_its_end = |incoming| matches!(incoming, Incoming::Event(event) if *event == Event::SessionEnded { id: trial.clone() });
    if received.any(is_its_end) { Ok(()) } else { Err("the hub did not hear from the hook".to_owned()) }
}
