//! One request, and what the session file says of it: whether to hold it, and whether it still waits.

use std::ops::ControlFlow;
use std::time::Duration;

use beckon_core::ids::{DecisionId, SessionId};
use beckon_core::request::{AgentEvent, Hold, Request, Withdrawal};
use beckon_protocol::watcher::{Finding, Findings};
use serde::{Deserialize, Serialize};

use crate::claude::session_file::Status;
use crate::hook::LEASE;

/// A dialog shows in the session file within 200 ms. A run that has shown none by now has nobody to ask.
const PROOF_PATIENCE: Duration = Duration::from_secs(1);
/// Between two dialogs the status can leave "waiting" for a moment.
const ANSWERED_AFTER: Duration = Duration::from_millis(250);
/// A "No" in the terminal ends the hook just before the event that says so.
const HOOK_LOSS_GRACE: Duration = Duration::from_millis(150);

pub struct Ask {
    pub id: DecisionId,
    pub call: Option<String>,
    pub subagent: Option<String>,
    pub origin: Origin,
    stage: Stage,
    memo: Memo,
    asked: Duration,
    lease_renewed: Option<Duration>,
    hook_lost: Option<Duration>,
    dialog: Dialog,
}

#[derive(PartialEq, Eq)]
pub enum Origin {
    Hook,
    Form {
        server: String,
    },
    /// Seen in the session file alone.
    Dialog,
}

/// Kept by the waiting hook, for any later hub.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memo {
    pub call: Option<String>,
}

pub struct Signs<'a> {
    pub session: &'a SessionId,
    pub status: Status,
    /// Whether another request accounts for any dialog.
    pub is_explained: bool,
}

enum Stage {
    /// Held, but off the board until a dialog shows that somebody can be asked.
    Provisional(Box<Request>),
    /// Let go for want of that proof. A dialog that comes after all still gets its alert.
    Latent(Box<Request>),
    OnBoard(Hold),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialog {
    NotSeen,
    Showing,
    GoneSince(Duration),
}

impl Ask {
    pub fn held(
        request: Request,
        subagent: Option<String>,
        memo: Memo,
        is_trusted: bool,
        session: &SessionId,
        findings: &mut Findings,
    ) -> Ask {
        let mut ask = Ask::new(&request, subagent, memo, findings.now);
        if is_trusted {
            // A background subagent's dialog is withheld until the hook returns, and no payload says which kind it is.
            let hold = if ask.subagent.is_some() { Hold::Hiding } else { Hold::Racing };
            ask.raise(request, hold, session, findings);
        } else {
            ask.stage = Stage::Provisional(Box::new(request));
        }
        ask.tell_hook(findings);
        ask
    }

    pub fn unheld(
        request: Request,
        subagent: Option<String>,
        origin: Origin,
        session: &SessionId,
        findings: &mut Findings,
    ) -> Ask {
        let mut ask = Ask { origin, ..Ask::new(&request, subagent, Memo::default(), findings.now) };
        ask.raise(request, Hold::None, session, findings);
        ask
    }

    /// Breaks once the request is over.
    pub fn review(&mut self, signs: &Signs, findings: &mut Findings) -> ControlFlow<()> {
        let now = findings.now;
        if !matches!(signs.status, Status::Torn | Status::Absent) {
            self.follow_dialog(signs, now);
            self.follow_proof(signs, findings);
        }
        if matches!(self.stage, Stage::Provisional(_)) && now >= self.asked + PROOF_PATIENCE {
            findings
                .push(Finding::Note(format!("{}: no alert, since Claude shows no dialog for it", self.id)));
            findings.push(Finding::Release(self.id.clone()));
            self.stage = match self.take_stage() {
                Stage::Provisional(request) => Stage::Latent(request),
                other => other,
            };
        }
        if self.hook_lost.take_if(|lost| now >= *lost + HOOK_LOSS_GRACE).is_some() {
            if !signs.status.shows_dialog() {
                return self.withdrawn(signs.session, Withdrawal::NoLongerWaiting, findings);
            }
            self.change_hold(Hold::None, signs.session, findings);
        }
        if matches!(self.dialog, Dialog::GoneSince(since) if now >= since + ANSWERED_AFTER) {
            if self.subagent.is_none() || !matches!(self.stage, Stage::OnBoard(Hold::Racing)) {
                return self.withdrawn(signs.session, Withdrawal::AnsweredInAgent, findings);
            }
            // The dialog may have been another's, with this one still withheld. If so, it shows once we let go.
            self.change_hold(Hold::None, signs.session, findings);
            self.dialog = Dialog::GoneSince(now);
        }
        if self.lease_renewed.is_some_and(|renewed| now >= renewed + LEASE / 5) {
            self.tell_hook(findings);
        }
        ControlFlow::Continue(())
    }

    pub fn end(&self, session: &SessionId, why: Withdrawal, findings: &mut Findings) {
        match self.stage {
            Stage::OnBoard(_) => {
                findings.event(session, AgentEvent::Withdrawn { decision: self.id.clone(), why })
            }
            Stage::Provisional(_) => findings.push(Finding::Release(self.id.clone())),
            Stage::Latent(_) => {}
        }
    }

    /// Whether Claude may be showing a dialog for this request.
    pub fn explains_a_dialog(&self) -> bool {
        matches!(self.stage, Stage::OnBoard(Hold::Racing | Hold::None))
    }

    pub fn lose_hook(&mut self, now: Duration) {
        self.hook_lost = Some(now);
    }

    pub fn on_let_go(&mut self) {
        if let Stage::OnBoard(hold) = &mut self.stage {
            (*hold, self.lease_renewed) = (Hold::None, None);
        }
    }

    fn new(request: &Request, subagent: Option<String>, memo: Memo, now: Duration) -> Ask {
        Ask {
            id: request.id.clone(),
            call: memo.call.clone(),
            subagent,
            origin: Origin::Hook,
            stage: Stage::OnBoard(Hold::None),
            memo,
            asked: now,
            lease_renewed: None,
            hook_lost: None,
            dialog: Dialog::NotSeen,
        }
    }

    fn follow_dialog(&mut self, signs: &Signs, now: Duration) {
        self.dialog = match (signs.status.shows_dialog(), self.dialog) {
            _ if !self.explains_a_dialog() => Dialog::NotSeen,
            (true, _) => Dialog::Showing,
            (false, Dialog::Showing) => Dialog::GoneSince(now),
            (false, unchanged) => unchanged,
        };
    }

    /// A dialog proves that somebody can be asked, and that holding this request does not hide it.
    fn follow_proof(&mut self, signs: &Signs, findings: &mut Findings) {
        let is_ours = signs.status == Status::Asking && !signs.is_explained;
        match self.take_stage() {
            Stage::Provisional(request) if signs.status.shows_dialog() => {
                let hold = if is_ours || self.subagent.is_none() { Hold::Racing } else { Hold::Hiding };
                self.raise(*request, hold, signs.session, findings);
                self.tell_hook(findings);
            }
            Stage::Latent(request) if is_ours => self.raise(*request, Hold::None, signs.session, findings),
            Stage::OnBoard(Hold::Hiding) if is_ours => {
                self.change_hold(Hold::Racing, signs.session, findings);
                self.tell_hook(findings);
            }
            unchanged => return self.stage = unchanged,
        }
        self.follow_dialog(signs, findings.now);
    }

    fn raise(&mut self, request: Request, hold: Hold, session: &SessionId, findings: &mut Findings) {
        self.stage = Stage::OnBoard(hold);
        findings.event(session, AgentEvent::Asked(Request { hold, ..request }));
    }

    fn change_hold(&mut self, hold: Hold, session: &SessionId, findings: &mut Findings) {
        self.stage = Stage::OnBoard(hold);
        findings.event(session, AgentEvent::HoldChanged { decision: self.id.clone(), hold });
    }

    fn tell_hook(&mut self, findings: &mut Findings) {
        let lease = match self.stage {
            Stage::OnBoard(Hold::Racing) => None,
            Stage::OnBoard(Hold::Hiding) | Stage::Provisional(_) => Some(LEASE),
            _ => return self.lease_renewed = None,
        };
        self.lease_renewed = lease.map(|_| findings.now);
        findings.push(Finding::Hold {
            decision: self.id.clone(),
            lease,
            memo: serde_json::to_value(&self.memo).ok(),
        });
    }

    fn take_stage(&mut self) -> Stage {
        std::mem::replace(&mut self.stage, Stage::OnBoard(Hold::None))
    }

    fn withdrawn(&self, session: &SessionId, why: Withdrawal, findings: &mut Findings) -> ControlFlow<()> {
        self.end(session, why, findings);
        ControlFlow::Break(())
    }
}
