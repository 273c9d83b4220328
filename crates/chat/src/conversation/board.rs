//! The conversation's place on the board, which it takes again after a hub restart.

use beckon_core::event::{Event, Resolution};
use beckon_core::ids::{DecisionId, SessionId};
use beckon_core::request::{AgentEvent, Reply, Request, Withdrawal};
use beckon_core::session::{ChatFacts, Place, SessionFacts};
use beckon_core::text::{one_line, sentence};
use beckon_core::tier::Tier;
use beckon_protocol::client::{self, Hub, Incoming};
use beckon_protocol::environment;
use beckon_protocol::follower::Follower;
use beckon_protocol::messages::{Call, Response};
use beckon_store::{Body, DecisionRecord};

use super::{Activity, Conversation, Update};
use crate::error::Result;

pub struct Seat {
    pub hub: Follower,
    pub session: Option<SessionId>,
    /// Oldest first, each until the board says how it ended.
    decisions: Vec<Asked>,
    is_hub_away: bool,
    /// The latest news that a hub was not there to hear.
    untold: Option<AgentEvent>,
}

struct Asked {
    id: DecisionId,
    /// None once the agent no longer waits.
    request: Option<Request>,
    tool: String,
    tier: Option<Tier>,
    answers: Vec<String>,
}

impl Seat {
    pub fn new(hub: Follower) -> Seat {
        Seat { hub, session: None, decisions: Vec::new(), is_hub_away: false, untold: None }
    }

    pub fn is_empty(&self) -> bool {
        self.decisions.is_empty()
    }

    pub fn report(&mut self, event: AgentEvent) {
        if self.is_hub_away { self.untold = Some(event) } else { self.send(event) }
    }

    pub fn ask(&mut self, request: Request, tool: String) {
        self.send(AgentEvent::Asked(request.clone()));
        let (id, tool) = (request.id.clone(), one_line(&tool, 100));
        self.decisions.push(Asked { id, request: Some(request), tool, tier: None, answers: Vec::new() });
    }

    pub fn withdraw(&mut self, id: &DecisionId) {
        if self.find(id).and_then(|asked| asked.request.take()).is_some() {
            self.send(AgentEvent::Withdrawn { decision: id.clone(), why: Withdrawal::NoLongerWaiting });
        }
    }

    pub fn withdraw_all(&mut self) {
        for id in self.decisions.iter().map(|asked| asked.id.clone()).collect::<Vec<_>>() {
            self.withdraw(&id);
        }
    }

    /// What the latest turn did, as the board counted it.
    pub fn deeds(&self) -> Option<String> {
        let session = self.session.as_ref().filter(|_| !self.is_hub_away)?;
        Some(self.hub.status().ok()?.session(session)?.summary.clone()).filter(|deeds| !deeds.is_empty())
    }

    pub fn leave(&mut self) {
        self.send(AgentEvent::Ended);
        (self.session, self.untold) = (None, None);
    }

    pub fn send(&self, event: AgentEvent) {
        if let Some(session) = self.session.clone() {
            self.hub.send(Call::Report { session, event });
        }
    }

    fn find(&mut self, id: &DecisionId) -> Option<&mut Asked> {
        self.decisions.iter_mut().find(|asked| asked.id == *id)
    }
}

impl Conversation {
    /// Adds the session, or updates its title and process. A hub that is away hears it when it is back.
    pub(super) fn join_board(&mut self) -> Result<()> {
        if self.options.is_off_phone {
            self.transcript.keep_off_phone(&self.project.store)?;
        }
        let own_id = self.session.as_deref().or(self.chat().and_then(|chat| chat.agent_session.as_deref()));
        let Some(own_id) = own_id else { return Ok(()) };
        let process = self.running.as_ref().and_then(|running| running.process());
        let facts = SessionFacts {
            title: self.chat().map(|chat| chat.title.clone()),
            takes_prompts: true,
            chat: Some(ChatFacts {
                process: std::process::id(),
                id: self.chat().map(|chat| chat.id.0.clone()),
            }),
            is_off_phone: self.is_off_phone(),
            speech: self.options.speech,
            place: Place { process, variables: environment::terminal() },
            ..SessionFacts::new(self.agent.id(), self.agent.name(), own_id, self.project.folder.clone())
        };
        if self.seat.session.as_ref() != Some(&facts.id) {
            self.seat.send(AgentEvent::Ended);
        }
        self.seat.session = Some(facts.id.clone());
        match self.seat.hub.call(Call::Drive(facts)) {
            Err(refusal @ client::Error::Refused(_)) => return Err(refusal.into()),
            _ if self.activity != Activity::Idle => self.seat.send(AgentEvent::Working),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn is_off_phone(&self) -> bool {
        self.options.is_off_phone || self.chat().is_some_and(|chat| chat.is_off_phone)
    }

    pub(super) fn on_hub(&mut self, incoming: &Incoming) {
        match incoming {
            Incoming::Closed { .. } => self.seat.is_hub_away = true,
            Incoming::Errand { ticket, errand } => {
                let result =
                    self.run_errand(errand).map(|()| Response::Done).map_err(|error| error.to_string());
                self.seat.hub.send(Call::ErrandDone { ticket: *ticket, result });
            }
            Incoming::Deliver { decision, reply } => self.deliver(decision, reply),
            Incoming::Event(event) => match &**event {
                Event::Snapshot(_) if self.seat.is_hub_away => self.rejoin_board(),
                Event::Asked { decision } => {
                    if let Some(asked) = self.seat.find(&decision.id) {
                        asked.tier = decision.tier;
                    }
                }
                Event::Resolved(resolution) => self.record(resolution),
                _ => {}
            },
        }
    }

    pub(super) fn record_unanswered(&mut self) {
        self.record_where(|_| true, "Not answered before the chat closed.");
    }

    fn rejoin_board(&mut self) {
        self.seat.is_hub_away = false;
        self.record_where(|asked| asked.request.is_none(), "Ended while the hub was restarting.");
        if let Err(error) = self.join_board() {
            return self.updates.push(Update::Failed(error.to_string()));
        }
        let untold = self.seat.untold.take();
        let requests = self.seat.decisions.iter().filter_map(|asked| asked.request.clone());
        untold.into_iter().chain(requests.map(AgentEvent::Asked)).for_each(|event| self.seat.send(event));
    }

    fn deliver(&mut self, id: &DecisionId, reply: &Reply) {
        let (Some(asked), Some(running)) = (self.seat.find(id), &mut self.running) else { return };
        if let Reply::Answers(answers) = reply {
            asked.answers = answers.iter().map(|answer| sentence(&answer.join(", "))).collect();
        }
        if asked.request.take().is_some() {
            let events = running.answer(id, reply);
            self.on_agent_events(events);
        }
    }

    fn record_where(&mut self, is_over: impl Fn(&Asked) -> bool, outcome: &str) {
        let over = self.seat.decisions.iter().filter(|asked| is_over(asked));
        for id in over.map(|asked| asked.id.clone()).collect::<Vec<_>>() {
            self.record(&Resolution { id, via: None, role: None, outcome: outcome.to_owned() });
        }
    }

    fn record(&mut self, resolution: &Resolution) {
        let Some(index) = self.seat.decisions.iter().position(|asked| asked.id == resolution.id) else {
            return;
        };
        let Asked { tool, tier, mut answers, .. } = self.seat.decisions.remove(index);
        answers.insert(0, resolution.outcome.clone());
        let record = DecisionRecord { tool, tier, answer: resolution.role, via: resolution.via };
        let body = Body::Decision { record, outcome: answers.join(" ") };
        if let Err(error) = self.transcript.add(&self.project.store, &body) {
            self.on_store_failure(&error);
        }
        self.seat.send(AgentEvent::Stored);
    }
}
