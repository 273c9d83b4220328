//! `beckon summary`.

use anyhow::Result;
use beckon_core::summary::Summary;
use beckon_protocol::calendar::{Calendar, now_ms};
use beckon_protocol::client::{Error, Hub};
use beckon_protocol::errand::Errand;
use beckon_protocol::messages::{Call, Response};
use beckon_protocol::paths::Paths;
use beckon_protocol::settings;
use serde_json::json;

use crate::output::{say, say_json};

pub fn run(paths: &Paths, is_json: bool, since: Option<&str>) -> Result<()> {
    let (hub, last_ms) = (super::connect(paths)?, since.map(super::milliseconds_in).transpose()?);
    let Response::Summaries { since, mut sessions, mut unreachable } =
        hub.call(Call::Summaries { last_ms })?
    else {
        return Err(Error::Unexpected.into());
    };
    let remote = Errand::Summaries { last_ms: (now_ms() as u64).saturating_sub(since) };
    if !settings::in_force(paths).links.machines.is_empty() {
        match super::ask_companion(&hub, &remote) {
            Ok(Response::Summaries { sessions: more, unreachable: missing, .. }) => {
                sessions.extend(more);
                unreachable = missing;
            }
            Ok(_) => return Err(Error::Unexpected.into()),
            Err(error) => unreachable.push(format!("Nothing is known from the linked machines. {error:#}")),
        }
    }
    sessions.sort_by_key(Summary::rank);

    if is_json {
        return say_json(&json!({"since": since, "sessions": sessions, "unreachable": unreachable}));
    }
    let moment =
        Calendar::local().moment(since as i64).replace("Today", "today").replace("Yesterday", "yesterday");
    say(if sessions.is_empty() {
        format!("No agent has worked since {moment}.")
    } else {
        format!("Since {moment}:")
    });
    sessions.iter().flat_map(Summary::lines).for_each(say);
    unreachable.iter().for_each(say);
    Ok(())
}
