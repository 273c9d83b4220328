//! `beckon watch`.

use std::sync::mpsc;

use anyhow::Result;
use beckon_core::event::Event;
use beckon_protocol::client::Incoming;
use beckon_protocol::follower::{AfterStop, Follower};
use beckon_protocol::paths::Paths;
use beckon_terminal::Until;

use crate::output::say_json;

pub fn run(paths: &Paths, json: bool) -> Result<()> {
    if !json {
        return Ok(beckon_terminal::watch(paths, Until::TheUserQuits)?);
    }
    // Bounded, so that a reader who stops is cut off by the hub, and does not fill our memory.
    let (sender, incoming) = mpsc::sync_channel(64);
    let _hub = Follower::start(paths, AfterStop::WaitForIt, move |incoming| drop(sender.send(incoming)))?;
    for incoming in incoming {
        if let Incoming::Event(event) = incoming
            && is_for_scripts(&event)
        {
            say_json(&event)?;
        }
    }
    Ok(())
}

/// The others pass between Beckon's own processes, and may change.
fn is_for_scripts(event: &Event) -> bool {
    use Event::*;
    matches!(
        event,
        Snapshot(_)
            | Asked { .. }
            | Changed { .. }
            | Resolved(_)
            | Finished(_)
            | Failed(_)
            | Stuck(_)
            | Unasked(_)
    )
}
