//! The audio process: the hub starts it when there is something to hear, and it leaves soon after, with the model.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::Result;
use beckon_core::event::Event;
use beckon_core::settings::Settings;
use beckon_core::speech::{Job, Request};
use beckon_protocol::client::{Client, Hub, Incoming, Start};
use beckon_protocol::messages::Call;
use beckon_protocol::paths::Paths;
use beckon_protocol::settings;
use beckon_protocol::version::Build;

use crate::conductor::{Conductor, Order, Outcome};
use crate::performer::Performer;
use crate::platform;

const LINGER: Duration = Duration::from_secs(10);
/// Asking whether a screen reader runs takes milliseconds, which each key should not pay.
const READER_KNOWN_FOR: Duration = Duration::from_secs(3);

enum Message {
    Hub(Incoming),
    Done(Outcome),
}

pub fn is_needed_for(event: &Event, settings: &Settings) -> bool {
    match event {
        Event::Announce(announcement) => {
            announcement.sound.is_some() || settings.speaks(announcement.speech) != Some(false)
        }
        Event::Audio { job: Job::Asked { request, .. } } => match request {
            Request::Present { speech, .. } | Request::Say { speech, .. } | Request::Reply { speech, .. } => {
                settings.speaks(*speech) != Some(false)
            }
            Request::Stop => false,
            _ => true,
        },
        Event::Audio { job } => *job != Job::Hush,
        _ => false,
    }
}

pub fn run(paths: &Paths) -> Result<()> {
    let (sender, messages) = mpsc::channel();
    let from_hub = sender.clone();
    let receive = move |incoming| drop(from_hub.send(Message::Hub(incoming)));
    let hub = Client::open(paths, &Build::current()?, Start::Never, receive)?;
    hub.send(Call::Subscribe);
    let performer = Performer::start(paths.clone(), move |outcome| drop(sender.send(Message::Done(outcome))));
    let mut conductor = Conductor::new(settings::in_force(paths));
    let (mut last_busy, mut reader_checked) = (Instant::now(), None::<Instant>);
    loop {
        let patience =
            if conductor.is_busy() { Duration::MAX } else { LINGER.saturating_sub(last_busy.elapsed()) };
        let was_busy = conductor.is_busy();
        match messages.recv_timeout(patience) {
            Ok(Message::Hub(Incoming::Event(event))) => {
                if *event == Event::SettingsChanged {
                    conductor.settings = settings::in_force(paths);
                }
                if is_needed_for(&event, &conductor.settings)
                    && reader_checked.is_none_or(|when| when.elapsed() > READER_KNOWN_FOR)
                {
                    (conductor.has_reader, reader_checked) =
                        (platform::has_screen_reader(), Some(Instant::now()));
                }
                conductor.on_event(&event);
            }
            Ok(Message::Done(outcome)) => conductor.on_done(outcome),
            Ok(Message::Hub(Incoming::Deliver { .. } | Incoming::Errand { .. })) => {}
            Ok(Message::Hub(Incoming::Closed { .. })) | Err(_) => {
                performer.finish();
                return Ok(());
            }
        }
        while let Some(order) = conductor.next_order() {
            match order {
                Order::Perform(act) => performer.perform(act, &conductor.settings),
                Order::Cancel => performer.cancel(),
                Order::LoadModel => performer.load_model(&conductor.settings),
                Order::Tell(call) => hub.send(call),
                Order::Answer(answer) => {
                    conductor.on_done(Outcome::Verdict(hub.answer(answer).map_err(|error| error.to_string())))
                }
                Order::FetchDetails(id) => {
                    conductor.on_done(hub.details(id).map_or(Outcome::Done, Outcome::Details))
                }
            }
        }
        if was_busy || conductor.is_busy() {
            last_busy = Instant::now();
        }
    }
}
