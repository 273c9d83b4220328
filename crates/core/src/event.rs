//! What the board tells every surface.

use serde::{Deserialize, Serialize};

use crate::alert::{Alert, Announcement};
use crate::answer::Via;
use crate::decision::{Decision, Role};
use crate::ids::{AlertId, ClientId, DecisionId, SessionId};
use crate::presence::Focus;
use crate::session::Session;
use crate::speech::{Job, Keyboard, Listening};
use crate::tier::Tier;
use crate::wording::Words;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// Comes first, and again after a reconnection. Replaces all that the surface knew.
    Snapshot(Snapshot),
    Session {
        session: Session,
    },
    SessionEnded {
        id: SessionId,
    },
    Asked {
        decision: Decision,
    },
    /// A waiting decision lost its choices.
    Changed {
        decision: Decision,
    },
    /// A spoken "yes" took the first step on a risky choice. A key, click or tap may take the second.
    Confirming {
        id: DecisionId,
        choice: String,
        words: String,
    },
    Resolved(Resolution),
    Finished(Notice),
    Failed(Notice),
    Stuck(Notice),
    Unasked(Notice),
    /// Put this on screen, or update it, until it ends.
    Alert {
        alert: Alert,
    },
    AlertEnded {
        id: AlertId,
    },
    Announce(Announcement),
    /// An alert waits, briefly, to hear whether the user is looking at this session.
    PresenceWanted {
        session: Session,
    },
    /// Where the user is, for the link that carries this session.
    Whereabouts {
        session: SessionId,
        focus: Focus,
    },
    /// Only an editor's window gets this: whether the session is one of its own, and in which terminal.
    Ownership {
        session: SessionId,
        is_own: bool,
        terminal: Option<u32>,
    },
    /// The user asked to be taken to this session's window.
    Reveal {
        session: Session,
    },
    /// The user asked to answer this at the desk, with the keyboard.
    Open {
        decision: DecisionId,
    },
    /// Post this as a notification for a screen reader, unless that alert already is one.
    Notify {
        alert: Option<AlertId>,
        text: String,
    },
    Push(Push),
    /// A decision that was pushed has ended.
    PushEnded {
        id: AlertId,
    },
    /// This chat has stored more.
    Transcript {
        session: SessionId,
    },
    Muted {
        muted: Option<Mute>,
    },
    SettingsChanged,
    /// Which Beckon surface keys go to, if any.
    Keyboard {
        keyboard: Option<Keyboard>,
    },
    /// Show this for as long as it lasts.
    Listening {
        listening: Option<Listening>,
    },
    /// Show this as text: the audio process said it, or could not.
    Remark {
        words: String,
    },
    /// Only the surface that asked gets this: the text, or why there is none.
    Dictated {
        to: ClientId,
        text: Result<String, String>,
    },
    /// Only the hub's own companions get this.
    Audio {
        job: Job,
    },
}

/// All that may pass through somebody else's server.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Push {
    pub id: AlertId,
    pub is_decision: bool,
    /// The kind and the tier.
    pub title: String,
    pub project: String,
    pub tier: Option<Tier>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    /// Each list is oldest first.
    pub sessions: Vec<Session>,
    pub decisions: Vec<Decision>,
    /// Those that should be on screen.
    pub alerts: Vec<Alert>,
    pub muted: Option<Mute>,
    pub keyboard: Option<Keyboard>,
    pub listening: Option<Listening>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mute {
    /// In Unix milliseconds; none means until unmuted.
    pub until: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resolution {
    pub id: DecisionId,
    /// Both none where no surface answered.
    pub via: Option<Via>,
    pub role: Option<Role>,
    /// How it ended, such as "Allow sent from the phone."
    pub outcome: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notice {
    pub alert: AlertId,
    pub session: Session,
    /// Of the riskiest action that ran without asking.
    pub tier: Option<Tier>,
    /// The first line of the reply, or the cause.
    pub summary: String,
    pub words: Words,
}

/// A decision that has ended, kept in memory for review until its session ends.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PastDecision {
    pub session: SessionId,
    pub words: Words,
    pub outcome: String,
    /// In Unix milliseconds.
    pub ended: u64,
}

impl Event {
    pub fn notice(&self) -> Option<&Notice> {
        match self {
            Event::Finished(notice)
            | Event::Failed(notice)
            | Event::Stuck(notice)
            | Event::Unasked(notice) => Some(notice),
            _ => None,
        }
    }
}
