//! The phone's process. It leaves when the phone is turned off or moved, and the hub starts the next.

use std::sync::Arc;

use anyhow::{Context, Result};
use beckon_core::event::{Event, Snapshot};
use beckon_core::settings::Settings;
use beckon_core::settings::phone::PhoneSettings;
use beckon_protocol::client::{Client, Hub, Incoming, Start};
use beckon_protocol::errand::{Errand, Invitation};
use beckon_protocol::messages::{Call, Response};
use beckon_protocol::paths::Paths;
use beckon_protocol::version::Build;
use beckon_protocol::{log, settings};
use beckon_store::Store;
use tokio::sync::mpsc;

use crate::address::Address;
use crate::platform::Wakefulness;
use crate::push::Pusher;
use crate::shared::{News, Shared};
use crate::{certificate, listener, pairing};

struct Serving {
    shared: Arc<Shared>,
    fingerprint: Option<String>,
}

pub fn is_needed_for(event: &Event, settings: &Settings) -> bool {
    settings.phone.enabled && *event == Event::SettingsChanged
}

pub fn run(paths: &Paths) -> Result<()> {
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(16).build()?;
    let outcome = runtime.block_on(follow(paths));
    runtime.shutdown_background();
    outcome
}

async fn follow(paths: &Paths) -> Result<()> {
    let (sender, mut incoming) = mpsc::unbounded_channel();
    let build = Build::current()?;
    let hub = Arc::new(Client::open(paths, &build, Start::Never, move |message| drop(sender.send(message)))?);
    // Subscribed first, so that no change to the settings falls between reading them and hearing of it.
    hub.call(Call::Subscribe)?;
    let mut settings = settings::in_force(paths).phone;
    let start = |settings: &PhoneSettings| {
        serve(settings, paths, &build, &hub)
            .inspect_err(|error| log::write(paths, "phone", format!("{error:#}")))
    };
    if !settings.enabled {
        return Ok(());
    }
    let (mut serving, pusher, mut wakefulness) = (start(&settings), Pusher::start(paths.clone()), None);
    let mut board = Snapshot::default();
    while let Some(message) = incoming.recv().await {
        match message {
            Incoming::Event(event) => {
                board.apply(&event);
                if *event == Event::SettingsChanged {
                    let changed = settings::in_force(paths).phone;
                    let place = |of: &PhoneSettings| {
                        (
                            of.enabled,
                            of.port,
                            [&of.bind, &of.url, &of.certificate, &of.key].map(String::clone),
                        )
                    };
                    if place(&changed) != place(&settings) {
                        return Ok(());
                    }
                    settings = changed;
                }
                let is_busy =
                    settings.keep_awake && board.sessions.iter().any(|session| session.state.is_active());
                wakefulness = is_busy.then(|| wakefulness.take().unwrap_or_else(Wakefulness::begin));
                let Ok(Serving { shared, .. }) = &serving else { continue };
                pusher.on_event(&event, &settings.ntfy, || shared.address.page());
                shared.on_event(&event);
            }
            Incoming::Errand { ticket, errand } => {
                // Whatever held the port may have gone.
                if serving.is_err()
                    && let Ok(now) = start(&settings)
                {
                    now.shared.on_event(&Event::Snapshot(board.clone()));
                    serving = Ok(now);
                }
                let result = serving
                    .as_ref()
                    .map(|serving| serving.run(&errand))
                    .map_err(|error| format!("{error:#}"));
                hub.send(Call::ErrandDone { ticket, result });
            }
            Incoming::Closed { .. } => break,
            Incoming::Deliver { .. } => {}
        }
    }
    Ok(())
}

fn serve(settings: &PhoneSettings, paths: &Paths, build: &Build, hub: &Arc<Client>) -> Result<Serving> {
    let (address, (tls, fingerprint)) = (Address::of(settings)?, certificate::load(settings, paths)?);
    let socket = listener::bind(address.socket).with_context(|| {
        format!("Could not listen on {}. Free that port, or choose another with --port", address.socket)
    })?;
    let shared =
        Arc::new(Shared::new(address, paths.clone(), build.clone(), hub.clone(), Store::open(&paths.data)?));
    tokio::spawn(listener::serve(socket, tls, shared.clone()));
    Ok(Serving { fingerprint: fingerprint.filter(|_| shared.address.is_direct()), shared })
}

impl Serving {
    fn run(&self, errand: &Errand) -> Response {
        if *errand != Errand::Pair {
            let _ = self.shared.news.send(News::CheckDevice);
            return Response::Done;
        }
        Response::Invitation(Invitation {
            address: self.shared.address.page(),
            code: self.shared.codes().issue(),
            minutes: pairing::CODE_LASTS.as_secs() / 60,
            fingerprint: self.fingerprint.clone(),
        })
    }
}
