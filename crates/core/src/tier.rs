//! How risky something is.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    Low,
    Medium,
    High,
    Critical,
}

impl Tier {
    /// Whether allowing it takes a second, deliberate step.
    pub fn needs_confirmation(self) -> bool {
        self >= Tier::High
    }

    /// The tier as every surface says it.
    pub fn words(self) -> &'static str {
        match self {
            Tier::Low => "Low risk",
            Tier::Medium => "Medium risk",
            Tier::High => "High risk",
            Tier::Critical => "Critical risk",
        }
    }
}

/// Our own verdict on an action or a standing grant.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rating {
    pub tier: Tier,
    /// Plain words, riskiest effect first, without the tier.
    pub summary: String,
}
