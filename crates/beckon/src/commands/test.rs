//! `beckon test`.

use anyhow::Result;
use beckon_core::alert::AlertKind;
use beckon_core::tier::Tier;
use beckon_protocol::client::Hub;
use beckon_protocol::messages::Call;
use beckon_protocol::paths::Paths;

use crate::cli::TestKind;
use crate::output::say;

pub fn run(paths: &Paths, kind: TestKind) -> Result<()> {
    let (kind, tier) = match kind {
        TestKind::Permission => (AlertKind::Permission, Some(Tier::Medium)),
        TestKind::High => (AlertKind::Permission, Some(Tier::High)),
        TestKind::Question => (AlertKind::Question, None),
        TestKind::Plan => (AlertKind::Plan, None),
        TestKind::Finished => (AlertKind::Finished, None),
        TestKind::Failed => (AlertKind::Failed, None),
        TestKind::Stuck => (AlertKind::Stuck, None),
    };
    let hub = super::connect(paths)?;
    hub.call(Call::Test { kind, tier })?;
    say("Sent a test alert. If you notice nothing, run `beckon doctor`.");
    hub.status()?.muted.map(super::mute::describe).into_iter().for_each(say);
    Ok(())
}
