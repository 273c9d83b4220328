//! Talking to whoever ran a command.

use std::io::{self, IsTerminal, Write};

use anyhow::{Result, bail};
use beckon_core::text::visible;
use serde::Serialize;

/// Prints a line as text, whatever is in it. Exits quietly once the reader has left, as `head` does.
pub fn say(line: impl AsRef<str>) {
    print(&visible(line.as_ref()));
}

pub fn say_json(value: &impl Serialize) -> Result<()> {
    print(&serde_json::to_string(value)?);
    Ok(())
}

pub fn complain(error: &anyhow::Error) {
    eprintln!("{}", visible(&format!("{error:#}")));
}

pub fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// No answer is a no.
pub fn confirm(question: &str) -> Result<bool> {
    print!("{question} [y/N] ");
    io::stdout().flush()?;
    let mut answer = String::new();
    if io::stdin().read_line(&mut answer)? == 0 && !io::stdin().is_terminal() {
        say("");
        bail!(
            "Nothing was changed, since there is nobody to ask. Add --yes to go ahead without the question."
        );
    }
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

fn print(line: &str) {
    match io::stdout().write_all(format!("{line}\n").as_bytes()) {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => {
            eprintln!("Could not write the output: {error}.");
            std::process::exit(1)
        }
    }
}
