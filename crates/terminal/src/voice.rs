//! What a terminal asks to have spoken, and telling the hub whether keys come here.

use std::time::{Duration, Instant};

use beckon_core::keys::{Effect, Menu};
use beckon_core::session::Speech;
use beckon_core::speech::{self, Keyboard, Manner, Request};
use beckon_protocol::client::Hub;
use beckon_protocol::follower::Follower;
use beckon_protocol::messages::Call;

/// In a terminal that never reports focus, the last key is the only sign that the user is here.
const KEY_COUNTS_FOR: Duration = Duration::from_secs(60);

pub struct Voice {
    hub: Follower,
    speech: Speech,
    /// Prints what would be spoken.
    is_silent: bool,
    focus: Focus,
    told: Option<Keyboard>,
}

#[derive(Clone, Copy)]
enum Focus {
    Reported(bool),
    LastKey(Instant),
}

impl Voice {
    pub fn new(hub: Follower, speech: Speech, has_keys: bool, is_silent: bool) -> Voice {
        let focus = if has_keys { Focus::LastKey(Instant::now()) } else { Focus::Reported(false) };
        Voice { hub, speech, is_silent, focus, told: None }
    }

    pub fn on_focus(&mut self, has_focus: bool) {
        self.focus = Focus::Reported(has_focus);
    }

    pub fn on_key(&mut self) {
        self.focus = if let Focus::Reported(_) = self.focus {
            Focus::Reported(true)
        } else {
            Focus::LastKey(Instant::now())
        };
    }

    /// A new hub knows nothing of us.
    pub fn on_new_hub(&mut self) {
        self.told = None;
    }

    /// Tells the hub of any change in whether keys come here, and to which decision.
    pub fn claim(&mut self, keyboard: Keyboard) {
        let has_focus = match self.focus {
            Focus::Reported(has_focus) => has_focus,
            Focus::LastKey(when) => when.elapsed() < KEY_COUNTS_FOR,
        };
        let keyboard = has_focus.then_some(keyboard);
        if self.told != keyboard {
            self.told.clone_from(&keyboard);
            self.hub.send(Call::Speech(Request::Keyboard(keyboard)));
        }
    }

    /// How long until [`Voice::claim`] would let go.
    pub fn patience(&self) -> Option<Duration> {
        let Focus::LastKey(when) = self.focus else { return None };
        self.told.as_ref().map(|_| KEY_COUNTS_FOR.saturating_sub(when.elapsed()))
    }

    pub fn has_keyboard(&self) -> bool {
        self.told.is_some()
    }

    pub fn speech(&self) -> Speech {
        self.speech
    }

    pub fn is_silent(&self) -> bool {
        self.is_silent
    }

    /// Each of these returns the lines to print in place of speech.
    pub fn effects(&self, menu: &Menu, effects: &[Effect]) -> Vec<String> {
        // An echo of each letter would break up the line that is being typed.
        let is_printed =
            |effect: &&Effect| !(self.is_silent() && matches!(effect, Effect::Typed(_) | Effect::Erased(_)));
        let effects: Vec<Effect> = effects.iter().filter(is_printed).cloned().collect();
        speech::requests(menu, &effects, self.speech)
            .into_iter()
            .flat_map(|request| self.request(request, Some(menu)))
            .collect()
    }

    pub fn present(&self, menu: &Menu) -> Vec<String> {
        self.request(Request::present(menu, self.speech), Some(menu))
    }

    pub fn say(&self, text: String) -> Vec<String> {
        self.request(Request::Say { text, speech: self.speech }, None)
    }

    pub fn request(&self, request: Request, menu: Option<&Menu>) -> Vec<String> {
        let text = match (request, menu) {
            (Request::Say { text, .. } | Request::Reply { text, .. }, _) if self.is_silent() => text,
            (Request::Present { step, .. }, Some(menu)) if self.is_silent() => speech::decision(
                menu.decision(),
                step,
                Manner { keys: true, hints: true, ..Manner::default() },
            ),
            (request, _) => {
                self.hub.send(Call::Speech(request));
                String::new()
            }
        };
        text.lines().map(in_place_of_speech).collect()
    }
}

pub fn in_place_of_speech(line: &str) -> String {
    format!("[SPEAK] {line}")
}
