//! `beckon phone`.

use std::num::NonZeroU16;

use anyhow::{Context, Result, ensure};
use beckon_core::check::Check;
use beckon_core::settings::Settings;
use beckon_phone::{Address, push};
use beckon_protocol::calendar::{Calendar, now_ms};
use beckon_protocol::client::{Error, Hub};
use beckon_protocol::errand::{Errand, Invitation};
use beckon_protocol::messages::{Call, Response};
use beckon_protocol::paths::Paths;
use beckon_protocol::settings;
use beckon_store::Store;
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};

use crate::cli::{PairArgs, PhoneArgs, PhoneCommand};
use crate::output::{say, say_json};

pub fn run(paths: &Paths, arguments: PhoneArgs) -> Result<()> {
    match arguments.command.unwrap_or(PhoneCommand::Pair(arguments.pair)) {
        PhoneCommand::Pair(arguments) if arguments.json => {
            let invitation = turn_on(paths, &arguments)?;
            say_json(
                &serde_json::json!({"url": invitation.url(), "code": invitation.code, "fingerprint": invitation.fingerprint}),
            )?;
        }
        PhoneCommand::Pair(arguments) => show(&turn_on(paths, &arguments)?, paths)?,
        PhoneCommand::Devices => list_devices(paths)?,
        PhoneCommand::Revoke { id } => {
            let hub = super::connect(paths)?;
            hub.call(Call::Vouch)?;
            let was_paired = Store::open(&paths.data)?.revoke_device(&id.trim().to_lowercase())?;
            ensure!(was_paired, "No phone has the ID {id}. `beckon phone devices` lists them.");
            // It can do nothing more already. This closes the page that it may have open.
            let _ = hub.call(Call::Forward(Errand::CheckDevices));
            say("That phone is cut off.");
        }
        PhoneCommand::Push { server } => set_up_pushes(paths, server.trim())?,
        PhoneCommand::Off => {
            let hub = super::connect(paths)?;
            hub.set_setting("phone.enabled", "false")?;
            hub.set_setting("phone.offer", "false")?;
            // It has stopped listening by the time that it answers this, or hangs up.
            let _ = hub.call(Call::Forward(Errand::CheckDevices));
            say("The phone is off, and nothing listens on the network.");
        }
    }
    Ok(())
}

/// For a chat: turns it on, and prints the link until a phone is paired.
pub fn offer_pairing(paths: &Paths, port: Option<NonZeroU16>) -> Result<()> {
    let invitation = turn_on(paths, &PairArgs { port, ..PairArgs::default() })?;
    if Store::open(&paths.data)?.devices(now_ms())?.is_empty() {
        return show(&invitation, paths);
    }
    say(format!("Your phone can reach this chat at {}", invitation.address));
    Ok(())
}

pub fn check(settings: &Settings, paths: &Paths) -> Check {
    if !settings.phone.enabled {
        return Check::note("The phone is off. `beckon phone` turns it on.");
    }
    let pushes =
        if settings.phone.pushes() { "go through ntfy" } else { "are off; `beckon phone push` sets them up" };
    match super::connect(paths).and_then(|hub| super::ask_companion(&hub, &Errand::CheckDevices)) {
        Ok(_) => Check::fine(format!(
            "The phone's page is served on port {}. Pushes {pushes}.",
            settings.phone.port.0
        )),
        Err(error) => Check::fault(format!("{error:#}")),
    }
}

fn turn_on(paths: &Paths, arguments: &PairArgs) -> Result<Invitation> {
    let (hub, phone) = (super::connect(paths)?, settings::load(&paths.settings_file())?.phone);
    let url = arguments.url.as_deref().map(beckon_phone::outside_address).transpose()?;
    let port = match (arguments.port, phone.port.0) {
        (None, 0) => Some(beckon_phone::free_port()?),
        (given, _) => given.map(u16::from),
    };
    let changes = [
        ("phone.url", url),
        ("phone.bind", arguments.bind.map(|address| address.to_string())),
        ("phone.port", port.map(|port| port.to_string())),
        ("phone.enabled", (!phone.enabled).then(|| "true".to_owned())),
    ];
    changes
        .iter()
        .try_for_each(|(key, value)| value.iter().try_for_each(|value| hub.set_setting(key, value)))?;
    // A port that is taken must not cut off the phones that are paired.
    let undo = |_: &anyhow::Error| {
        let before =
            [phone.url.clone(), phone.bind.clone(), phone.port.0.to_string(), phone.enabled.to_string()];
        changes.iter().zip(before).for_each(|((key, _), value)| drop(hub.set_setting(key, &value)));
    };
    let Response::Invitation(invitation) = super::ask_companion(&hub, &Errand::Pair).inspect_err(undo)?
    else {
        return Err(Error::Unexpected.into());
    };
    Ok(invitation)
}

fn show(invitation: &Invitation, paths: &Paths) -> Result<()> {
    // A screen reader would read out hundreds of blocks.
    if !beckon_audio::has_screen_reader() {
        let code = QrCode::with_error_correction_level(invitation.url(), EcLevel::L)?;
        let blocks =
            code.render::<Dense1x2>().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
        let has_colour = beckon_terminal::has_colour();
        // White on black whatever the theme, since not every camera reads an inverted code.
        blocks
            .lines()
            .for_each(|row| if has_colour { println!("\x1b[97;40m{row}\x1b[0m") } else { say(row) });
    }
    say(format!("On your phone, open {}", invitation.url()));
    let (start, end) = invitation.code.split_at(invitation.code.len() / 2);
    say(format!("Or open {} and type the code {start} {end}", invitation.address));
    say(format!(
        "It pairs one phone, within {} minutes. Whoever has it can run commands on this machine.",
        invitation.minutes
    ));
    let address = Address::of(&settings::load(&paths.settings_file())?.phone)?;
    if address.is_public() {
        say("It listens on a public address, so anyone on the internet can reach its pairing page.");
    } else if address.outside.is_none() && address.socket.ip().is_loopback() {
        say("It works on this machine only, until you put a proxy in front and name that with --url.");
    } else if address.outside.is_none() {
        say("It works on this network only. To reach it from elsewhere, see --url.");
    }
    if let Some(fingerprint) = &invitation.fingerprint {
        say(
            "The browser warns once, since Beckon signed its own certificate. Go on if its SHA-256 fingerprint is:",
        );
        say(fingerprint);
    }
    Ok(())
}

fn list_devices(paths: &Paths) -> Result<()> {
    let (calendar, devices) = (Calendar::local(), Store::open(&paths.data)?.devices(now_ms())?);
    for device in &devices {
        let (paired, used) = (calendar.moment(device.paired_ms), calendar.moment(device.used_ms));
        say(format!("{}: {}. Paired: {paired}. Last used: {used}.", device.id, device.name));
    }
    if devices.is_empty() {
        say("No phone is paired. `beckon phone` pairs one.");
    }
    Ok(())
}

fn set_up_pushes(paths: &Paths, server: &str) -> Result<()> {
    let (hub, phone) = (super::connect(paths)?, settings::load(&paths.settings_file())?.phone);
    hub.call(Call::Vouch)?;
    if server.eq_ignore_ascii_case("off") {
        hub.set_setting("phone.ntfy", "")?;
        say("Pushes are off.");
        return Ok(());
    }
    // Running it again must not leave the phone subscribed to a dead topic.
    let server = server.trim_end_matches('/');
    let topic = Some(phone.ntfy)
        .filter(|topic| topic.rsplit_once('/').is_some_and(|(old, _)| old == server))
        .unwrap_or_else(|| push::new_topic(server));
    push::send_test(&topic)
        .with_context(|| format!("Could not send a test through {server}. Check its address"))?;
    hub.set_setting("phone.ntfy", &topic)?;
    say(format!("Install the ntfy app from the App Store, Google Play or F-Droid, and subscribe to {topic}"));
    say(
        "A test is waiting there. Keep the topic secret. A push holds only the kind, the tier, the project and the page's address.",
    );
    if !phone.enabled {
        say("Pushes start once the phone is on: run `beckon phone`.");
    }
    Ok(())
}
