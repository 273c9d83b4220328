//! The board's decisions, one at a time: prints each, and turns keys into answers.

use std::time::{Duration, Instant};

use beckon_core::answer::{Answer, Step, Via};
use beckon_core::decision::{Choice, Decision};
use beckon_core::event::{Event, Snapshot};
use beckon_core::ids::{DecisionId, SessionId};
use beckon_core::keys::{Effect, Key, Menu};
use beckon_core::speech::{self, Keyboard};
use beckon_core::wording;
use beckon_protocol::client::Hub;
use beckon_protocol::follower::Follower;
use beckon_protocol::messages::Call;

use crate::screen::Screen;
use crate::voice::Voice;

pub struct Panel {
    pub screen: Screen,
    pub voice: Voice,
    /// Set to leave out every other session.
    pub only: Option<SessionId>,
    hub: Follower,
    board: Snapshot,
    menu: Option<Menu>,
    /// The decision that the hub was last told is being dealt with here.
    attended: Option<DecisionId>,
    has_draft: bool,
    began: Instant,
}

impl Panel {
    pub fn new(hub: Follower, screen: Screen, voice: Voice, only: Option<SessionId>) -> Panel {
        Panel {
            screen,
            voice,
            only,
            hub,
            board: Snapshot::default(),
            menu: None,
            attended: None,
            has_draft: false,
            began: Instant::now(),
        }
    }

    pub fn on_event(&mut self, event: &Event) {
        match event {
            Event::Asked { decision }
                if self.is_mine(decision) && self.other_than(&decision.id).is_some() =>
            {
                self.interject(&format!("Also waiting: {} Press N for it.", decision.words.line()));
            }
            Event::Changed { decision } if self.is_showing(&decision.id) => {
                self.screen.line(&wording::answer_in_agent(&decision.words));
                self.menu = Some(Menu::new(decision.clone(), Via::Terminal, self.now()));
            }
            Event::Confirming { id, choice, words } if self.is_showing(id) => {
                // The audio process says this one itself.
                let now = self.now();
                let effects = self.menu.as_mut().map(|menu| menu.ask_to_confirm(choice, words, now));
                self.carry_out(effects.unwrap_or_default());
            }
            Event::Remark { words } => self.interject(words),
            // A screen reader would read this aloud into the open microphone, but it is short, and never an answer.
            Event::Listening { listening: Some(listening) } => self.interject(&listening.words),
            Event::Resolved(resolution) if self.is_showing(&resolution.id) => {
                self.screen.line(&resolution.outcome);
                self.menu = None;
            }
            Event::Resolved(resolution) => {
                if let Some(ended) = self.board.decision(&resolution.id).filter(|ended| self.is_mine(ended)) {
                    self.interject(&format!(
                        "No longer waiting: {} {}",
                        ended.words.line(),
                        resolution.outcome
                    ));
                }
            }
            Event::Finished(notice)
            | Event::Failed(notice)
            | Event::Stuck(notice)
            | Event::Unasked(notice)
                if self.only.is_none() =>
            {
                self.interject(&notice.words.line());
            }
            // A chat prints its own replies and failures.
            Event::Stuck(notice) | Event::Unasked(notice)
                if self.only.as_ref() == Some(&notice.session.facts.id) =>
            {
                self.interject(&notice.words.line());
            }
            // After a restart of the hub, hooks bring their requests back, and each is presented afresh.
            Event::Snapshot(_) => {
                (self.menu, self.attended) = (None, None);
                self.voice.on_new_hub();
            }
            _ => {}
        }
        self.board.apply(event);
        if self.menu.is_none() {
            // One that has only just been asked is announced by the hub.
            self.show_next(matches!(event, Event::Asked { .. }));
        }
        self.claim_keyboard();
    }

    pub fn on_focus(&mut self, has_focus: bool) {
        self.voice.on_focus(has_focus);
        self.claim_keyboard();
    }

    pub fn press(&mut self, key: Key) {
        let now = self.now();
        self.voice.on_key();
        self.claim_keyboard();
        if self.menu.is_none() && key == Key::Escape {
            self.voice.request(speech::Request::Stop, None);
        }
        self.attend(self.menu.as_ref().map(|menu| menu.decision().id.clone()));
        self.drive(|menu| menu.press(key, now));
    }

    /// A whole line from a pipe: text where text is being typed, else numbers or one letter.
    pub fn enter_line(&mut self, line: &str) {
        let words: Vec<&str> = line.split([' ', ',', '\t']).filter(|word| !word.is_empty()).collect();
        // As keys, "12" would be choice 2.
        let digits: Option<Vec<char>> =
            words.iter().map(|word| word.parse().ok().filter(char::is_ascii_digit)).collect();
        let keys = match (digits, line.trim().parse()) {
            _ if self.is_typing() => vec![Key::Paste(line.to_owned()), Key::Enter],
            (Some(digits), _) => digits.into_iter().map(Key::Char).chain([Key::Enter]).collect(),
            (None, Ok(letter)) => vec![Key::Char(letter)],
            (None, Err(_)) => return self.screen.line("Type the number of a choice, or H for help."),
        };
        keys.into_iter().for_each(|key| self.press(key));
    }

    /// Whether keys go into a message or a typed answer.
    pub fn is_typing(&self) -> bool {
        self.menu.as_ref().is_some_and(|menu| menu.draft().is_some())
    }

    /// How long until [`Panel::tick`] has something to do.
    pub fn patience(&self) -> Option<Duration> {
        let menu =
            self.menu.as_ref().and_then(Menu::deadline).map(|deadline| deadline.saturating_sub(self.now()));
        menu.into_iter().chain(self.voice.patience()).min()
    }

    pub fn tick(&mut self) {
        let now = self.now();
        self.drive(|menu| menu.tick(now));
        self.claim_keyboard();
    }

    /// While a prompt is being typed, the menu gets no keys. The key that ends that must not answer.
    pub fn set_has_draft(&mut self, has_draft: bool) {
        if std::mem::replace(&mut self.has_draft, has_draft) != has_draft {
            let now = self.now();
            self.menu.iter_mut().for_each(|menu| menu.guard(now));
            self.claim_keyboard();
        }
    }

    /// How long until the menu would take a key. None without one, or while its answer is on the way.
    pub fn ready_in(&self) -> Option<Duration> {
        Some(self.menu.as_ref()?.ready_at()?.saturating_sub(self.now()))
    }

    /// Denying needs no guard: it is always one step, and lets nothing through.
    pub fn deny(&mut self) {
        let Some(id) = self.decision().map(|decision| decision.id.clone()) else { return };
        self.drive(|_| {
            vec![
                Effect::Say("Deny selected.".to_owned()),
                Effect::Send(Answer::choosing(id, Choice::DENY, Step::First, Via::Terminal)),
            ]
        });
    }

    /// Says the decision in hand again.
    pub fn repeat(&mut self) {
        self.drive(|_| vec![Effect::Present]);
    }

    /// The decision in hand.
    pub fn decision(&self) -> Option<&Decision> {
        self.menu.as_ref().map(Menu::decision)
    }

    fn drive(&mut self, step: impl FnOnce(&mut Menu) -> Vec<Effect>) {
        let effects = self.menu.as_mut().map(step).unwrap_or_default();
        let unspoken = self.menu.as_ref().map(|menu| self.voice.effects(menu, &effects));
        self.screen.lines(unspoken.unwrap_or_default());
        self.carry_out(effects);
    }

    fn carry_out(&mut self, effects: Vec<Effect>) {
        let Some(Decision { id, session, .. }) = self.decision().cloned() else { return };
        for effect in effects {
            match effect {
                Effect::Present => self.present(),
                Effect::Say(words) => self.screen.line(&words),
                Effect::AskForText(words) => {
                    self.screen.line(&words);
                    self.screen.text("> ");
                }
                Effect::Typed(text) => self.screen.text(&text),
                Effect::Erased(character) => self.screen.erase(character),
                Effect::Send(answer) => {
                    let (hub, now) = (self.hub.clone(), self.now());
                    self.drive(|menu| hub.answer_from(menu, answer, now));
                }
                Effect::ShowDetails => match self.hub.details(id.clone()) {
                    Ok(details) => {
                        self.screen.details(&details);
                        self.screen.lines(self.voice.say(speech::details(&details)));
                    }
                    Err(error) => self.screen.line(&error.to_string()),
                },
                Effect::StopSpeech | Effect::Listen => {}
                Effect::GoToAgent => self.hub.send(Call::GoTo(session.clone())),
                Effect::NextDecision if self.other_than(&id).is_some() => self.show_next(false),
                Effect::NextDecision => {
                    self.drive(|_| vec![Effect::Say("Nothing else is waiting.".to_owned())])
                }
            }
        }
    }

    /// The one after the decision in hand, or else the oldest.
    fn show_next(&mut self, is_announced: bool) {
        let waiting: Vec<&Decision> =
            self.board.decisions.iter().filter(|decision| self.is_mine(decision)).collect();
        let after =
            waiting.iter().position(|decision| self.is_showing(&decision.id)).map_or(0, |index| index + 1);
        let Some(next) = waiting.get(after).or(waiting.first()) else { return };
        self.menu = Some(Menu::new((*next).clone(), Via::Terminal, self.now()));
        self.attend(None);
        self.claim_keyboard();
        self.present();
        let is_wanted = self.voice.is_silent() || (self.voice.has_keyboard() && !is_announced);
        if let Some(menu) = self.menu.as_ref().filter(|_| is_wanted) {
            self.screen.lines(self.voice.present(menu));
        }
    }

    fn claim_keyboard(&mut self) {
        let decision = self.decision().map(|decision| decision.id.clone());
        self.voice.claim(Keyboard {
            decision,
            session: self.only.clone(),
            via: Via::Terminal,
            has_draft: self.has_draft,
        });
    }

    fn present(&mut self) {
        let Some(menu) = &self.menu else { return };
        self.screen.prompt(&menu.prompt(), menu.decision().tier, menu.decision().preview.as_deref());
    }

    /// A line that may come in the middle of typing.
    fn interject(&mut self, line: &str) {
        self.screen.line(line);
        if let Some(draft) = self.menu.as_ref().and_then(Menu::draft) {
            self.screen.text(&format!("> {draft}"));
        }
    }

    /// Only a key shows that somebody is here: a terminal left open must not keep an agent's prompt hidden.
    fn attend(&mut self, decision: Option<DecisionId>) {
        if let Some(left) = self.attended.take().filter(|attended| Some(attended) != decision.as_ref()) {
            self.hub.send(Call::Attend { decision: left, attending: false });
        }
        if let Some(decision) = decision {
            self.hub.send(Call::Attend { decision: self.attended.insert(decision).clone(), attending: true });
        }
    }

    fn other_than(&self, id: &DecisionId) -> Option<&Decision> {
        self.board.decisions.iter().find(|decision| decision.id != *id && self.is_mine(decision))
    }

    fn is_mine(&self, decision: &Decision) -> bool {
        self.only.as_ref().is_none_or(|only| *only == decision.session)
    }

    fn is_showing(&self, id: &DecisionId) -> bool {
        self.decision().is_some_and(|decision| decision.id == *id)
    }

    fn now(&self) -> Duration {
        self.began.elapsed()
    }
}
