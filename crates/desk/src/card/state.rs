//! What the user has done with each card. Clicks and keys both drive the shared key model.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use beckon_core::action::Details;
use beckon_core::alert::{Alert, AlertKind};
use beckon_core::answer::Via;
use beckon_core::decision::Decision;
use beckon_core::event::{Event, Snapshot};
use beckon_core::ids::{AlertId, DecisionId};
use beckon_core::keys::{Effect, Key, Menu};
use beckon_core::session::Speech;
use beckon_core::settings::Settings;
use beckon_core::speech::{self, Keyboard, Request};
use beckon_protocol::client::{Client, Hub};
use beckon_protocol::messages::Call;

use super::layout::{Button, Target};

pub struct State {
    hub: Arc<Client>,
    cards: HashMap<DecisionId, Card>,
    /// The decision that has the keyboard.
    focused: Option<DecisionId>,
    /// Escape first stops our own voice, and only then closes the card.
    may_be_speaking: bool,
    has_own_voice: bool,
    began: Instant,
}

pub struct Card {
    pub menu: Menu,
    pub details: Option<Details>,
    /// The first line of the details that is shown.
    pub scroll: usize,
    /// What the key model said last, and how many things it has said.
    pub remark: Option<(usize, String)>,
}

pub struct View<'a> {
    /// In the order shown.
    pub items: Vec<(Alert, Option<&'a Card>)>,
    pub has_keyboard: bool,
    pub listening: Option<&'a str>,
}

impl State {
    pub fn new(hub: Arc<Client>) -> State {
        let (cards, began) = (HashMap::new(), Instant::now());
        State { hub, cards, focused: None, may_be_speaking: false, has_own_voice: false, began }
    }

    pub fn on_event(&mut self, event: &Event, board: &Snapshot, settings: &Settings) {
        let now = self.began.elapsed();
        self.has_own_voice = settings.speaks(Speech::BySettings) == Some(true);
        let card = |decision: &Decision| {
            let menu = Menu::new(decision.clone(), Via::Alert, now);
            (decision.id.clone(), Card { menu, details: None, scroll: 0, remark: None })
        };
        match event {
            Event::Snapshot(_) => self.cards = board.decisions.iter().map(card).collect(),
            Event::Asked { decision } | Event::Changed { decision } => self.cards.extend([card(decision)]),
            Event::Resolved(resolution) => {
                self.cards.remove(&resolution.id);
                if self.focused.as_ref() == Some(&resolution.id) {
                    self.focus(None);
                }
            }
            Event::Confirming { id, choice, words } => {
                self.drive(id, false, board, |menu| menu.ask_to_confirm(choice, words, now))
            }
            Event::Open { decision } => self.open(decision),
            _ => {}
        }
    }

    pub fn press(&mut self, key: Key, board: &Snapshot) {
        let Some((id, card)) = self.focused.clone().and_then(|id| Some((id.clone(), self.cards.get(&id)?)))
        else {
            return;
        };
        let is_choosing = card.menu.draft().is_none() && !card.menu.is_confirming();
        let was_speaking =
            std::mem::replace(&mut self.may_be_speaking, self.has_own_voice && key != Key::Escape);
        if key == Key::Escape && is_choosing && !was_speaking {
            return self.focus(None);
        }
        self.attend(&id, true);
        let now = self.began.elapsed();
        self.drive(&id, true, board, |menu| menu.press(key, now));
    }

    /// Returns an alert whose session the user wants to go to.
    pub fn click(&mut self, target: Target, board: &Snapshot) -> Option<AlertId> {
        let now = self.began.elapsed();
        match target {
            Target::Body(alert) => {
                self.focus(None);
                return Some(alert);
            }
            Target::Close(_) if self.has_keyboard() => self.focus(None),
            Target::Close(alert) => self.hub.send(Call::Dismiss(alert)),
            Target::More(decision) => self.open(&decision?),
            Target::Button(id, button) => {
                self.attend(&id, true);
                if button == Button::Details && self.cards.get_mut(&id)?.details.take().is_some() {
                    return None;
                }
                self.drive(&id, false, board, |menu| match button {
                    Button::Choice { index, .. } => menu.click(index, now),
                    Button::Commit { .. } | Button::Confirm => menu.press(Key::Enter, now),
                    Button::Back => menu.press(Key::Escape, now),
                    Button::Details => vec![Effect::ShowDetails],
                });
            }
        }
        None
    }

    pub fn scroll(&mut self, lines: isize) {
        for card in self.cards.values_mut() {
            let last = card.details.as_ref().map_or(0, super::layout::last_scroll);
            card.scroll = card.scroll.saturating_add_signed(lines).min(last);
        }
    }

    /// Whether anything was due.
    pub fn tick(&mut self, board: &Snapshot) -> bool {
        let now = self.began.elapsed();
        let due = self
            .cards
            .iter()
            .filter(|(_, card)| card.menu.deadline().is_some_and(|deadline| deadline <= now));
        let due: Vec<DecisionId> = due.map(|(id, _)| id.clone()).collect();
        due.iter().for_each(|id| self.drive(id, false, board, |menu| menu.tick(now)));
        !due.is_empty()
    }

    pub fn patience(&self) -> Option<Duration> {
        let deadline = self.cards.values().filter_map(|card| card.menu.deadline()).min()?;
        Some(deadline.saturating_sub(self.began.elapsed()))
    }

    pub fn has_keyboard(&self) -> bool {
        self.focused.is_some()
    }

    pub fn focus(&mut self, decision: Option<DecisionId>) {
        if self.focused == decision {
            return;
        }
        let now = self.began.elapsed();
        if let Some(left) = std::mem::replace(&mut self.focused, decision.clone()) {
            self.attend(&left, false);
            // A draft cannot go on without the keyboard.
            if let Some(card) = self.cards.get_mut(&left) {
                card.menu.start_over(now);
                card.remark = None;
            }
        }
        decision.iter().for_each(|id| self.attend(id, true));
        let keyboard = decision.map(|id| Keyboard {
            decision: Some(id),
            session: None,
            via: Via::Alert,
            has_draft: false,
        });
        self.hub.send(Call::Speech(Request::Keyboard(keyboard)));
    }

    /// Decisions come first, so that a notice never pushes one off the screen.
    pub fn view<'a>(&'a self, alerts: &[&Alert], board: &'a Snapshot) -> View<'a> {
        let focused = self.focused.as_ref().and_then(|id| self.cards.get(id));
        let mut items: Vec<_> = match focused {
            Some(card) => vec![(Alert::of(card.menu.decision()), focused)],
            None => alerts
                .iter()
                .map(|alert| ((*alert).clone(), alert.decision.as_ref().and_then(|id| self.cards.get(id))))
                .collect(),
        };
        items.sort_by_key(|(alert, _)| (!alert.kind.is_decision(), alert.kind == AlertKind::Finished));
        View {
            items,
            has_keyboard: focused.is_some(),
            listening: board.listening.as_ref().map(|listening| &*listening.words),
        }
    }

    fn open(&mut self, id: &DecisionId) {
        let now = self.began.elapsed();
        let Some(card) = self.cards.get_mut(id) else { return };
        // The key that opened it must not answer, nor one Enter confirm a "yes" that anybody could have said.
        if card.menu.is_confirming() {
            card.menu.start_over(now);
            card.remark = None;
        }
        card.menu.guard(now);
        let (step, speech) = (card.menu.step(), Speech::BySettings);
        let present = Request::Present { decision: id.clone(), step, speech, cut_in: true };
        self.focus(Some(id.clone()));
        self.may_be_speaking = self.has_own_voice;
        self.hub.send(Call::Speech(present));
    }

    fn drive(
        &mut self,
        id: &DecisionId,
        by_key: bool,
        board: &Snapshot,
        step: impl FnOnce(&mut Menu) -> Vec<Effect>,
    ) {
        let Some(card) = self.cards.get_mut(id) else { return };
        let effects = step(&mut card.menu);
        if by_key {
            let requests = speech::requests(&card.menu, &effects, Speech::BySettings);
            requests.into_iter().for_each(|request| self.hub.send(Call::Speech(request)));
        }
        for effect in effects {
            self.carry_out(effect, id, by_key, board);
        }
    }

    fn carry_out(&mut self, effect: Effect, id: &DecisionId, by_key: bool, board: &Snapshot) {
        let (hub, now) = (self.hub.clone(), self.began.elapsed());
        let Some(card) = self.cards.get_mut(id) else { return };
        match effect {
            Effect::Say(words) => card.say(words),
            Effect::AskForText(words) => {
                card.say(words);
                self.focus(Some(id.clone()));
            }
            Effect::Present => card.say(card.menu.prompt().words.without_origin()),
            Effect::Send(answer) => self.drive(id, by_key, board, |menu| hub.answer_from(menu, answer, now)),
            Effect::ShowDetails => match hub.details(id.clone()) {
                Ok(details) => {
                    if by_key {
                        hub.send(Call::Speech(Request::Say {
                            text: speech::details(&details),
                            speech: Speech::BySettings,
                        }));
                    }
                    (card.details, card.scroll, card.remark) = (Some(details), 0, None);
                }
                Err(error) => card.say(error.to_string()),
            },
            Effect::GoToAgent => {
                let session = card.menu.decision().session.clone();
                self.focus(None);
                hub.send(Call::GoTo(session));
            }
            Effect::NextDecision => {
                let others = board
                    .decisions
                    .iter()
                    .map(|decision| &decision.id)
                    .cycle()
                    .take(2 * board.decisions.len());
                match others.skip_while(|other| *other != id).nth(1).filter(|next| *next != id) {
                    Some(next) => self.open(next),
                    None => self
                        .drive(id, true, board, |_| vec![Effect::Say("Nothing else is waiting.".to_owned())]),
                }
            }
            Effect::Typed(_) | Effect::Erased(_) | Effect::StopSpeech | Effect::Listen => {}
        }
    }

    fn attend(&self, id: &DecisionId, attending: bool) {
        self.hub.send(Call::Attend { decision: id.clone(), attending });
    }
}

impl Card {
    fn say(&mut self, words: String) {
        self.remark = Some((self.remark.as_ref().map_or(0, |(count, _)| count + 1), words));
    }
}
