//! `beckon next` and `beckon repeat`, the two commands that are meant for system shortcuts.

use anyhow::{Result, ensure};
use beckon_core::session::Speech;
use beckon_core::speech::Request;
use beckon_protocol::client::{Error, Hub};
use beckon_protocol::messages::{Call, Response};
use beckon_protocol::paths::Paths;
use beckon_terminal::Until;

use crate::output::{is_interactive, say};

const NOTHING_WAITS: &str = "Nothing is waiting.";

pub fn open(paths: &Paths) -> Result<()> {
    let hub = super::connect(paths)?;
    let Some(oldest) = hub.status()?.decisions.into_iter().next() else {
        // From a shortcut, nobody sees what is printed.
        if !is_interactive() {
            hub.call(Call::Speech(Request::Say {
                text: NOTHING_WAITS.to_owned(),
                speech: Speech::BySettings,
            }))
            .ok();
        }
        say(NOTHING_WAITS);
        return Ok(());
    };
    if beckon_desk::prepare_for_keyboard() {
        hub.call(Call::Open(oldest.id))?;
        return Ok(());
    }
    ensure!(
        is_interactive(),
        "There is no display or terminal to open it in. Use `beckon status` and `beckon answer`."
    );
    Ok(beckon_terminal::watch(paths, Until::OneHasEnded)?)
}

pub fn repeat(paths: &Paths) -> Result<()> {
    let repeat = Call::Speech(Request::Repeat { is_printed: is_interactive() });
    let Response::Text(words) = super::connect(paths)?.call(repeat)? else {
        return Err(Error::Unexpected.into());
    };
    say(words);
    Ok(())
}
