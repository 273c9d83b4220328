//! A conversation with a driven agent. `conversation` owns the agent and the transcript, and `console` the terminal.

mod console;
mod conversation;
mod error;
pub mod history;
mod project;

pub use self::console::{Manner, run};
pub use self::conversation::{Ending, Options};
pub use self::error::{Error, Result};
pub use self::project::{Found, Project, Which};
