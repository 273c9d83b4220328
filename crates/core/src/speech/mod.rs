//! What surfaces ask to have said or heard, and the words for it. The audio process does the speaking.

mod announcing;
mod commands;
mod markdown;
mod spelling;

use serde::{Deserialize, Serialize};

pub use self::announcing::{Manner, decision, notice};
pub use self::commands::{Command, understand};
pub use self::markdown::reply;
pub use self::spelling::details;
use crate::answer::Via;
use crate::ids::{AlertId, ClientId, DecisionId, SessionId};
use crate::keys::{Effect, Menu};
use crate::session::Speech;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// This surface has the keyboard, or has lost it. Send it again whenever its menu changes.
    Keyboard(Option<Keyboard>),
    /// Speak a menu's prompt. Not for a decision that has only just been asked: that one is announced.
    Present { decision: DecisionId, step: usize, speech: Speech, cut_in: bool },
    /// At once, cutting off earlier speech.
    Say { text: String, speech: Speech },
    /// Unprompted, so after any decision and never in a silence. One paragraph a line.
    Reply { session: SessionId, text: String, speech: Speech },
    /// Ends speech, shuts the microphone, and cancels a spoken answer that is not yet sent.
    Stop,
    /// Opens the microphone for this decision.
    Listen(DecisionId),
    /// Opens the microphone for free text, or ends that early. The sender gets one `Event::Dictated`.
    Dictate,
    /// The newest waiting decision, else whatever was told last. `is_printed` if a screen reader will see it.
    Repeat { is_printed: bool },
}

/// The Beckon surface that keys go to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keyboard {
    /// The one in its menu.
    pub decision: Option<DecisionId>,
    /// Set where it shows one session alone.
    pub session: Option<SessionId>,
    pub via: Via,
    /// Keys go to a prompt that is being typed, and not to the menu.
    pub has_draft: bool,
}

/// The microphone is open, or a spoken answer can still be cancelled.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listening {
    /// None for dictation.
    pub decision: Option<DecisionId>,
    pub words: String,
}

/// Work for the audio process, apart from announcements.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    Asked {
        by: ClientId,
        request: Request,
    },
    /// Spoken even where speech is off. `decision` is set if it still waits.
    Repeat {
        decision: Option<DecisionId>,
        text: String,
        is_printed: bool,
    },
    /// A turn is still running.
    Tick,
    /// Mute has begun: drop everything.
    Hush,
}

/// What the audio process tells the other surfaces.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Report {
    Listening(Option<Listening>),
    /// Something that it said, or could not do, which no other event puts into text.
    Remark(String),
    /// For a screen reader that can be reached in no other way.
    Notify {
        alert: Option<AlertId>,
        text: String,
    },
    Dictated {
        to: ClientId,
        text: Result<String, String>,
    },
}

impl Keyboard {
    /// Whether it prints every notice and decision as text, and not just the one in its menu.
    pub fn prints_all(&self) -> bool {
        self.via == Via::Terminal
    }

    pub fn shows(&self, session: &SessionId) -> bool {
        self.session.as_ref().is_none_or(|only| only == session)
    }
}

impl Request {
    /// For a menu that has just opened. It lets "Allow selected." finish first.
    pub fn present(menu: &Menu, speech: Speech) -> Request {
        Request::Present { decision: menu.decision().id.clone(), step: menu.step(), speech, cut_in: false }
    }
}

/// What is to be heard of one key's effects.
pub fn requests(menu: &Menu, effects: &[Effect], speech: Speech) -> Vec<Request> {
    let say = |text: String| Some(Request::Say { text, speech });
    let decision = || menu.decision().id.clone();
    let request = |(index, effect): (usize, &Effect)| match effect {
        Effect::Present => {
            Some(Request::Present { decision: decision(), step: menu.step(), speech, cut_in: index == 0 })
        }
        Effect::Say(text) | Effect::AskForText(text) => say(text.clone()),
        Effect::Typed(text) => say(spelling::typed(text)),
        Effect::Erased(character) => say(format!("{} erased", spelling::typed(&character.to_string()))),
        Effect::StopSpeech | Effect::GoToAgent | Effect::NextDecision => Some(Request::Stop),
        Effect::Listen => Some(Request::Listen(decision())),
        Effect::Send(_) | Effect::ShowDetails => None,
    };
    effects.iter().enumerate().filter_map(request).collect()
}
