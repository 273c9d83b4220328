//! Beckon at the desk: alerts on screen, where the user is looking, and the way back to a session's window.

mod bell;
mod card;
mod check;
mod companion;
mod fallback;
mod lookout;
mod mailbox;
mod place;
mod platform;

pub use self::check::{check, prepare_for_keyboard, shortcut_advice};
pub use self::companion::{is_needed_for, run};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Hub(#[from] beckon_protocol::client::Error),
}
