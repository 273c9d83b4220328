//! The near end of one link. To the hub it is the driver of that machine's sessions.
//!
//! Every id from the remote is renamed, so it cannot name anything else on this board.

use std::collections::{HashMap, HashSet};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use beckon_core::action::Details;
use beckon_core::check::Check;
use beckon_core::event::Event;
use beckon_core::ids::{DecisionId, SessionId};
use beckon_core::request::{AgentEvent, Hold, Relayed, Withdrawal};
use beckon_core::session::{SessionFacts, SessionState};
use beckon_core::settings::links::Machine;
use beckon_core::summary::Summary;
use beckon_core::text::{one_line, visible};
use beckon_protocol::client::{self, Client, Hub, Incoming, Start};
use beckon_protocol::errand::Errand;
use beckon_protocol::messages::{Call, Response};
use beckon_protocol::paths::Paths;
use beckon_protocol::version::Build;
use beckon_protocol::{log, new_decision_id, settings};

use crate::pipe::{self, HELLO_PATIENCE, Heard, NO_HELLO, Pipe};
use crate::wire::{Description, Down, LOST_AFTER, Query, Up};

const FIRST_RETRY: Duration = Duration::from_millis(500);
const LONGEST_RETRY: Duration = Duration::from_secs(30);
/// Of sessions, of decisions and of open queries.
const MOST_OF_EACH: usize = 5000;

pub type Respond = Box<dyn FnOnce(&Client, Result<Response, String>) + Send>;

pub enum Input {
    Hub(Incoming),
    /// With the number of the connection.
    Pipe(u64, Heard),
    Query(Query, Respond),
    State(Sender<Check>),
    Unlinked,
}

pub struct Link {
    machine: Machine,
    paths: Paths,
    hub: Client,
    inbox: Sender<Input>,
    pipe: Option<Pipe>,
    connection: u64,
    outage: Option<Outage>,
    /// When the last outage ended. If the link drops again at once, that one goes on.
    recovery: Option<(Instant, Outage)>,
    /// For the next try, or else by which the remote must have said something.
    deadline: Option<Instant>,
    beat: u64,
    sessions: HashSet<SessionId>,
    /// Those of an earlier connection that this one has not described yet.
    stale: HashSet<SessionId>,
    /// By our id: its session and the remote's id.
    decisions: HashMap<DecisionId, (SessionId, DecisionId)>,
    queries: HashMap<u64, Respond>,
    tickets: u64,
}

struct Outage {
    since: Instant,
    why: String,
    retry: Duration,
    is_told: bool,
}

impl Link {
    pub fn start(machine: Machine, paths: &Paths, build: &Build) -> Result<Sender<Input>, client::Error> {
        let (inbox, inputs) = mpsc::channel();
        let from_hub = inbox.clone();
        let hub = Client::open(paths, build, Start::Never, move |incoming| {
            drop(from_hub.send(Input::Hub(incoming)))
        })?;
        let (paths, own_inbox) = (paths.clone(), inbox.clone());
        std::thread::spawn(move || {
            let (pipe, connection, beat, sessions, stale, decisions, queries, tickets) = Default::default();
            let (outage, deadline) =
                (Some(Outage::new("It is still connecting.".into())), Some(Instant::now()));
            let inbox = own_inbox;
            Link {
                machine,
                paths,
                hub,
                inbox,
                pipe,
                connection,
                outage,
                recovery: None,
                deadline,
                beat,
                sessions,
                stale,
                decisions,
                queries,
                tickets,
            }
            .run(&inputs)
        });
        Ok(inbox)
    }

    fn run(mut self, inputs: &Receiver<Input>) {
        loop {
            let until = |deadline: Instant| deadline.saturating_duration_since(Instant::now());
            let notice = self.notice_due();
            if notice.is_some_and(|due| due <= Instant::now()) {
                self.tell_of_outage();
                continue;
            }
            match inputs
                .recv_timeout(self.deadline.into_iter().chain(notice).min().map_or(Duration::MAX, until))
            {
                Ok(Input::Pipe(connection, heard)) if connection == self.connection => self.on_heard(heard),
                Ok(Input::Pipe(..)) => {}
                Ok(Input::Hub(Incoming::Closed { .. }) | Input::Unlinked)
                | Err(RecvTimeoutError::Disconnected) => break,
                Ok(Input::Hub(incoming)) => self.on_hub(incoming),
                Ok(Input::Query(query, respond)) => self.query(query, respond),
                Ok(Input::State(tell)) => drop(tell.send(self.state())),
                Err(_) if self.deadline.is_none_or(|deadline| deadline > Instant::now()) => {}
                Err(_) if self.pipe.is_some() => self.lose(NO_HELLO.to_owned()),
                Err(_) => self.connect(),
            }
        }
        self.hub.send(Call::Link { host: self.machine.name.clone(), fault: None });
    }

    fn connect(&mut self) {
        // The ssh-agent's address changes with each login.
        let desktop = if let Ok(Response::Health(health)) = self.hub.call(Call::Health) {
            health.desktop
        } else {
            Default::default()
        };
        let (connection, inbox) = (self.connection, self.inbox.clone());
        match Pipe::open(&self.machine, &desktop, move |heard| {
            drop(inbox.send(Input::Pipe(connection, heard)))
        }) {
            Ok(pipe) => (self.pipe, self.deadline) = (Some(pipe), Some(Instant::now() + HELLO_PATIENCE)),
            Err(why) => self.lose(why),
        }
    }

    fn lose(&mut self, why: String) {
        (self.pipe, self.connection) = (None, self.connection + 1);
        for (decision, (session, _)) in std::mem::take(&mut self.decisions) {
            self.report(&session, AgentEvent::Withdrawn { decision, why: Withdrawal::OutOfReach });
        }
        for session in &self.sessions {
            let state =
                Relayed::State { state: SessionState::Unreachable, for_ms: 0, summary: String::new() };
            self.report(session, AgentEvent::Relayed(state));
        }
        self.stale.clone_from(&self.sessions);
        let relapse =
            self.recovery.take().filter(|(since, _)| since.elapsed() < LOST_AFTER).map(|(_, outage)| outage);
        let outage = self.outage.get_or_insert(relapse.unwrap_or_else(|| Outage::new(String::new())));
        if outage.why != why {
            log::write(&self.paths, "link", format!("{} is down: {why}", self.machine.name));
        }
        self.deadline = Some(Instant::now() + outage.retry);
        (outage.why, outage.retry) = (why, LONGEST_RETRY.min(outage.retry * 2));
        for (_, respond) in std::mem::take(&mut self.queries) {
            respond(&self.hub, Err(self.state().words));
        }
    }

    fn notice_due(&self) -> Option<Instant> {
        let outage = self.outage.as_ref().filter(|outage| !outage.is_told)?;
        Some(outage.since + settings::in_force(&self.paths).links.unreachable_seconds.duration())
    }

    fn tell_of_outage(&mut self) {
        let Some(outage) = &mut self.outage else { return };
        outage.is_told = true;
        self.hub.send(Call::Link { host: self.machine.name.clone(), fault: Some(outage.why.clone()) });
    }

    fn state(&self) -> Check {
        let name = &self.machine.name;
        self.outage.as_ref().map_or(Check::fine(format!("{name} is linked.")), |outage| {
            Check::fault(format!("{name} is unreachable. {}", outage.why))
        })
    }

    fn on_heard(&mut self, heard: Heard) {
        let outcome = match (heard, &mut self.pipe) {
            (Heard::Message(message), _) => self.on_message(message),
            (Heard::Closed(complaint), pipe) => {
                Err(pipe.as_mut().map(|pipe| pipe.explain(&complaint)).unwrap_or_default())
            }
        };
        match outcome {
            Err(why) => self.lose(why),
            Ok(()) if self.outage.is_some() => {}
            Ok(()) => self.deadline = (!self.decisions.is_empty()).then(|| Instant::now() + LOST_AFTER),
        }
    }

    fn on_message(&mut self, message: Up) -> Result<(), String> {
        match message {
            Up::Hello { protocol, version } => pipe::check_version(protocol, &version)?,
            Up::Session(description) => self.describe(description),
            Up::Synced => {
                std::mem::take(&mut self.stale).iter().for_each(|session| self.end(session));
                self.recovery = self.outage.take().map(|outage| (Instant::now(), outage));
                self.hub.send(Call::Link { host: self.machine.name.clone(), fault: None });
            }
            Up::Ended(session) => self.end(&session),
            Up::Relayed(session, mut relayed) if self.sessions.contains(&session) => {
                if let Relayed::Asked { request, .. } = &mut relayed {
                    let theirs = std::mem::replace(&mut request.id, new_decision_id());
                    request.hold = if request.hold == Hold::None { Hold::None } else { Hold::Racing };
                    self.decisions.insert(request.id.clone(), (session.clone(), theirs));
                }
                self.report(&session, AgentEvent::Relayed(relayed));
            }
            Up::Relayed(..) => {}
            Up::LetGo(theirs) => {
                for (decision, (session, _)) in self.decisions.iter().filter(|(_, (_, id))| *id == theirs) {
                    self.report(
                        session,
                        AgentEvent::HoldChanged { decision: decision.clone(), hold: Hold::None },
                    );
                }
            }
            Up::Resolved(theirs) => {
                for (decision, (session, _)) in
                    self.decisions.extract_if(|_, (_, id)| *id == theirs).collect::<Vec<_>>()
                {
                    self.report(&session, AgentEvent::Withdrawn { decision, why: Withdrawal::EndedRemotely });
                }
            }
            Up::Beat(beat) => {
                self.beat = beat;
                self.send(&Down::Beat(beat));
            }
            Up::Response(ticket, result) => {
                let cleaned =
                    result.and_then(|response| self.cleaned(response)).map_err(|why| one_line(&why, 300));
                self.queries
                    .remove(&ticket)
                    .into_iter()
                    .for_each(|respond| respond(&self.hub, cleaned.clone()));
            }
        }
        let is_flooded = self.sessions.len().max(self.decisions.len()).max(self.queries.len()) > MOST_OF_EACH;
        if is_flooded { Err(format!("It has over {MOST_OF_EACH} sessions or decisions.")) } else { Ok(()) }
    }

    fn on_hub(&mut self, incoming: Incoming) {
        match incoming {
            Incoming::Deliver { decision, reply } => {
                if let Some((_, decision)) = self.decisions.remove(&decision) {
                    self.send(&Down::Answer { decision, reply, beat: self.beat });
                }
            }
            Incoming::Event(event) => match *event {
                Event::Whereabouts { session, focus } => {
                    self.send(&Down::Whereabouts(self.theirs(&session), focus))
                }
                Event::Reveal { session } => self.send(&Down::GoTo(self.theirs(&session.facts.id))),
                _ => {}
            },
            Incoming::Errand { ticket, errand } => {
                let respond =
                    Box::new(move |hub: &Client, result| hub.send(Call::ErrandDone { ticket, result }));
                let query = match errand {
                    Errand::Details(ours) => {
                        self.decisions.get(&ours).map(|(_, theirs)| Query::Details(theirs.clone()))
                    }
                    Errand::LastReply(session) => Some(Query::LastReply(self.theirs(&session))),
                    _ => None,
                };
                match query {
                    Some(query) => self.query(query, respond),
                    None => respond(&self.hub, Err("A link does not carry that.".to_owned())),
                }
            }
            Incoming::Closed { .. } => {}
        }
    }

    fn query(&mut self, query: Query, respond: Respond) {
        if self.outage.is_some() {
            return respond(&self.hub, Err(self.state().words));
        }
        self.tickets += 1;
        self.queries.insert(self.tickets, respond);
        self.send(&Down::Query(self.tickets, query));
    }

    /// Its text is made fit to show, as our own hub's already is.
    fn cleaned(&self, response: Response) -> Result<Response, String> {
        let lines = |texts: &[String]| texts.iter().map(|text| one_line(text, 1000)).collect();
        let summary = |mut summary: Summary| {
            summary.tally.unasked.iter_mut().for_each(|effects| effects.kind = one_line(&effects.kind, 60));
            Summary {
                session: self.ours(&summary.session),
                agent: one_line(&summary.agent, 40),
                project: one_line(&summary.project, 80),
                host: Some(self.machine.name.clone()),
                title: summary.title.as_deref().map(|title| one_line(title, 80)),
                allowed: lines(&summary.allowed),
                refusals: lines(&summary.refusals),
                ..summary
            }
        };
        Ok(match response {
            Response::Details(Details { format, text, stakes }) => {
                Response::Details(Details { format, text: visible(&text), stakes: lines(&stakes) })
            }
            Response::Summaries { since, sessions, .. } => Response::Summaries {
                since,
                sessions: sessions.into_iter().map(summary).collect(),
                unreachable: Vec::new(),
            },
            Response::Text(reply) => Response::Text(reply),
            _ => return Err(client::Error::Unexpected.to_string()),
        })
    }

    fn describe(&mut self, Description { id, agent, agent_name, folder, title, is_off_phone }: Description) {
        let plain = SessionFacts::new(&one_line(&agent, 40), &agent_name, "", one_line(&folder, 4096));
        let host = Some(self.machine.name.clone());
        self.hub.send(Call::Drive(SessionFacts { id: self.ours(&id), host, title, is_off_phone, ..plain }));
        self.stale.remove(&id);
        self.sessions.insert(id);
    }

    fn end(&mut self, session: &SessionId) {
        self.decisions.retain(|_, (owner, _)| owner != session);
        if self.sessions.remove(session) {
            self.report(session, AgentEvent::Ended);
        }
    }

    fn report(&self, session: &SessionId, event: AgentEvent) {
        self.hub.send(Call::Report { session: self.ours(session), event });
    }

    fn send(&self, message: &Down) {
        self.pipe.iter().for_each(|pipe| pipe.send(message));
    }

    fn ours(&self, theirs: &SessionId) -> SessionId {
        SessionId(format!("{}/{}", self.machine.name, one_line(&theirs.0, 200)))
    }

    fn theirs(&self, ours: &SessionId) -> SessionId {
        ours.0.get(self.machine.name.len() + 1..).unwrap_or_default().into()
    }
}

impl Outage {
    fn new(why: String) -> Outage {
        Outage { since: Instant::now(), why, retry: FIRST_RETRY, is_told: false }
    }
}
