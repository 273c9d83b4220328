//! Turns the X server's events for the cards' window into inputs.

use beckon_core::keys::Key;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ConfigureWindowAux, ConnectionExt, KeyButMask, KeyPressEvent, NotifyMode, StackMode, Window,
};
use xkeysym::Keysym;

use super::x11::{Outcome, X11};
use crate::card::{Input, PAGE_LINES};
use crate::mailbox::{Message, Poster};

const MAIN_BUTTON: u8 = 1;
const WHEEL_UP: u8 = 4;
const WHEEL_DOWN: u8 = 5;

/// Returns once the window is gone.
pub fn forward(x11: &X11, window: Window, has_keyboard: bool, poster: &Poster) -> Outcome<()> {
    loop {
        let input = match x11.connection.wait_for_event()? {
            Event::DestroyNotify(_) => return Ok(()),
            Event::MapNotify(_) if has_keyboard => {
                x11.activate(window)?;
                None
            }
            // Some window managers raise a window over ours. A screen locker is not managed, so it stays on top.
            Event::PropertyNotify(change)
                if !has_keyboard && change.atom == x11.atoms._NET_CLIENT_LIST_STACKING =>
            {
                x11.connection
                    .configure_window(window, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
                x11.connection.flush()?;
                None
            }
            Event::MotionNotify(event) => {
                Some(Input::Moved(Some((event.event_x.into(), event.event_y.into()))))
            }
            Event::LeaveNotify(_) => Some(Input::Moved(None)),
            Event::ButtonPress(event) => match event.detail {
                MAIN_BUTTON => Some(Input::Pressed(event.event_x.into(), event.event_y.into())),
                WHEEL_UP => Some(Input::Scrolled(-3)),
                WHEEL_DOWN => Some(Input::Scrolled(3)),
                _ => None,
            },
            Event::ButtonRelease(event) if event.detail == MAIN_BUTTON => {
                Some(Input::Released(event.event_x.into(), event.event_y.into()))
            }
            Event::KeyPress(event) if has_keyboard => key(x11, &event)?,
            // A grab, as for a shortcut or a screen reader's own key, is no loss.
            Event::FocusOut(event)
                if matches!(event.mode, NotifyMode::NORMAL | NotifyMode::WHILE_GRABBED) =>
            {
                Some(Input::LostKeyboard)
            }
            Event::ClientMessage(_) => Some(Input::LostKeyboard),
            _ => None,
        };
        input.into_iter().for_each(|input| poster.post(Message::Card(input)));
    }
}

fn key(x11: &X11, event: &KeyPressEvent) -> Outcome<Option<Input>> {
    let symbols = x11.connection.get_keyboard_mapping(event.detail, 1)?.reply()?.keysyms;
    let is_down = |modifier| event.state.contains(modifier);
    // The core table lists two levels of the first layout, two of the second, then the first's AltGr levels.
    let pair = if is_down(KeyButMask::MOD5) { 4 } else { 2 * usize::from(u16::from(event.state) >> 13 & 1) };
    let symbol = |level: usize| {
        symbols.get(pair + level).map(|raw| Keysym::new(*raw)).filter(|found| *found != Keysym::NoSymbol)
    };
    let is_number_pad = is_down(KeyButMask::MOD2) && symbol(1).is_some_and(|second| second.is_keypad_key());
    let is_capital =
        is_down(KeyButMask::LOCK) && symbol(0).and_then(Keysym::key_char).is_some_and(char::is_alphabetic);
    let level = usize::from(is_down(KeyButMask::SHIFT) != (is_number_pad || is_capital));
    let key = match symbol(level).or(symbol(0)).unwrap_or(Keysym::NoSymbol) {
        Keysym::c if is_down(KeyButMask::CONTROL) => return Ok(Some(Input::LostKeyboard)),
        _ if is_down(KeyButMask::CONTROL) || is_down(KeyButMask::MOD1) || is_down(KeyButMask::MOD4) => None,
        Keysym::Page_Up => return Ok(Some(Input::Scrolled(-PAGE_LINES))),
        Keysym::Page_Down => return Ok(Some(Input::Scrolled(PAGE_LINES))),
        Keysym::Return | Keysym::KP_Enter => Some(Key::Enter),
        Keysym::Escape => Some(Key::Escape),
        Keysym::BackSpace => Some(Key::Backspace),
        Keysym::Tab => Some(Key::Tab),
        Keysym::Up | Keysym::KP_Up => Some(Key::Up),
        Keysym::Down | Keysym::KP_Down => Some(Key::Down),
        other => other.key_char().filter(|character| !character.is_control()).map(Key::Char),
    };
    Ok(key.map(Input::Key))
}
