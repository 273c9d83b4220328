//! What the hub does for each call from a surface or a driver.

use beckon_core::board::{Input, Output};
use beckon_core::event::Event;
use beckon_core::ids::{ClientId, DecisionId, SessionId};
use beckon_core::request::{AgentEvent, Relayed};
use beckon_core::session::SessionFacts;
use beckon_core::wording::SESSION_ENDED;
use beckon_protocol::errand::Errand;
use beckon_protocol::messages::{Call, FromHub, Health, Response};
use beckon_protocol::settings;

use crate::errands::NO_LONGER_WAITING;
use crate::hub::{Ending, Hub, Message};
use crate::saved;

const NOT_FROM_AN_AGENT: &str = "Beckon does not take this from an agent, or from a program that an agent started. \
    Run it in a terminal of your own.";

impl Hub {
    pub fn on_call(&mut self, client: ClientId, id: Option<u64>, call: Call) -> Option<Ending> {
        let is_allowed = self.is_the_user(client) || call.is_open_to_agents();
        let stops = is_allowed && matches!(call, Call::Stop);
        let is_remote =
            |id: &SessionId| self.board.session(id).is_some_and(|session| session.facts.host.is_some());
        let result = match call {
            _ if !is_allowed => {
                self.log("refused a call from a process that an agent started");
                Err(NOT_FROM_AN_AGENT.to_owned())
            }
            Call::Details(decision) if self.board.session_asking(&decision).is_some_and(is_remote) => {
                Err(self.forward(client, id?, Errand::Details(decision)).err()?)
            }
            Call::LastReply(session) if is_remote(&session) => {
                Err(self.forward(client, id?, Errand::LastReply(session)).err()?)
            }
            Call::Summaries { last_ms } => {
                self.start_summary(client, id?, last_ms);
                return None;
            }
            Call::Details(decision) => Err(self.start_details(client, id?, &decision).err()?),
            Call::Forward(errand) => Err(self.forward(client, id?, errand).err()?),
            call => self.respond(client, call),
        };
        if let Some(id) = id {
            self.clients.send(client, &FromHub::Response { id, result });
        }
        stops.then_some(Ending::Stopped)
    }

    fn respond(&mut self, client: ClientId, call: Call) -> Result<Response, String> {
        match call {
            Call::Status => {
                self.reload_settings();
                self.sweep();
                return Ok(Response::Status(self.board.snapshot(self.clock.now())));
            }
            Call::PastDecisions => return Ok(Response::PastDecisions(self.board.past_decisions())),
            Call::Health => {
                let (build, desktop) = (self.build.clone(), self.companions.desktop().clone());
                return Ok(Response::Health(Health { pid: std::process::id(), build, desktop }));
            }
            Call::Answer(answer) => {
                self.reload_settings();
                let mut outputs = Vec::new();
                let verdict = self.board.answer(&answer, self.clock.now(), &mut outputs);
                self.dispatch(outputs);
                return verdict.map(Response::Verdict).map_err(|refusal| refusal.to_string());
            }
            Call::Speech(request) => {
                self.reload_settings();
                let mut outputs = Vec::new();
                let repeated = self.board.speak(client, request, self.clock.now(), &mut outputs);
                self.dispatch(outputs);
                return Ok(repeated.map_or(Response::Done, Response::Text));
            }
            Call::Open(decision) => self.dispatch(vec![Output::Event(Box::new(Event::Open { decision }))]),
            Call::Audio(report) => self.apply(Input::Audio(client, report)),
            Call::Subscribe => self.subscribe(client),
            Call::Uplink => {
                self.apply(Input::Linked(client));
                self.subscribe(client);
            }
            Call::Request(decision) => {
                return Ok(self.requests.get(&decision).ok_or(NO_LONGER_WAITING)?.outline());
            }
            Call::Link { host, fault } => self.apply(Input::Link { host, fault }),
            Call::Window(window) => self.on_window(client, Some(window)),
            Call::Test { kind, tier } => {
                self.reload_settings();
                self.apply(Input::Test { kind, tier });
            }
            Call::Attend { decision, attending } => self.apply(Input::Attend { client, decision, attending }),
            Call::GoTo(session) => self.apply(Input::GoTo(session)),
            Call::Dismiss(alert) => self.apply(Input::Dismiss(alert)),
            Call::Presence(mut presence) => {
                for (session, focus) in &mut presence.focus {
                    *focus = self.editors.focus(session).unwrap_or(*focus);
                }
                if let Some(reporter) = self.clients.get(client) {
                    reporter.reports_presence = true;
                }
                self.apply(Input::Presence(presence));
            }
            Call::Mute(mute) => {
                self.apply(Input::Mute(mute));
                saved::save_mute(&self.paths, mute).map_err(|error| {
                    format!(
                        "That lasts only until the hub stops: {} could not be written: {error}.",
                        self.paths.data.display()
                    )
                })?;
            }
            Call::SetSetting { key, value } => {
                settings::set(&self.paths.settings_file(), &key, &value)
                    .map_err(|error| error.to_string())?;
                self.reload_settings();
            }
            Call::Drive(facts) => self.drive(client, facts)?,
            Call::Report { session, event } => self.report(client, session, event)?,
            Call::LastReply(session) => {
                return Ok(Response::Text(self.board.last_reply(&session).ok_or(SESSION_ENDED)?.to_owned()));
            }
            Call::ErrandDone { ticket, result } => self.finish_errand(client, ticket, result),
            Call::Paired(device) => self.apply(Input::Paired(device)),
            Call::Vouch | Call::Details(_) | Call::Summaries { .. } | Call::Forward(_) | Call::Stop => {}
        }
        Ok(Response::Done)
    }

    fn subscribe(&mut self, client: ClientId) {
        let backlog =
            self.clients.get(client).and_then(|caller| self.companions.on_subscribe(caller.pid?, client));
        if backlog.is_none() {
            self.sweep();
        }
        self.clients.subscribe(client);
        let snapshot = Event::Snapshot(self.board.snapshot(self.clock.now()));
        for event in std::iter::once(snapshot).chain(backlog.unwrap_or_default()) {
            self.clients.send(client, &FromHub::Event(Box::new(event)));
        }
    }

    /// Looking at the disk takes time, so it happens on another thread.
    fn start_details(&self, client: ClientId, id: u64, decision: &DecisionId) -> Result<(), String> {
        let request = self.requests.get(decision).ok_or(NO_LONGER_WAITING)?;
        let inbox = self.inbox.clone();
        tokio::task::spawn_blocking(move || {
            let _ = inbox.send(Message::Responded {
                client,
                id,
                result: Ok(Response::Details(request.details())),
            });
        });
        Ok(())
    }

    fn drive(&mut self, client: ClientId, facts: SessionFacts) -> Result<(), String> {
        if *self.drivers.entry(facts.id.clone()).or_insert(client) != client {
            return Err("That session is already open somewhere else. Close it there first.".to_owned());
        }
        if let Some(driver) = self.clients.get(client) {
            driver.drives.insert(facts.id.clone());
        }
        self.add_session(facts);
        Ok(())
    }

    fn report(&mut self, client: ClientId, session: SessionId, event: AgentEvent) -> Result<(), String> {
        if self.drivers.get(&session) != Some(&client) {
            return Err("This connection does not drive that session.".to_owned());
        }
        if let AgentEvent::Asked(request) | AgentEvent::Relayed(Relayed::Asked { request, .. }) = &event {
            self.waiters.entry(request.id.clone()).or_insert(client);
        }
        self.on_agent_event(session, event);
        Ok(())
    }
}
