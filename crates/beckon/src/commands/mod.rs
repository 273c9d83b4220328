//! One file for each command.

mod answer;
mod chat;
mod config;
mod demo;
mod doctor;
mod hub;
mod mute;
mod next;
mod phone;
mod risk;
mod setup;
mod status;
mod test;
mod voice;
mod watch;

use std::process::ExitCode;

use anyhow::{Context, Result};
use beckon_protocol::client::{Client, Start};
use beckon_protocol::paths::Paths;
use clap::CommandFactory;

use crate::cli::{Cli, Command};
use crate::companions;
use crate::output::say;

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
        Command::Hook { agent } => beckon_agents::hook::run(&agent),
        Command::Companion { name } => companions::run(&name, paths)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn connect(paths: &Paths) -> Result<Client> {
    Ok(Client::connect(paths, Start::IfNeeded)?)
}
