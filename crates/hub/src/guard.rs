//! The agent cannot answer for the user. A process that detaches escapes this: it is a guard, not a sandbox.

use std::collections::HashSet;

use beckon_core::ids::ClientId;
use beckon_core::session::Process;
use beckon_protocol::process;

use crate::hub::Hub;

/// Agents stay here for as long as they live, since one could otherwise just report that its session had ended.
#[derive(Default)]
pub struct Guard {
    agents: HashSet<Process>,
    prune_at: usize,
}

impl Guard {
    pub fn add_agent(&mut self, agent: Option<Process>) {
        self.agents.extend(agent);
        if self.agents.len() > self.prune_at {
            self.agents.retain(|agent| process::is_alive(*agent));
            self.prune_at = 2 * self.agents.len() + 16;
        }
    }
}

impl Hub {
    /// A caller that cannot be traced, perhaps because it has already exited, is not the user.
    pub fn is_the_user(&mut self, id: ClientId) -> bool {
        let Some(client) = self.clients.get(id) else { return false };
        let Some(pid) = client.pid else { return false };
        let lineage =
            client.lineage.get_or_insert_with(|| process::lineage(pid).map(|info| info.process).collect());
        let is_clear =
            !lineage.is_empty() && !lineage.iter().any(|ancestor| self.guard.agents.contains(ancestor));
        // Where the agent is the first process of a container, even the hub descends from it.
        if self.companions.is_companion(pid) {
            return true;
        }
        if is_clear {
            self.companions.learn_desktop(std::mem::take(&mut client.desktop));
        }
        is_clear
    }
}
