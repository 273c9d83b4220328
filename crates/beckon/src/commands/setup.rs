//! `beckon setup` and `beckon remove`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, bail};
use beckon_agents::setup::{self, Change, HookFile};
use beckon_agents::{AGENTS, Agent};
use beckon_protocol::paths::Paths;

use crate::cli::{SetupArgs, TestKind};
use crate::output::{confirm, is_interactive, say};

pub fn install(paths: &Paths, arguments: &SetupArgs) -> Result<ExitCode> {
    let program = setup::own_program().context("Could not find this program's own file")?;
    let found = chosen(arguments)?.into_iter().map(|agent| (agent, setup::find_agent(agent)));
    // An editor's own copy is on no PATH, but it has a settings folder.
    let has_settings = |agent: &dyn Agent| agent.hook_file(None).path.parent().is_some_and(Path::is_dir);
    let agents: Vec<_> = found
        .filter(|(agent, installed)| installed.is_some() || arguments.agent.is_some() || has_settings(*agent))
        .collect();
    if agents.is_empty() {
        bail!(
            "No agent is on the PATH. Install one, or name it: `beckon setup claude`. Beckon knows {}.",
            known()
        );
    }
    let mut is_set_up = false;
    let code = for_each(agents, |(agent, installed)| {
        let (file, product) = (hook_file(agent, arguments)?, agent.product());
        let version = installed.and_then(|installed| installed.version);
        if version.is_none() {
            say(format!("Could not ask {product} for its version, so its newest events are left out."));
        }
        let events = agent.events(version.as_ref());
        let change = file.plan_setup(&program, &events).map_err(|error| {
            say(format!(
                "To add Beckon by hand, merge this into {}:\n{}",
                file.path.display(),
                file.block(&program, &events)
            ));
            anyhow!("{error} Nothing was changed.")
        })?;
        if change.is_empty() {
            say(format!("{product} is already set up, in {}.", file.path.display()));
        } else if carry_out(
            &change,
            &format!("makes {product} tell Beckon what it is doing"),
            paths,
            arguments,
        )? {
            say(format!("{product} is set up. {}", agent.after_setup()));
            is_set_up = true;
        }
        agent.obstacles(&std::env::current_dir()?).into_iter().for_each(say);
        Ok(())
    });
    beckon_desk::shortcut_advice(&program).filter(|_| is_set_up).into_iter().for_each(say);
    if is_set_up && is_interactive() && !arguments.yes {
        super::test::run(paths, TestKind::Permission)?;
    }
    Ok(code)
}

pub fn remove(paths: &Paths, arguments: &SetupArgs) -> Result<ExitCode> {
    Ok(for_each(chosen(arguments)?, |agent| {
        let file = hook_file(agent, arguments)?;
        let change =
            file.plan_removal(&paths.data).map_err(|error| anyhow!("{error} Nothing was changed."))?;
        if change.is_empty() {
            say(format!("{} has no hooks of Beckon's.", file.path.display()));
        } else if carry_out(&change, "takes out Beckon's hooks", paths, arguments)? {
            say(format!(
                "Beckon's hooks are out of {}. Restart any session of it that is running.",
                agent.product()
            ));
        }
        Ok(())
    }))
}

/// One agent's broken file does not stop the others.
fn for_each<T>(items: Vec<T>, mut work: impl FnMut(T) -> Result<()>) -> ExitCode {
    let faults =
        items.into_iter().filter_map(|item| work(item).err()).inspect(crate::output::complain).count();
    if faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn carry_out(change: &Change, effect: &str, paths: &Paths, arguments: &SetupArgs) -> Result<bool> {
    let [before, after] = [&change.before, &change.after]
        .map(|text| text.as_deref().unwrap_or_default().trim_start_matches('\u{FEFF}').replace("\r\n", "\n"));
    // By ear, a hundred lines of JSON would bury the question.
    if arguments.dry_run || !beckon_audio::has_screen_reader() {
        // The lines around it may hold keys.
        let diff = similar::TextDiff::from_lines(&before, &after);
        say(diff.unified_diff().context_radius(0).missing_newline_hint(false).to_string().trim_end());
    } else {
        say("With --dry-run, each changed line is shown.");
    }
    say(format!("The change to {} {effect}, and leaves the rest as it is.", change.file.path.display()));
    if arguments.dry_run || !(arguments.yes || confirm("Make this change?")?) {
        say("Nothing was changed.");
        return Ok(false);
    }
    if let Some(backup) = change.apply(&paths.data)? {
        say(format!("The file as it was is kept at {}.", backup.display()));
    }
    Ok(true)
}

fn chosen(arguments: &SetupArgs) -> Result<Vec<&'static dyn Agent>> {
    let Some(id) = &arguments.agent else { return Ok(AGENTS.to_vec()) };
    Ok(vec![
        beckon_agents::named(id)
            .with_context(|| format!("There is no agent \"{id}\". Beckon knows {}.", known()))?,
    ])
}

fn hook_file(agent: &dyn Agent, arguments: &SetupArgs) -> Result<HookFile> {
    let project =
        arguments.project.then(std::env::current_dir).transpose().context("Could not use this folder")?;
    Ok(agent.hook_file(project.as_deref()))
}

fn known() -> String {
    AGENTS.iter().map(|agent| agent.id()).collect::<Vec<_>>().join(", ")
}
