//! Reads keys one at a time from a terminal, or lines from a pipe.

use std::io::{self, BufRead, IsTerminal};

use beckon_core::keys::Key;
use crossterm::event::{
    self, DisableBracketedPaste, DisableFocusChange, EnableBracketedPaste, EnableFocusChange, Event, KeyCode,
    KeyEventKind, KeyModifiers,
};
use crossterm::{execute, terminal};
use tui_input::InputRequest;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Press {
    Key(Key),
    /// A key that only a line editor has a use for.
    Edit(InputRequest),
    /// Alt+Enter.
    NewLine,
    /// Ctrl+T.
    Dictate,
    /// From a pipe.
    Line(String),
    /// Whether this terminal now has the keyboard. Not every terminal says.
    Focus(bool),
    /// Ctrl+C.
    Interrupt,
    /// Ctrl+D.
    Quit,
    TerminalGone,
    EndOfPipe,
}

/// Puts the terminal back as it was when dropped.
pub struct Keyboard {
    is_raw: bool,
}

impl Keyboard {
    /// `send` runs on another thread.
    pub fn start(send: impl Fn(Press) + Send + 'static) -> io::Result<Keyboard> {
        let is_raw = io::stdin().is_terminal() && io::stdout().is_terminal();
        if is_raw {
            terminal::enable_raw_mode()?;
            // So that a pasted "1" and line break can never answer. Old Windows consoles refuse it.
            let _ = execute!(io::stdout(), EnableBracketedPaste, EnableFocusChange);
        }
        std::thread::spawn(move || if is_raw { read_keys(send) } else { read_lines(send) });
        Ok(Keyboard { is_raw })
    }

    pub fn is_raw(&self) -> bool {
        self.is_raw
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        if self.is_raw {
            let _ = execute!(io::stdout(), DisableBracketedPaste, DisableFocusChange);
            let _ = terminal::disable_raw_mode();
        }
    }
}

fn read_keys(send: impl Fn(Press)) {
    while let Ok(event) = event::read() {
        press(event).into_iter().for_each(&send);
    }
    send(Press::TerminalGone);
}

fn read_lines(send: impl Fn(Press)) {
    for line in io::stdin().lock().split(b'\n').map_while(Result::ok) {
        send(Press::Line(
            String::from_utf8_lossy(&line).trim_start_matches('\u{FEFF}').trim_end().to_owned(),
        ));
    }
    send(Press::EndOfPipe);
}

fn press(event: Event) -> Option<Press> {
    let key = match event {
        Event::Key(key) if key.kind != KeyEventKind::Release => key,
        Event::FocusGained => return Some(Press::Focus(true)),
        Event::FocusLost => return Some(Press::Focus(false)),
        Event::Paste(text) => return Some(Press::Key(Key::Paste(text))),
        _ => return None,
    };
    // Windows reports AltGr as Ctrl and Alt together.
    let chord = key.modifiers.intersection(KeyModifiers::CONTROL | KeyModifiers::ALT);
    if let Some(edit) = edit(key.code, chord) {
        return Some(Press::Edit(edit));
    }
    Some(Press::Key(match (key.code, chord) {
        (KeyCode::Char('t'), KeyModifiers::CONTROL) => return Some(Press::Dictate),
        (KeyCode::Enter, KeyModifiers::ALT) => return Some(Press::NewLine),
        (KeyCode::Char('c'), KeyModifiers::CONTROL) => return Some(Press::Interrupt),
        (KeyCode::Char('d'), KeyModifiers::CONTROL) => return Some(Press::Quit),
        (KeyCode::Enter, _) | (KeyCode::Char('j'), KeyModifiers::CONTROL) => Key::Enter,
        (KeyCode::Backspace, _) | (KeyCode::Char('h'), KeyModifiers::CONTROL) => Key::Backspace,
        (KeyCode::Char(_), KeyModifiers::CONTROL | KeyModifiers::ALT) => return None,
        (KeyCode::Char(character), _) => Key::Char(character),
        (KeyCode::Up, _) => Key::Up,
        (KeyCode::Down, _) => Key::Down,
        (KeyCode::Esc, _) => Key::Escape,
        (KeyCode::Tab, _) => Key::Tab,
        _ => return None,
    }))
}

fn edit(code: KeyCode, chord: KeyModifiers) -> Option<InputRequest> {
    use KeyCode::{Backspace, Char, Delete, End, Home, Left, Right};
    const CONTROL: KeyModifiers = KeyModifiers::CONTROL;
    const ALT: KeyModifiers = KeyModifiers::ALT;
    Some(match (code, chord) {
        (Left, CONTROL | ALT) | (Char('b'), ALT) => InputRequest::GoToPrevWord,
        (Right, CONTROL | ALT) | (Char('f'), ALT) => InputRequest::GoToNextWord,
        (Left, _) | (Char('b'), CONTROL) => InputRequest::GoToPrevChar,
        (Right, _) | (Char('f'), CONTROL) => InputRequest::GoToNextChar,
        (Home, _) | (Char('a'), CONTROL) => InputRequest::GoToStart,
        (End, _) | (Char('e'), CONTROL) => InputRequest::GoToEnd,
        (Delete, _) => InputRequest::DeleteNextChar,
        (Backspace, ALT) | (Char('w'), CONTROL) => InputRequest::DeletePrevWord,
        (Char('k'), CONTROL) => InputRequest::DeleteTillEnd,
        (Char('u'), CONTROL) => InputRequest::DeleteLine,
        _ => return None,
    })
}
