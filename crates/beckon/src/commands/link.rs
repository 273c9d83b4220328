//! `beckon link` and `beckon unlink`.

use anyhow::{Context, Result, anyhow, bail, ensure};
use beckon_agents::setup;
use beckon_core::check::Check;
use beckon_core::settings::Settings;
use beckon_core::settings::links::Machine;
use beckon_link::login;
use beckon_protocol::client::{Client, Error, Hub};
use beckon_protocol::errand::Errand;
use beckon_protocol::messages::{Call, Response};
use beckon_protocol::paths::Paths;
use beckon_protocol::settings;

use crate::cli::LinkArgs;
use crate::output::{confirm, is_interactive, say};

pub fn add(paths: &Paths, arguments: LinkArgs) -> Result<()> {
    let (hub, mut settings) = (super::connect(paths)?, settings::load(&paths.settings_file())?);
    let from_command =
        || arguments.command.iter().rfind(|word| !word.starts_with('-') && !word.contains("beckon"));
    let Some(name) = arguments.host.as_ref().or_else(from_command) else {
        ensure!(arguments.command.is_empty(), "Give that machine a name: `beckon link NAME -- COMMAND`.");
        if settings.links.machines.is_empty() {
            say("No machine is linked. `beckon link HOST` links one.");
        } else {
            states(&hub)?.iter().for_each(|state| say(&state.words));
        }
        return Ok(());
    };
    let name = if arguments.host.is_some() { name } else { name.rsplit(['/', '\\']).next().unwrap_or(name) };
    ensure!(!name.is_empty() && !name.contains(char::is_control), "A machine needs a plain name.");
    let machine = beckon_link::machine(name, &arguments.command, arguments.program.as_deref());
    // First, so that an agent is refused before anything is run.
    hub.call(Call::Vouch)?;
    beckon_link::try_out(&machine).map_err(|why| anyhow!("Could not link {name}. {why}"))?;
    save(&hub, &mut settings, |machines| {
        machines.retain(|known| known.name != name);
        machines.push(machine);
    })?;
    say(format!(
        "{name} is linked. Its sessions now alert here, and not there. `beckon unlink {name}` undoes this."
    ));
    if login::is_on(paths) {
        return Ok(());
    }
    if arguments.at_login
        || (is_interactive() && confirm("Start Beckon at login, so that the link comes back by itself?")?)
    {
        let file = login::turn_on(paths, &setup::own_program()?).context("Could not add it to your login")?;
        say(format!("Beckon starts at login, through {}.", file.display()));
    } else {
        say("After a restart, running `beckon` brings the link back. With --at-login, logging in does.");
    }
    Ok(())
}

pub fn remove(paths: &Paths, name: Option<&str>) -> Result<()> {
    let mut settings = settings::load(&paths.settings_file())?;
    let names: Vec<&str> = settings.links.machines.iter().map(|machine| &*machine.name).collect();
    let name = match (name, &names[..]) {
        (_, []) => bail!("No machine is linked."),
        (None, [only]) => only,
        (name, _) => names
            .iter()
            .find(|known| name.is_some_and(|name| known.eq_ignore_ascii_case(name)))
            .with_context(|| format!("Name one of the linked machines: {}.", names.join(", ")))?,
    }
    .to_string();
    save(&super::connect(paths)?, &mut settings, |machines| machines.retain(|known| known.name != name))?;
    if settings.links.machines.is_empty() {
        login::turn_off(paths).context("Could not take Beckon out of your login")?;
    }
    say(format!("{name} is no longer linked."));
    Ok(())
}

fn states(hub: &Client) -> Result<Vec<Check>> {
    let Response::Checks(states) = super::ask_companion(hub, &Errand::Links)? else {
        return Err(Error::Unexpected.into());
    };
    Ok(states)
}

pub fn checks(paths: &Paths, settings: &Settings) -> Vec<Check> {
    if settings.links.machines.is_empty() {
        return Vec::new();
    }
    let states = super::connect(paths).and_then(|hub| states(&hub));
    states.unwrap_or_else(|error| vec![Check::fault(format!("The links could not be checked. {error:#}"))])
}

fn save(hub: &Client, settings: &mut Settings, change: impl FnOnce(&mut Vec<Machine>)) -> Result<()> {
    change(&mut settings.links.machines);
    let (key, value) = settings::get(settings, "links.machines")?;
    Ok(hub.set_setting(&key, &value.to_string())?)
}
