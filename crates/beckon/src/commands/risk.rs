//! `beckon risk`.

use std::io::{self, BufRead};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use beckon_core::action::Action;
use beckon_protocol::paths::Paths;
use beckon_protocol::settings;
use beckon_risk::{Places, Rater};
use serde::Deserialize;
use serde_json::json;

use crate::cli::RiskArgs;
use crate::output::{say, say_json};

#[derive(Deserialize)]
struct Line {
    command: String,
}

pub fn run(paths: &Paths, arguments: RiskArgs) -> Result<ExitCode> {
    let folder = std::path::absolute(arguments.cwd.unwrap_or_else(|| ".".into()))
        .context("Could not use that folder")?;
    ensure!(!folder.is_file(), "{} is a file. Give --cwd a folder.", folder.display());
    let places =
        Places { project: folder.clone(), cwd: folder, home: paths.home.clone(), beckon: paths.folders() };
    let rater = Rater::new(places, &settings::load(&paths.settings_file())?.risk);
    rater.rules_fault().into_iter().for_each(|fault| eprintln!("{fault}"));
    let action = |command: String| {
        if arguments.powershell || beckon_risk::begins_with_cmdlet(&command) {
            Action::PowerShell { command }
        } else {
            Action::Shell { command }
        }
    };
    let Some(command) = arguments.command else { return rate_lines(&rater, action) };

    let action = action(command);
    let rating = rater.rate(&action);
    let stakes = if arguments.details { rater.details(&action).stakes } else { Vec::new() };
    match (arguments.json, arguments.details) {
        (true, true) => say_json(&json!({"tier": rating.tier, "summary": rating.summary, "stakes": stakes}))?,
        (true, false) => say_json(&rating)?,
        (false, _) => {
            [format!("{}. {}", rating.tier.words(), rating.summary)].into_iter().chain(stakes).for_each(say)
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// A line that cannot be read still gets a verdict, so that the output stays in step with the input.
fn rate_lines(rater: &Rater, action: impl Fn(String) -> Action) -> Result<ExitCode> {
    let mut code = ExitCode::SUCCESS;
    for (line, number) in io::stdin().lock().split(b'\n').zip(1_u64..) {
        let line = line.context("Could not read the input")?;
        let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&line).trim_ascii();
        match serde_json::from_slice(line) {
            _ if line.is_empty() => {}
            Ok(Line { command }) => say_json(&rater.rate(&action(command)))?,
            Err(_) => {
                let fault = format!("Line {number} is not UTF-8 JSON such as {{\"command\": \"ls\"}}.");
                eprintln!("{fault}");
                say_json(&json!({"tier": "high", "summary": "Could not be read.", "error": fault}))?;
                code = ExitCode::FAILURE;
            }
        }
    }
    Ok(code)
}
