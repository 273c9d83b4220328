//! `beckon chat`.

use std::process::ExitCode;

use anyhow::{Context, Result};
use beckon_chat::{Ending, Found, Options, Project, Which, history};
use beckon_core::session::Speech;
use beckon_core::settings::speech::Switch;
use beckon_protocol::paths::Paths;
use beckon_protocol::settings;

use crate::cli::ChatArgs;
use crate::output::say;

/// What a shell reports for Ctrl+C.
const INTERRUPTED: u8 = 130;

pub fn run(paths: &Paths, arguments: ChatArgs) -> Result<ExitCode> {
    let settings = settings::load(&paths.settings_file())?;
    let folder = std::env::current_dir().context("Could not use this folder")?;
    let project = Project::open(
        &paths.data,
        &folder,
        beckon_agents::driver::drivable().into_iter().map(Into::into).collect(),
    )?;
    let which = arguments.resume.map_or(if arguments.new { Which::New } else { Which::Last }, Which::Named);
    if arguments.list {
        history::list(&project, None)?.into_iter().for_each(say);
        return Ok(ExitCode::SUCCESS);
    }
    if arguments.history {
        match project.find(&which, arguments.agent.as_deref())? {
            (_, Found::Stored(chat)) => history::transcript(&project, &chat, None, |lines| say(lines))?,
            (_, Found::BegunElsewhere(_)) => {
                say("That session is not a chat yet. `beckon chat --resume ID` makes it one.")
            }
            (_, Found::New) => say("This project has no chats yet."),
        }
        return Ok(ExitCode::SUCCESS);
    }
    let speech = match settings.speech.enabled {
        _ if arguments.silent => Speech::Off,
        Switch::Off => Speech::BySettings,
        Switch::On | Switch::Auto => Speech::On,
    };
    let options = Options { which, agent: arguments.agent, mode: arguments.mode, speech };
    Ok(match beckon_chat::run(project, paths, options, arguments.prompt)? {
        Ending::Finished => ExitCode::SUCCESS,
        Ending::Failed => ExitCode::FAILURE,
        Ending::Interrupted => INTERRUPTED.into(),
    })
}
