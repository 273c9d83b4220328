//! `beckon watch`: a panel, and the loop that feeds it.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use beckon_core::event::Event;
use beckon_core::ids::SessionId;
use beckon_core::keys::Key;
use beckon_core::session::Speech;
use beckon_protocol::client::Incoming;
use beckon_protocol::follower::{AfterStop, Follower};
use beckon_protocol::paths::Paths;

use crate::{Error, Keyboard, Panel, Press, Screen, Voice};

pub enum Until {
    TheUserQuits,
    /// Until a decision that it showed has ended.
    OneHasEnded,
    /// Shows this session alone, until it has finished.
    Finished(SessionId),
}

enum Input {
    Hub(Incoming),
    Press(Press),
}

pub fn watch(paths: &Paths, until: Until) -> Result<(), Error> {
    let (sender, inputs) = mpsc::channel();
    let from_hub = sender.clone();
    let hub = Follower::start(paths, AfterStop::WaitForIt, move |incoming| {
        drop(from_hub.send(Input::Hub(incoming)))
    })?;
    let keyboard = Keyboard::start(move |press| drop(sender.send(Input::Press(press))))?;
    let takes_one = matches!(until, Until::OneHasEnded);
    let only = if let Until::Finished(session) = until { Some(session) } else { None };
    let voice = Voice::new(hub.clone(), Speech::BySettings, keyboard.is_raw(), false);
    let mut panel = Panel::new(hub, Screen::new(keyboard.is_raw()), voice, only);
    if panel.only.is_none() && !takes_one {
        panel.screen.line("Watching for agents that need you. Ctrl+C quits.");
    }
    let mut is_hub_away = false;
    while !panel.screen.is_closed() {
        match inputs.recv_timeout(panel.patience().unwrap_or(Duration::MAX)) {
            Ok(Input::Hub(Incoming::Event(event))) => {
                if std::mem::take(&mut is_hub_away) {
                    panel.screen.line("The hub is back.");
                }
                if let Event::Resolved(resolution) = &*event
                    && takes_one
                    && panel.decision().is_some_and(|decision| decision.id == resolution.id)
                {
                    panel.screen.line(&resolution.outcome);
                    break;
                }
                panel.on_event(&event);
                if let Event::Finished(notice) = &*event
                    && Some(&notice.session.facts.id) == panel.only.as_ref()
                {
                    panel.screen.line(&format!("\n{}", notice.words.line()));
                    break;
                }
            }
            Ok(Input::Hub(Incoming::Closed { stopped })) => {
                is_hub_away = true;
                let news =
                    if stopped { "was stopped. Waiting for it to start again" } else { "is restarting" };
                panel.screen.line(&format!("The hub {news}."));
            }
            Ok(
                Input::Hub(Incoming::Deliver { .. } | Incoming::Errand { .. })
                | Input::Press(Press::EndOfPipe | Press::Edit(_) | Press::NewLine | Press::Dictate),
            ) => {}
            Ok(Input::Press(Press::Key(Key::Char(_) | Key::Enter))) if panel.decision().is_none() => {
                panel.screen.line("Nothing is waiting. Ctrl+C quits.");
            }
            Ok(Input::Press(Press::Key(key))) => panel.press(key),
            Ok(Input::Press(Press::Focus(has_focus))) => panel.on_focus(has_focus),
            Ok(Input::Press(Press::Line(line))) => {
                panel.enter_line(&line);
            }
            Ok(Input::Press(Press::Interrupt | Press::Quit | Press::TerminalGone))
            | Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) => panel.tick(),
        }
    }
    panel.screen.end_line();
    Ok(())
}
