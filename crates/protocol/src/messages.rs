//! What passes over the socket: one JSON value a line. A reader skips lines that it does not know.
//!
//! A waiting hook outlives upgrades, so `Hello`, `Hook`, `Hold`, `Deliver` and `Release` only ever gain fields.

use std::io::{self, Write};

use beckon_core::action::Details;
use beckon_core::alert::AlertKind;
use beckon_core::answer::{Answer, Verdict};
use beckon_core::check::Check;
use beckon_core::event::{Event, Mute, PastDecision, Snapshot};
use beckon_core::ids::{AlertId, DecisionId, SessionId};
use beckon_core::presence::Presence;
use beckon_core::request::{AgentEvent, Reply, Request};
use beckon_core::session::SessionFacts;
use beckon_core::speech;
use beckon_core::summary::Summary;
use beckon_core::tier::Tier;
use beckon_core::wording::Ratings;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use ts_rs::TS;

use crate::environment::{self, Variables};
use crate::errand::{Errand, Invitation};
use crate::version::Build;

/// The largest hook payload. A line to the hub may be somewhat longer.
pub const MAX_PAYLOAD_BYTES: usize = 64 << 20;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToHub {
    /// The first line from anything but a hook.
    Hello(Hello),
    /// A hook's only line.
    Hook { hello: Hello, report: HookReport },
    /// Gets a `Response` if it has an id.
    Call { id: Option<u64>, call: Call },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FromHub {
    Welcome,
    Response {
        id: u64,
        result: Result<Response, String>,
    },
    Event(Box<Event>),
    /// To a hook: go on waiting, for at most `lease_ms` unless told again, and give `memo` to any later hub.
    Hold {
        lease_ms: Option<u64>,
        memo: Option<serde_json::Value>,
    },
    Deliver {
        decision: DecisionId,
        reply: Reply,
    },
    Release {
        decision: DecisionId,
    },
    /// To be answered with `Call::ErrandDone`.
    Errand {
        ticket: u64,
        errand: Errand,
    },
    /// The user stopped the hub, so do not start it again.
    Stopped,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hello {
    pub build: Build,
    pub desktop: Variables,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct HookReport {
    pub agent: String,
    /// For that agent's watcher alone.
    pub body: Box<RawValue>,
    /// Set by a hook that waits for an answer.
    pub waits_for: Option<DecisionId>,
    /// Whether an earlier hub had this report, and what it said to remember.
    pub resumed: bool,
    pub memo: Option<serde_json::Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    Status,
    /// Starts the events, with a snapshot.
    Subscribe,
    Details(DecisionId),
    /// As `Subscribe`, for a link to the user's own machine, which then alerts in this one's place.
    Uplink,
    /// A waiting request in outline, for a link.
    Request(DecisionId),
    /// A link has been down for a while, for this reason; or is up again.
    Link {
        host: String,
        fault: Option<String>,
    },
    /// Of this last stretch of time, or else since the user left.
    Summaries {
        last_ms: Option<u64>,
    },
    Window(EditorWindow),
    PastDecisions,
    LastReply(SessionId),
    Health,
    /// Does nothing but fail for an agent. It comes before a change that does not go through the hub.
    Vouch,
    Test {
        kind: AlertKind,
        tier: Option<Tier>,
    },
    Answer(Answer),
    Attend {
        decision: DecisionId,
        attending: bool,
    },
    Speech(speech::Request),
    /// From the audio process.
    Audio(speech::Report),
    /// Opens a decision at the desk, with the keyboard.
    Open(DecisionId),
    GoTo(SessionId),
    Dismiss(AlertId),
    Presence(Presence),
    Mute(Option<Mute>),
    SetSetting {
        key: String,
        value: String,
    },
    /// Its response is that of the client that it is for.
    Forward(Errand),
    ErrandDone {
        ticket: u64,
        result: Result<Response, String>,
    },
    /// A phone with this name has been paired.
    Paired(String),
    Stop,
    /// Joins as a driven session, which ends with this connection and gets its `Deliver` and `Release`.
    Drive(SessionFacts),
    Report {
        session: SessionId,
        event: AgentEvent,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Response {
    Done,
    Status(Snapshot),
    Details(Details),
    PastDecisions(Vec<PastDecision>),
    Health(Health),
    Verdict(Verdict),
    Text(String),
    Checks(Vec<Check>),
    Invitation(Invitation),
    Request {
        request: Request,
        ratings: Ratings,
    },
    /// `since` is in Unix milliseconds.
    Summaries {
        since: u64,
        sessions: Vec<Summary>,
        /// A line for each linked machine that is left out.
        unreachable: Vec<String>,
    },
}

/// What an editor's window says of itself, again at each change.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct EditorWindow {
    pub is_focused: bool,
    /// Whether its screen is on another machine.
    pub is_remote: bool,
    pub folders: Vec<String>,
    /// The pids of its extension host, which starts the agent of a panel, and of its terminals' shells.
    pub host: u32,
    pub terminals: Vec<u32>,
    pub active_terminal: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Health {
    pub pid: u32,
    pub build: Build,
    /// What the hub would start the desk with.
    pub desktop: Variables,
}

impl Hello {
    pub fn new(build: Build) -> Hello {
        Hello { build, desktop: environment::desktop() }
    }
}

impl Call {
    /// Whether an agent, or anything that it started, may make this call. New calls are refused to them.
    pub fn is_open_to_agents(&self) -> bool {
        use Call::*;
        matches!(
            self,
            Status | Subscribe | Details(_) | PastDecisions | Summaries { .. } | Health | Test { .. }
        )
    }
}

pub fn to_line(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    Ok(line)
}

pub(crate) fn send(mut stream: impl Write, message: &ToHub) -> io::Result<()> {
    stream.write_all(&to_line(message)?)
}
