//! The far end of a link: a surface whose screen and keys are a pipe. While it runs, this machine does not alert.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use beckon_core::alert::{Alert, AlertKind};
use beckon_core::answer::{Answer, Pick, Step, Via};
use beckon_core::decision::{Choice, Decision};
use beckon_core::event::{Event, Notice};
use beckon_core::ids::{AlertId, DecisionId, SessionId};
use beckon_core::presence::Presence;
use beckon_core::request::{Hold, Question, Relayed, Reply, Subject};
use beckon_core::session::Session;
use beckon_protocol::calendar::now_ms;
use beckon_protocol::client::{Client, Hub, Incoming, Start};
use beckon_protocol::messages::{Call, Response, to_line};
use beckon_protocol::paths::Paths;
use beckon_protocol::version::Build;

use crate::wire::{self, BEAT_EVERY, Description, Down, LOST_AFTER, PROTOCOL, Query, Up};

/// An answer that is older than this is asked for again, since the user was told that the link had gone.
const FRESH_FOR: Duration = Duration::from_secs(6);

enum Input {
    Hub(Incoming),
    Down(Down),
    HungUp,
}

struct Bridge {
    hub: Client,
    began: Instant,
    /// Each with its questions as the agent put them.
    waiting: HashMap<DecisionId, (Decision, Vec<Question>)>,
    /// When the oldest beat that has had no reply was sent, and the newest of all.
    unanswered: Option<Instant>,
    last_beat: Instant,
    /// Notices on their way, each with the beat that follows it.
    told: Vec<(u64, AlertId)>,
}

pub fn run(paths: &Paths) -> Result<()> {
    let build = Build::current()?;
    send(&Up::Hello { protocol: PROTOCOL, version: build.version.clone() })?;
    let (sender, inputs) = mpsc::channel();
    let from_hub = sender.clone();
    let hub = Client::open(paths, &build, Start::IfNeeded, move |incoming| {
        drop(from_hub.send(Input::Hub(incoming)))
    })?;
    hub.call(Call::Uplink)?;
    std::thread::spawn(move || {
        wire::messages(io::stdin())
            .map(Input::Down)
            .chain([Input::HungUp])
            .try_for_each(|input| sender.send(input).ok())
    });
    let now = Instant::now();
    let mut bridge = Bridge {
        hub,
        began: now,
        waiting: HashMap::new(),
        unanswered: None,
        last_beat: now,
        told: Vec::new(),
    };
    loop {
        let is_beating = !bridge.waiting.is_empty() || bridge.unanswered.is_some();
        if is_beating && bridge.last_beat.elapsed() >= BEAT_EVERY {
            bridge.beat()?;
        }
        let patience =
            if is_beating { BEAT_EVERY.saturating_sub(bridge.last_beat.elapsed()) } else { Duration::MAX };
        match inputs.recv_timeout(patience) {
            Ok(Input::Hub(Incoming::Event(event))) => bridge.on_event(*event)?,
            Ok(Input::Hub(Incoming::Closed { .. })) => bail!("Its hub has stopped."),
            Ok(Input::Down(message)) => bridge.on_message(message)?,
            Ok(Input::HungUp) | Err(RecvTimeoutError::Disconnected) => return Ok(()),
            Ok(Input::Hub(_)) | Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

impl Bridge {
    fn on_event(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Snapshot(board) => {
                board.sessions.iter().cloned().try_for_each(describe)?;
                board.decisions.iter().cloned().try_for_each(|decision| self.ask(decision))?;
                // What happened while there was no link, and nobody here has seen.
                let is_unseen = |alert: &&Alert| {
                    alert.decision.is_none()
                        && board.session(&alert.session).is_some_and(|session| session.facts.host.is_none())
                };
                board.alerts.iter().filter(is_unseen).cloned().try_for_each(|alert| self.relay(alert))?;
                send(&Up::Synced)
            }
            Event::Session { session } => describe(session),
            Event::SessionEnded { id } => send(&Up::Ended(id)),
            Event::Asked { decision } => self.ask(decision),
            Event::Changed { decision } => {
                self.waiting.entry(decision.id.clone()).and_modify(|(known, _)| known.choices.clear());
                send(&Up::LetGo(decision.id))
            }
            Event::Resolved(resolution) => {
                self.waiting.remove(&resolution.id).map_or(Ok(()), |_| send(&Up::Resolved(resolution.id)))
            }
            Event::Finished(notice) => self.tell(AlertKind::Finished, notice),
            Event::Failed(notice) => self.tell(AlertKind::Failed, notice),
            Event::Stuck(notice) => self.tell(AlertKind::Stuck, notice),
            Event::Unasked(notice) => self.tell(AlertKind::Unasked, notice),
            _ => Ok(()),
        }
    }

    fn on_message(&mut self, message: Down) -> Result<()> {
        self.unanswered = None;
        match message {
            Down::Answer { decision, reply, beat } => {
                let Some((asked, questions)) = self.waiting.get(&decision) else { return Ok(()) };
                let is_fresh = self.began.elapsed().saturating_sub(Duration::from_millis(beat)) < FRESH_FOR;
                // The gate on the user's machine has had both steps.
                let answer =
                    Answer { decision, picks: picks(reply, questions), step: Step::Both, via: Via::Link };
                if !is_fresh || self.hub.answer(answer).is_err() {
                    self.ask(asked.clone())?;
                }
            }
            Down::Whereabouts(session, focus) => self
                .hub
                .send(Call::Presence(Presence { focus: vec![(session, focus)], ..Presence::default() })),
            Down::GoTo(session) => self.hub.send(Call::GoTo(session)),
            Down::Beat(heard) => {
                let taken = self.told.extract_if(.., |(beat, _)| *beat <= heard);
                taken.for_each(|(_, alert)| self.hub.send(Call::Dismiss(alert)));
            }
            Down::Query(ticket, query) => {
                let result = self.hub.call(match query {
                    Query::Details(decision) => Call::Details(decision),
                    Query::LastReply(session) => Call::LastReply(session),
                    Query::Summaries { last_ms } => Call::Summaries { last_ms: Some(last_ms) },
                });
                send(&Up::Response(ticket, result.map_err(|error| error.to_string())))?;
            }
        }
        Ok(())
    }

    /// The hub has no request for one that has ended, or that is itself from another machine.
    fn ask(&mut self, decision: Decision) -> Result<()> {
        let Ok(Response::Request { mut request, ratings }) =
            self.hub.call(Call::Request(decision.id.clone()))
        else {
            return Ok(());
        };
        request.hold = if decision.choices.is_empty() { Hold::None } else { Hold::Racing };
        let questions =
            if let Subject::Questions(questions) = &request.subject { questions.clone() } else { Vec::new() };
        let session: SessionId = decision.session.clone();
        self.waiting.insert(decision.id.clone(), (decision, questions));
        self.beat()?;
        send(&Up::Relayed(session, Relayed::Asked { request, ratings }))
    }

    fn tell(&mut self, kind: AlertKind, Notice { alert, session, tier, words, .. }: Notice) -> Result<()> {
        let alert = Alert { id: alert, session: session.facts.id, decision: None, kind, tier, words };
        if session.facts.host.is_none() { self.relay(alert) } else { Ok(()) }
    }

    /// It stays on this board until the other has it.
    fn relay(&mut self, Alert { id, session, kind, tier, words, .. }: Alert) -> Result<()> {
        let notice = Relayed::Notice { kind, tier, heading: words.heading, sentence: words.sentence };
        send(&Up::Relayed(session, notice))?;
        self.told.push((self.began.elapsed().as_millis() as u64, id));
        self.beat()
    }

    fn beat(&mut self) -> Result<()> {
        self.last_beat = Instant::now();
        if self.unanswered.get_or_insert(self.last_beat).elapsed() > LOST_AFTER {
            bail!("The other machine has gone quiet.");
        }
        send(&Up::Beat(self.began.elapsed().as_millis() as u64))
    }
}

/// Links do not chain, so that two machines can link each other.
fn describe(Session { facts, state, since, summary, .. }: Session) -> Result<()> {
    if facts.host.is_some() {
        return Ok(());
    }
    let (id, for_ms) = (facts.id, (now_ms() as u64).saturating_sub(since));
    send(&Up::Session(Description {
        id: id.clone(),
        agent: facts.agent,
        agent_name: facts.agent_name,
        folder: facts.folder,
        title: facts.title,
        is_off_phone: facts.is_off_phone,
    }))?;
    send(&Up::Relayed(id, Relayed::State { state, for_ms, summary }))
}

fn picks(reply: Reply, questions: &[Question]) -> Vec<Pick> {
    let pick = |(answers, question): (Vec<String>, &Question)| {
        let mut pick = Pick::default();
        for answer in answers {
            match question.options.iter().position(|option| option.label == answer) {
                Some(index) => pick.choices.push((index + 1).to_string()),
                None => {
                    (pick.choices, pick.text) =
                        ([pick.choices, vec![Choice::OTHER.into()]].concat(), Some(answer))
                }
            }
        }
        pick
    };
    match reply {
        Reply::Allow { offer } => {
            vec![Pick { choices: vec![offer.unwrap_or(Choice::ALLOW.into())], text: None }]
        }
        Reply::Deny { message } => vec![Pick { choices: vec![Choice::DENY.into()], text: message }],
        Reply::Answers(answers) => answers.into_iter().zip(questions).map(pick).collect(),
    }
}

fn send(message: &Up) -> Result<()> {
    Ok(io::stdout().write_all(&to_line(message)?)?)
}
