//! The `[alerts]` section: which moments alert, and when.

use serde::{Deserialize, Serialize};

use super::Seconds;
use crate::alert::AlertKind;
use crate::check::Check;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AlertSettings {
    pub permission: bool,
    pub question: bool,
    pub plan: bool,
    pub finished: bool,
    pub failed: bool,
    pub stuck: bool,
    /// Shows only the kind and the tier, for shared screens.
    pub private: bool,
    /// Alerts even for the window that the user is looking at.
    pub when_focused: bool,
    pub finished_seconds: Seconds,
    /// How long a decision may wait in the focused window, with no input, before it alerts after all.
    pub remind_seconds: Seconds,
    /// How long without input before the user counts as away.
    pub away_seconds: Seconds,
    /// How long a request may hide the agent's own prompt when nobody is known to be dealing with it.
    pub hold_seconds: Seconds,
}

impl Default for AlertSettings {
    fn default() -> AlertSettings {
        AlertSettings {
            permission: true,
            question: true,
            plan: true,
            finished: true,
            failed: true,
            stuck: true,
            private: false,
            when_focused: false,
            finished_seconds: Seconds(3),
            remind_seconds: Seconds(30),
            away_seconds: Seconds(120),
            hold_seconds: Seconds(10),
        }
    }
}

impl AlertSettings {
    /// A note for each kind that is switched off.
    pub fn checks(&self) -> impl Iterator<Item = Check> {
        use AlertKind::*;
        [Permission, Question, Plan, Finished, Failed, Stuck]
            .into_iter()
            .filter(|kind| !self.is_on(*kind))
            .map(|kind| {
                let name = format!("alerts.{kind:?}").to_lowercase();
                Check::note(format!("{name} is off. `beckon config set {name} true` turns it on."))
            })
    }

    pub fn is_on(&self, kind: AlertKind) -> bool {
        match kind {
            AlertKind::Permission => self.permission,
            AlertKind::Question => self.question,
            AlertKind::Plan => self.plan,
            AlertKind::Finished => self.finished,
            AlertKind::Failed => self.failed,
            AlertKind::Stuck => self.stuck,
            AlertKind::Unasked | AlertKind::Paired => true,
        }
    }
}
