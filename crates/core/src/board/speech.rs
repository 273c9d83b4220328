//! What the board knows of speech: who has the keyboard, whether the microphone is open, and what was told last.

use std::time::Duration;

use super::{Board, Output, Turn};
use crate::event::Event;
use crate::ids::{ClientId, SessionId};
use crate::session::SessionState;
use crate::speech::{Job, Keyboard, Listening, Report, Request};
use crate::time::Now;

#[derive(Debug, Default)]
pub(super) struct Speaking {
    pub keyboard: Option<(ClientId, Keyboard)>,
    /// With the audio process that reported it.
    pub listening: Option<(ClientId, Listening)>,
    /// The latest notice or ended decision. A decision's words go with its session.
    pub last_told: Option<(Option<SessionId>, String)>,
    pub next_tick: Option<Duration>,
    dictating: Option<ClientId>,
}

impl Board {
    /// Returns the words of a repeat.
    pub fn speak(
        &mut self,
        by: ClientId,
        request: Request,
        now: Now,
        outputs: &mut Vec<Output>,
    ) -> Option<String> {
        let turn = &mut Turn { now, outputs };
        match request {
            Request::Keyboard(keyboard) => self.set_keyboard(by, keyboard, turn),
            Request::Repeat { is_printed } => return Some(self.repeat(is_printed, turn)),
            Request::Reply { .. } if self.attention.is_silent(&self.settings, now) => {}
            request => {
                if request == Request::Dictate {
                    self.speaking.dictating = Some(by);
                }
                turn.emit(Event::Audio { job: Job::Asked { by, request } });
            }
        }
        None
    }

    pub(super) fn on_audio_report(&mut self, client: ClientId, report: Report, turn: &mut Turn) {
        turn.emit(match report {
            Report::Listening(listening) => {
                self.speaking.listening = listening.clone().map(|listening| (client, listening));
                Event::Listening { listening }
            }
            Report::Remark(words) => Event::Remark { words },
            Report::Notify { alert, text } => Event::Notify { alert, text },
            Report::Dictated { to, text } => {
                self.speaking.dictating.take_if(|client| *client == to);
                Event::Dictated { to, text }
            }
        });
    }

    pub(super) fn forget_speaker(&mut self, client: ClientId, turn: &mut Turn) {
        self.set_keyboard(client, None, turn);
        if self.speaking.dictating.take_if(|dictating| *dictating == client).is_some() {
            turn.emit(Event::Audio { job: Job::Asked { by: client, request: Request::Stop } });
        }
        if self.speaking.listening.take_if(|(reporter, _)| *reporter == client).is_some() {
            turn.emit(Event::Listening { listening: None });
            if let Some(to) = self.speaking.dictating.take() {
                let text = Err("The audio process ended. Try again.".to_owned());
                turn.emit(Event::Dictated { to, text });
            }
        }
    }

    pub(super) fn start_ticking(&mut self, session: &SessionId, turn: &mut Turn) {
        let interval = self.settings.sound.tick_seconds.duration();
        if self.speaking.next_tick.is_some() || interval.is_zero() || !self.settings.sound.enabled {
            return;
        }
        self.speaking.next_tick = Some(turn.now.elapsed + interval);
        // The desk's answer also tells of Do Not Disturb.
        if let Some(session) = self.session(session) {
            turn.emit(Event::PresenceWanted { session: session.clone() });
        }
    }

    pub(super) fn tick_if_due(&mut self, turn: &mut Turn) {
        if self.speaking.next_tick.take_if(|due| *due <= turn.now.elapsed).is_none() {
            return;
        }
        let working = self.sessions().filter(|session| session.state == SessionState::Working);
        let Some(longest) = working.min_by_key(|session| session.since) else { return };
        let lasted = Duration::from_millis(turn.now.unix_ms.saturating_sub(longest.since));
        let is_long = lasted >= self.settings.sound.tick_seconds.duration() / 2;
        let session = longest.facts.id.clone();
        self.start_ticking(&session, turn);
        if is_long && self.speaking.next_tick.is_some() && !self.attention.is_silent(&self.settings, turn.now)
        {
            turn.emit(Event::Audio { job: Job::Tick });
        }
    }

    fn set_keyboard(&mut self, client: ClientId, keyboard: Option<Keyboard>, turn: &mut Turn) {
        // One surface may say that it has lost the keyboard after another has taken it.
        if keyboard.is_some() || self.speaking.keyboard.as_ref().is_some_and(|(holder, _)| *holder == client)
        {
            self.speaking.keyboard = keyboard.clone().map(|keyboard| (client, keyboard));
            turn.emit(Event::Keyboard { keyboard });
        }
    }

    fn repeat(&self, is_printed: bool, turn: &mut Turn) -> String {
        let newest = self.waiting.values().max_by_key(|waiting| waiting.arrival);
        let text = match (newest, &self.speaking.last_told) {
            (Some(waiting), _) => waiting.decision.words.line(),
            (None, Some((_, text))) => text.clone(),
            (None, None) => "There is nothing to repeat.".to_owned(),
        };
        let decision = newest.map(|waiting| waiting.decision.id.clone());
        turn.emit(Event::Audio { job: Job::Repeat { decision, text: text.clone(), is_printed } });
        text
    }
}
