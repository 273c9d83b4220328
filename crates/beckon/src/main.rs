//! The `beckon` command.

mod cli;
mod commands;
mod companions;
mod output;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let mut arguments = std::env::args_os().skip(1);
    // Before the parser, which costs time and exits with 2, a code that blocks an agent's step.
    if arguments.next().is_some_and(|command| command == "hook") {
        let agent = arguments.next().unwrap_or_default();
        std::panic::set_hook(Box::new(|_| std::process::exit(0)));
        beckon_agents::hook::run(&agent.to_string_lossy());
        return ExitCode::SUCCESS;
    }
    commands::run(cli::Cli::parse()).unwrap_or_else(|error| {
        output::complain(&error);
        ExitCode::FAILURE
    })
}
