//! Each way that a driven agent can fail, with the next step.

use beckon_core::text::{one_line, sentence};

const CAUSE_LIMIT: usize = 400;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Failure {
    Missing {
        program: String,
    },
    CannotStart {
        program: String,
        cause: String,
    },
    /// `command` is what logs in.
    NotLoggedIn {
        command: String,
    },
    /// `cause` is in the agent's words, which may say when the limit ends.
    RateLimited {
        cause: String,
    },
    /// `how` is an exit status or a signal.
    Exited {
        how: String,
        last_words: String,
    },
    Other {
        cause: String,
    },
}

impl Failure {
    /// `agent` is the name that is said to the user.
    pub fn words(&self, agent: &str) -> String {
        let quote = |cause: &str| sentence(&one_line(cause, CAUSE_LIMIT));
        match self {
            Failure::Missing { program } => {
                format!(
                    "{agent} is not installed: there is no `{program}` on the PATH. Install it, then try again."
                )
            }
            Failure::CannotStart { program, cause } => {
                format!(
                    "{agent} could not be started: {} Check that `{program}` runs by itself.",
                    quote(cause)
                )
            }
            Failure::NotLoggedIn { command } => {
                format!(
                    "{agent} is not logged in, or its key was refused. Run `{command}`, then send the prompt again."
                )
            }
            Failure::RateLimited { cause } => {
                format!(
                    "{agent} has reached a rate or usage limit. Wait, then send the prompt again. It said: {}",
                    quote(cause)
                )
            }
            Failure::Exited { how, last_words } => {
                let said = match last_words.trim() {
                    "" => String::new(),
                    words => format!(" It said: {}", quote(words)),
                };
                format!("{agent} stopped unexpectedly ({how}). The next prompt starts it again.{said}")
            }
            Failure::Other { cause } => {
                format!("{agent} could not finish. Send the prompt again to retry. It said: {}", quote(cause))
            }
        }
    }
}
