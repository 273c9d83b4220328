//! Names for sessions, decisions, alerts and connections.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

macro_rules! text_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
        pub struct $name(pub String);

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(&self.0)
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.to_owned())
            }
        }
    };
}

text_id! {
    /// The agent's name and its own id for the session, such as `claude:6b01936a-…`.
    SessionId
}

text_id! {
    /// Random, and chosen by whoever waits for the answer, so that it outlives a hub.
    DecisionId
}

text_id! {
    /// A decision's alert has the decision's id.
    AlertId
}

impl SessionId {
    pub fn new(agent: &str, agents_own_id: &str) -> SessionId {
        SessionId(format!("{agent}:{agents_own_id}"))
    }
}

impl From<&DecisionId> for AlertId {
    fn from(decision: &DecisionId) -> AlertId {
        AlertId(decision.0.clone())
    }
}

/// One connection to the hub.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClientId(pub u64);
