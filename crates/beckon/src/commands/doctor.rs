//! `beckon doctor`: one line for each link of the chain.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use beckon_agents::setup::{self, HookEvent, HookFile};
use beckon_agents::{AGENTS, Agent};
use beckon_core::check::Check;
use beckon_core::settings::Settings;
use beckon_protocol::client::{Client, Hub, Start};
use beckon_protocol::paths::Paths;
use beckon_protocol::settings;

use crate::output::say;

pub fn run(paths: &Paths) -> Result<ExitCode> {
    let project = std::env::current_dir()?;
    let (settings, mut checks) = match settings::load(&paths.settings_file()) {
        Ok(settings) => {
            (settings, vec![Check::fine(format!("Settings: {}", paths.settings_file().display()))])
        }
        Err(error) => (Settings::default(), vec![Check::fault(error.to_string())]),
    };
    match Client::connect(paths, Start::IfNeeded).and_then(|hub| hub.status()) {
        Ok(board) => {
            checks.push(Check::fine("The hub answers, so `beckon watch` and `beckon answer` work."));
            checks.extend(board.muted.map(|mute| Check::note(super::mute::describe(mute))));
        }
        Err(error) => checks.push(Check::fault(error.to_string())),
    }
    let agent_checks: Vec<Check> =
        AGENTS.iter().flat_map(|agent| check_agent(*agent, &project, paths)).collect();
    if agent_checks.is_empty() {
        checks.push(Check::fault(
            "No agent is on the PATH. Install one, such as Claude Code, then run `beckon setup`.",
        ));
    }
    checks.extend(agent_checks);
    checks.extend(settings.alerts.checks());
    checks.extend(beckon_desk::check(&settings));
    checks.extend(beckon_audio::check(&settings, paths));
    checks.push(super::phone::check(&settings, paths));
    checks.extend(super::link::checks(paths, &settings));
    checks.extend(beckon_store::Store::open(&paths.data).err().map(|error| Check::fault(error.to_string())));

    checks.iter().for_each(|check| say(check.to_string()));
    say(format!("The log says why each event did or did not alert: {}", paths.log_file().display()));
    Ok(if checks.iter().any(Check::is_fault) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Nothing for an agent that is neither installed nor set up.
fn check_agent(agent: &dyn Agent, project: &Path, paths: &Paths) -> Vec<Check> {
    let (product, installed) = (agent.product(), setup::find_agent(agent));
    let events = agent.events(installed.as_ref().and_then(|installed| installed.version.as_ref()));
    let scopes = [(agent.hook_file(None), ""), (agent.hook_file(Some(project)), " --project")];
    let mut hooks: Vec<Check> = scopes
        .iter()
        .flat_map(|(file, option)| check_hooks(agent, file, option, &events, installed.is_some(), paths))
        .collect();
    let found = match installed {
        None if hooks.is_empty() => return Vec::new(),
        None => Check::note(format!("{product} is not on the PATH, so its version is not known.")),
        Some(installed) => {
            let version = installed.version.map_or(String::new(), |version| format!(" {version}"));
            Check::fine(format!("{product}{version} is at {}.", installed.path.display()))
        }
    };
    if hooks.is_empty() {
        hooks.push(Check::fault(format!(
            "{product} has no hooks of Beckon's. Run `beckon setup {}`.",
            agent.id()
        )));
    }
    [found].into_iter().chain(hooks).chain(agent.obstacles(project).into_iter().map(Check::fault)).collect()
}

fn check_hooks(
    agent: &dyn Agent,
    file: &HookFile,
    option: &str,
    events: &[HookEvent],
    is_version_known: bool,
    paths: &Paths,
) -> Vec<Check> {
    let entries = match file.entries() {
        Ok(entries) if entries.is_empty() => return Vec::new(),
        Ok(entries) => entries,
        Err(error) => return vec![Check::fault(error.to_string())],
    };
    let (place, mend) = (file.path.display(), format!("Run `beckon setup {}{option}`.", agent.id()));
    let missing =
        events.iter().map(|event| event.name).filter(|name| entries.iter().all(|(event, _)| event != name));
    let unknown = entries
        .iter()
        .map(|(event, _)| event.as_str())
        .filter(|name| events.iter().all(|event| event.name != *name));
    let wrong: Vec<&str> = missing.chain(unknown.filter(|_| is_version_known)).collect();
    let listed = match wrong.is_empty() {
        true => Check::fine(format!("Its hooks are in {place}.")),
        false => Check::fault(format!(
            "The hooks in {place} do not fit this version: {}. {mend}",
            wrong.join(", ")
        )),
    };
    let trip = match entries.iter().find_map(|(_, program)| program.as_ref()) {
        None => Check::note("They were edited by hand, so no round trip was tried."),
        Some(program) if !program.is_file() => {
            Check::fault(format!("They run {}, which is gone. {mend}", program.display()))
        }
        Some(program) => match beckon_agents::round_trip(agent, program, paths) {
            Ok(()) => Check::fine("A trial event went through the hook to the hub and back."),
            Err(cause) => Check::fault(format!("A trial event did not come back: {cause}. {mend}")),
        },
    };
    vec![listed, trip]
}
