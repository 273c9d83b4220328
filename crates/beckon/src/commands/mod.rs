//! One file for each command.

mod answer;
mod chat;
mod config;
mod demo;
mod doctor;
mod hub;
mod link;
mod mute;
mod next;
mod phone;
mod risk;
mod setup;
mod status;
mod summary;
mod test;
mod voice;
mod watch;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use beckon_protocol::client::{Client, Error, Hub, Start};
use beckon_protocol::errand::{Errand, NOT_RUNNING};
use beckon_protocol::messages::{Call, Response};
use beckon_protocol::paths::Paths;
use clap::CommandFactory;
use jiff::{Span, Zoned};

use crate::cli::{Cli, Command};
use crate::companions;
use crate::output::say;

const START_PATIENCE: Duration = Duration::from_secs(10);

pub fn run(cli: Cli) -> Result<ExitCode> {
    let paths = &Paths::from_environment().context("Could not find your home folder. Set HOME")?;
    match cli.command.unwrap_or(Command::Status(cli.status)) {
        Command::Demo => demo::run(paths)?,
        Command::Setup(arguments) => return setup::install(paths, &arguments),
        Command::Remove(arguments) => return setup::remove(paths, &arguments),
        Command::Status(arguments) => status::run(paths, &arguments)?,
        Command::Watch { json } => watch::run(paths, json)?,
        Command::Answer(arguments) => answer::run(paths, arguments)?,
        Command::Next => next::open(paths)?,
        Command::Repeat => next::repeat(paths)?,
        Command::Risk(arguments) => return risk::run(paths, arguments),
        Command::Voice(command) => return voice::run(paths, command),
        Command::Chat(arguments) => return chat::run(paths, arguments),
        Command::Phone(arguments) => phone::run(paths, arguments)?,
        Command::Summary { json, since } => summary::run(paths, json, since.as_deref())?,
        Command::Link(arguments) => link::add(paths, arguments)?,
        Command::Unlink { host } => link::remove(paths, host.as_deref())?,
        Command::Mute { duration } => mute::begin(paths, duration.as_deref())?,
        Command::Unmute => mute::end(paths)?,
        Command::Test { kind } => test::run(paths, kind)?,
        Command::Doctor => return doctor::run(paths),
        Command::Config(command) => config::run(paths, command)?,
        Command::Hub(command) => hub::run(paths, command)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "beckon", &mut script);
            say(String::from_utf8_lossy(&script).trim_end());
        }
        Command::Manual { folder } => clap_mangen::generate_to(Cli::command(), folder)?,
        Command::Hook { agent } => beckon_agents::hook::run(&agent),
        Command::Companion { name } => companions::run(&name, paths)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn connect(paths: &Paths) -> Result<Client> {
    Ok(Client::connect(paths, Start::IfNeeded)?)
}

/// It may still be starting.
fn ask_companion(hub: &Client, errand: &Errand) -> Result<Response> {
    let began = Instant::now();
    loop {
        match hub.call(Call::Forward(errand.clone())) {
            Err(Error::Refused(why)) if why == NOT_RUNNING && began.elapsed() < START_PATIENCE => {
                std::thread::sleep(Duration::from_millis(10))
            }
            answered => return Ok(answered?),
        }
    }
}

/// A bare number is minutes.
fn milliseconds_in(typed: &str) -> Result<u64> {
    let unit = if typed.trim().parse::<f64>().is_ok() { "m" } else { "" };
    let span = format!("{}{unit}", typed.trim().to_lowercase())
        .parse::<Span>()
        .ok()
        .filter(|span| span.is_positive());
    let length = span.and_then(|span| span.to_duration(&Zoned::now()).ok()?.as_millis().try_into().ok());
    length.with_context(|| format!("\"{typed}\" is not a length of time. Give one such as 30m or 2h."))
}
