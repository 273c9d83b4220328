//! `beckon link` and `beckon unlink`.

use anyhow::{Context, Result, anyhow, bail, ensure};
use beckon_agents::setup;
use beckon_core::check::Check;
use beckon_core::settings::Settings;
use beckon_core::settings::links::Machine;
use beckon_link::login;
use beckon_protocol::client::{Client, Hub};
use beckon_protocol::errand::Errand;
use beckon_protocol::messages::Response;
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
        let states = states(&hub, &settings)?;
        states.iter().for_each(say);
        states.is_empty().then(|| say("No machine is linked. `beckon link HOST` links one."));
        return Ok(());
    };
    let name = if arguments.host.is_some() { name } else { name.rsplit(['/', '\\']).next().unwrap_or(name) };
    ensure!(!name.is_empty() && !name.contains(char::is_control), "A machine needs a plain name.");
    let machine = beckon_link::machine(name, &arguments.command, arguments.program.as_deref());
    // First, so that an agent is refused before anything is run.
    save(&hub, &mut settings, |_| {})?;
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
        say("After a restart, any `beckon` command brings the link back. With --at-login, logging in does.");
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

/// A line for each link.
fn states(hub: &Client, settings: &Settings) -> Result<Vec<String>> {
    if settings.links.machines.is_empty() {
        return Ok(Vec::new());
    }
    let Response::Text(lines) = super::ask_companion(hub, &Errand::Links)? else { return Ok(Vec::new()) };
    Ok(lines.lines().map(str::to_owned).collect())
}

pub fn checks(paths: &Paths, settings: &Settings) -> Vec<Check> {
    let states = super::connect(paths).and_then(|hub| states(&hub, settings)).unwrap_or_default();
    states
        .into_iter()
        .map(|state| if state.ends_with(" is linked.") { Check::fine(state) } else { Check::fault(state) })
        .collect()
}

fn save(hub: &Client, settings: &mut Settings, change: impl FnOnce(&mut Vec<Machine>)) -> Result<()> {
    change(&mut settings.links.machines);
    let (key, value) = settings::get(settings, "links.machines")?;
    Ok(hub.set_setting(&key, &value.to_string())?)
}
