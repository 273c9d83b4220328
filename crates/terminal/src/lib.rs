//! The keyboard surface. Its output is linear text, with no redraws, so that a screen reader can follow it.

mod draft;
mod editor;
mod keyboard;
mod panel;
mod screen;
mod voice;
mod watch;

pub use self::editor::Editor;
pub use self::keyboard::{Keyboard, Press};
pub use self::panel::Panel;
pub use self::screen::{Screen, has_colour};
pub use self::voice::{Voice, in_place_of_speech};
pub use self::watch::{Until, watch};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Hub(#[from] beckon_protocol::client::Error),
    #[error("Could not use this terminal: {0}.")]
    Terminal(#[from] std::io::Error),
}
