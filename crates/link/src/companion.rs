//! The links' process: keeps one link for each machine in the settings, and leaves with the last.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::Result;
use beckon_core::event::Event;
use beckon_core::settings::Settings;
use beckon_core::settings::links::Machine;
use beckon_protocol::client::{Client, Hub, Incoming, Start};
use beckon_protocol::errand::Errand;
use beckon_protocol::messages::{Call, Response};
use beckon_protocol::paths::Paths;
use beckon_protocol::settings;
use beckon_protocol::version::Build;

use crate::link::{Input, Link};
use crate::wire::Query;

/// For all the machines together. The caller's own is longer.
const PATIENCE: Duration = Duration::from_secs(3);

type Links = Vec<(Machine, Sender<Input>)>;

pub fn is_needed_for(event: &Event, settings: &Settings) -> bool {
    !settings.links.machines.is_empty() && *event == Event::SettingsChanged
}

pub fn run(paths: &Paths) -> Result<()> {
    let ((sender, incoming), build) = (mpsc::channel(), Build::current()?);
    let hub = Client::open(paths, &build, Start::Never, move |message| drop(sender.send(message)))?;
    hub.call(Call::Subscribe)?;
    let mut links = Links::new();
    for message in incoming {
        match message {
            Incoming::Event(event) if matches!(*event, Event::Snapshot(_) | Event::SettingsChanged) => {
                follow(&mut links, settings::in_force(paths).links.machines, paths, &build)?;
                if links.is_empty() {
                    break;
                }
            }
            Incoming::Errand { ticket, errand } => {
                hub.send(Call::ErrandDone { ticket, result: Ok(gather(&links, &errand)) })
            }
            Incoming::Closed { .. } => break,
            _ => {}
        }
    }
    Ok(())
}

fn follow(links: &mut Links, wanted: Vec<Machine>, paths: &Paths, build: &Build) -> Result<()> {
    for (_, link) in links.extract_if(.., |(machine, _)| !wanted.contains(machine)) {
        let _ = link.send(Input::Unlinked);
    }
    for machine in wanted {
        if links.iter().all(|(known, _)| known.name != machine.name) {
            links.push((machine.clone(), Link::start(machine, paths, build)?));
        }
    }
    Ok(())
}

fn gather(links: &Links, errand: &Errand) -> Response {
    let Errand::Summaries { last_ms } = *errand else {
        return Response::Checks(ask_all(links, Input::State).flatten().collect());
    };
    let query = |tell: Sender<_>| {
        Input::Query(Query::Summaries { last_ms }, Box::new(move |_, result| drop(tell.send(result))))
    };
    let (mut sessions, mut unreachable) = (Vec::new(), Vec::new());
    for ((machine, _), response) in links.iter().zip(ask_all(links, query)) {
        match response {
            Some(Ok(Response::Summaries { sessions: more, .. })) => sessions.extend(more),
            Some(Err(why)) => unreachable.push(format!("Nothing is known from {}. {why}", machine.name)),
            _ => unreachable
                .push(format!("Nothing is known from {}. It did not answer in time.", machine.name)),
        }
    }
    Response::Summaries { since: 0, sessions, unreachable }
}

fn ask_all<T>(links: &Links, question: impl Fn(Sender<T>) -> Input) -> impl Iterator<Item = Option<T>> {
    let ask = |(_, link): &(Machine, Sender<Input>)| {
        let (tell, told) = mpsc::channel();
        let _ = link.send(question(tell));
        told
    };
    let (answers, deadline): (Vec<Receiver<T>>, _) =
        (links.iter().map(ask).collect(), Instant::now() + PATIENCE);
    answers
        .into_iter()
        .map(move |told| told.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok())
}
