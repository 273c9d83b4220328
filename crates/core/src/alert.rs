//! What the attention policy asks surfaces to show, play and say.

use serde::{Deserialize, Serialize};

use crate::decision::{Decision, DecisionKind};
use crate::ids::{AlertId, DecisionId, SessionId};
use crate::session::Speech;
use crate::tier::Tier;
use crate::wording::Words;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alert {
    pub id: AlertId,
    /// A notice can outlive its session, and a test alert has no real one.
    pub session: SessionId,
    /// Where its choices and preview are. None for a notice, a test, and on screen in private mode.
    pub decision: Option<DecisionId>,
    pub kind: AlertKind,
    pub tier: Option<Tier>,
    pub words: Words,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AlertKind {
    Permission,
    Question,
    Plan,
    Finished,
    Failed,
    Stuck,
    /// A critical action ran without asking.
    Unasked,
    Paired,
}

/// Something to be heard, once.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Announcement {
    pub alert: Alert,
    pub sound: Option<Earcon>,
    pub speech: Speech,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Earcon {
    NeedsYou,
    HighRisk,
    Finished,
    Failed,
}

impl AlertKind {
    pub fn is_decision(self) -> bool {
        matches!(self, AlertKind::Permission | AlertKind::Question | AlertKind::Plan)
    }
}

impl From<DecisionKind> for AlertKind {
    fn from(kind: DecisionKind) -> AlertKind {
        match kind {
            DecisionKind::Permission => AlertKind::Permission,
            DecisionKind::Question => AlertKind::Question,
            DecisionKind::Plan => AlertKind::Plan,
        }
    }
}

impl Alert {
    pub fn of(decision: &Decision) -> Alert {
        Alert {
            id: (&decision.id).into(),
            session: decision.session.clone(),
            decision: Some(decision.id.clone()),
            kind: decision.kind.into(),
            tier: decision.tier,
            words: decision.words.clone(),
        }
    }

    /// Whether it is more than good news.
    pub fn is_urgent(&self) -> bool {
        self.earcon() != Earcon::Finished
    }

    pub fn earcon(&self) -> Earcon {
        match self.kind {
            _ if self.tier.is_some_and(Tier::needs_confirmation) => Earcon::HighRisk,
            AlertKind::Permission | AlertKind::Question | AlertKind::Plan | AlertKind::Paired => {
                Earcon::NeedsYou
            }
            AlertKind::Finished => Earcon::Finished,
            AlertKind::Failed | AlertKind::Stuck | AlertKind::Unasked => Earcon::Failed,
        }
    }
}
