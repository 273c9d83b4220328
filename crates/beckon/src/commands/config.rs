//! `beckon config`.

use anyhow::Result;
use beckon_protocol::client::Hub;
use beckon_protocol::paths::Paths;
use beckon_protocol::settings;

use crate::cli::ConfigCommand;
use crate::output::say;

pub fn run(paths: &Paths, command: ConfigCommand) -> Result<()> {
    let file = paths.settings_file();
    match command {
        ConfigCommand::Path => say(file.display().to_string()),
        ConfigCommand::Get { key: None } => {
            for (name, value) in settings::list(&settings::load(&file)?) {
                say(format!("{name} = {value}"));
            }
        }
        ConfigCommand::Get { key: Some(key) } => {
            let (_, value) = settings::get(&settings::load(&file)?, &key)?;
            say(value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        }
        // The hub makes the change, since it can tell the user from an agent.
        ConfigCommand::Set { key, value } => super::connect(paths)?.set_setting(&key, &value)?,
    }
    Ok(())
}
