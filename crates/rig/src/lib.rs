//! What the tests share. Every helper panics with a message instead of returning an error.
//!
//! ```text
//! let mut scratch = Scratch::new(env!("CARGO_BIN_EXE_beckon"));
//! let model = Model::start();
//! claude::install(&mut scratch, &model);
//! scratch.ok(&["setup", "claude", "--yes"]);
//! let prompt = model.script([vec![Step::bash("touch made")], vec![Step::say("Made it.")]]);
//! let terminal = claude::start(&scratch, &[&prompt]);
//! scratch.answer(&scratch.wait_for_decision(), &["allow"]);
//! terminal.wait_for_text("Made it.");
//! ```

mod browser;
pub mod claude;
pub mod codex;
mod desktop;
mod editor;
pub mod gemini;
mod hub;
mod model;
mod needs;
mod room;
mod running;
mod scratch;
mod terminal;
mod wait;

pub use self::browser::Browser;
pub use self::desktop::{Desktop, Place};
pub use self::editor::{Editor, EditorWindow};
pub use self::hub::Events;
pub use self::model::{Model, Step};
pub use self::needs::{installed_program, require_offline};
pub use self::room::Room;
pub use self::running::{Outcome, Running, signal};
pub use self::scratch::Scratch;
pub use self::terminal::Terminal;
pub use self::wait::{patience, wait_for, wait_showing, wait_until};
