//! The one key model: keys and time in, words and answers out. Every keyboard surface drives a [`Menu`].

mod prompt;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::time::Duration;

pub use self::prompt::{HELP, Prompt};
use crate::answer::{Answer, MAX_TEXT_BYTES, Pick, Step, Via};
use crate::decision::{Choice, Decision, Role};
use crate::text::sentence;
use crate::time::INPUT_GUARD;
use crate::wording;

/// A held key's first repeat can come after the guard, so a confirming Enter counts only if no repeat follows it.
const REPEAT_GAP: Duration = Duration::from_millis(250);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Key {
    Up,
    Down,
    Enter,
    Escape,
    Backspace,
    Tab,
    Char(char),
    /// Never a command: it counts only where text is being typed.
    Paste(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Effect {
    /// Show and speak [`Menu::prompt`].
    Present,
    /// Show and speak this at once, cutting off earlier speech.
    Say(String),
    /// Typing starts; `Typed` and `Erased` follow.
    AskForText(String),
    Typed(String),
    Erased(char),
    /// Pass a verdict that asks for confirmation to [`Menu::ask_to_confirm`], and a refusal to [`Menu::start_over`].
    Send(Answer),
    ShowDetails,
    StopSpeech,
    /// Open the microphone for this decision.
    Listen,
    GoToAgent,
    NextDecision,
}

#[derive(Debug, Clone)]
pub struct Menu {
    decision: Decision,
    via: Via,
    mode: Mode,
    /// Of the questions already answered.
    picks: Vec<Pick>,
    cursor: Option<usize>,
    ticked: BTreeSet<usize>,
    guarded_until: Duration,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Mode {
    Choosing,
    Typing { draft: String },
    Sent,
    Confirming { choice: String, pressed: Option<Duration> },
}

impl Menu {
    /// Nothing is selected, and keys that answer are ignored for half a second from `now`.
    pub fn new(decision: Decision, via: Via, now: Duration) -> Menu {
        let guarded_until = now + INPUT_GUARD;
        Menu {
            decision,
            via,
            mode: Mode::Choosing,
            picks: Vec::new(),
            cursor: None,
            ticked: BTreeSet::new(),
            guarded_until,
        }
    }

    pub fn press(&mut self, key: Key, now: Duration) -> Vec<Effect> {
        match self.mode {
            Mode::Choosing => self.press_while_choosing(&key, now),
            Mode::Typing { .. } => self.press_while_typing(key, now),
            Mode::Confirming { .. } => self.press_while_confirming(&key, now),
            Mode::Sent => Vec::new(),
        }
    }

    /// When [`Menu::tick`] next has something to do.
    pub fn deadline(&self) -> Option<Duration> {
        match self.mode {
            Mode::Confirming { pressed, .. } => pressed.map(|pressed| pressed + REPEAT_GAP),
            _ => None,
        }
    }

    pub fn tick(&mut self, now: Duration) -> Vec<Effect> {
        let is_due = self.deadline().is_some_and(|deadline| now >= deadline);
        let Mode::Confirming { choice, .. } = &self.mode else { return Vec::new() };
        if !is_due {
            return Vec::new();
        }
        let answer = Answer::choosing(self.decision.id.clone(), choice, Step::Second, self.via);
        self.mode = Mode::Sent;
        vec![Effect::Send(answer)]
    }

    /// The first step on `choice` is done, here or by voice.
    pub fn ask_to_confirm(&mut self, choice: &str, words: &str, now: Duration) -> Vec<Effect> {
        self.start_over(now);
        self.cursor = self.decision.choices.iter().position(|listed| listed.id == choice);
        self.mode = Mode::Confirming { choice: choice.to_owned(), pressed: None };
        vec![Effect::Say(format!("{words} Press Enter again to confirm, or Escape to go back."))]
    }

    /// A click on a choice. It commits at once, except among ticks. The caller guards against early clicks.
    pub fn click(&mut self, index: usize, now: Duration) -> Vec<Effect> {
        if self.mode != Mode::Choosing || index >= self.choices().len() {
            return Vec::new();
        }
        if self.is_multi_select() {
            return self.toggle(index);
        }
        self.cursor = Some(index);
        self.commit(now)
    }

    /// Ignores keys that answer for half a second more, as when the menu has just come to the front.
    pub fn guard(&mut self, now: Duration) {
        self.guarded_until = now + INPUT_GUARD;
    }

    pub fn start_over(&mut self, now: Duration) {
        *self = Menu::new(self.decision.clone(), self.via, now);
    }

    /// When a key would next count. None while an answer is on its way.
    pub fn ready_at(&self) -> Option<Duration> {
        (self.mode != Mode::Sent && self.deadline().is_none()).then_some(self.guarded_until)
    }

    pub fn decision(&self) -> &Decision {
        &self.decision
    }

    /// Of the question in hand.
    pub fn choices(&self) -> &[Choice] {
        self.decision.choices_at(self.step())
    }

    pub fn cursor(&self) -> Option<usize> {
        self.cursor
    }

    pub fn is_ticked(&self, index: usize) -> bool {
        self.ticked.contains(&index)
    }

    pub fn draft(&self) -> Option<&str> {
        if let Mode::Typing { draft } = &self.mode { Some(draft) } else { None }
    }

    pub fn is_confirming(&self) -> bool {
        matches!(self.mode, Mode::Confirming { .. })
    }

    /// Which of a batch's questions is in hand, from zero.
    pub fn step(&self) -> usize {
        self.picks.len().min(self.decision.steps() - 1)
    }

    pub fn is_multi_select(&self) -> bool {
        self.decision.is_multi_select(self.step())
    }

    fn press_while_choosing(&mut self, key: &Key, now: Duration) -> Vec<Effect> {
        if let Some(effect) = command(key) {
            return vec![effect];
        }
        let count = self.choices().len();
        if now < self.guarded_until {
            return Vec::new();
        }
        match *key {
            Key::Paste(_) => Vec::new(),
            _ if count == 0 => say(wording::answer_in_agent(&self.decision.words)),
            Key::Up | Key::Char('k' | 'K') => {
                self.move_to(self.cursor.map_or(count - 1, |at| (at + count - 1) % count))
            }
            Key::Down | Key::Char('j' | 'J') => self.move_to(self.cursor.map_or(0, |at| (at + 1) % count)),
            Key::Char(digit @ '0'..='9') => self.press_number(digit as usize - '0' as usize),
            Key::Char(' ') if self.is_multi_select() => {
                self.cursor.map_or_else(Vec::new, |at| self.toggle(at))
            }
            Key::Char('v' | 'V') if self.picks.is_empty() => vec![Effect::Listen],
            Key::Char('v' | 'V') => say("Finish these questions with the keys.".to_owned()),
            Key::Enter => self.commit(now),
            _ => Vec::new(),
        }
    }

    fn press_number(&mut self, number: usize) -> Vec<Effect> {
        match number.checked_sub(1).filter(|index| *index < self.choices().len()) {
            Some(index) if self.is_multi_select() => self.toggle(index),
            Some(index) => self.move_to(index),
            None => {
                // Otherwise the Enter that follows a slip would commit the choice before it.
                self.cursor = None;
                say(format!("There is no choice {number}."))
            }
        }
    }

    fn toggle(&mut self, index: usize) -> Vec<Effect> {
        if !self.ticked.remove(&index) {
            self.ticked.insert(index);
        }
        self.move_to(index)
    }

    fn move_to(&mut self, index: usize) -> Vec<Effect> {
        self.cursor = Some(index);
        let mark = match (self.is_multi_select(), self.is_ticked(index)) {
            (false, _) => "",
            (true, true) => ", ticked",
            (true, false) => ", not ticked",
        };
        let choices = self.choices();
        say(format!("{} of {}, {}{mark}", index + 1, choices.len(), wording::choice_line(&choices[index])))
    }

    fn chosen(&self) -> Vec<&Choice> {
        let cursor = self.cursor.filter(|_| !self.is_multi_select());
        self.ticked.iter().copied().chain(cursor).map(|index| &self.choices()[index]).collect()
    }

    fn commit(&mut self, now: Duration) -> Vec<Effect> {
        let chosen = self.chosen();
        if chosen.is_empty() {
            return say("Nothing is selected. Press a number, then Enter.".to_owned());
        }
        match chosen.iter().find_map(|choice| choice.text_prompt.clone()) {
            Some(prompt) => {
                self.mode = Mode::Typing { draft: String::new() };
                self.guarded_until = now + INPUT_GUARD;
                vec![Effect::AskForText(format!("{prompt}, then Enter. Escape goes back."))]
            }
            None => self.finish_step(None, now),
        }
    }

    fn finish_step(&mut self, text: Option<String>, now: Duration) -> Vec<Effect> {
        let chosen = self.chosen();
        // A typed answer is read back, but a denial's message must not be mistaken for the choice.
        let label = |choice: &&Choice| match &text {
            Some(text) if choice.text_prompt.is_some() && choice.role != Role::Deny => {
                crate::text::one_line(text, 200)
            }
            _ => choice.label.clone(),
        };
        let selected = format!("{} selected", chosen.iter().map(label).collect::<Vec<_>>().join(", "));
        let choices = chosen.iter().map(|choice| choice.id.clone()).collect();
        self.picks.push(Pick { choices, text });
        let next = if self.picks.len() < self.decision.steps() {
            (self.mode, self.cursor, self.guarded_until) = (Mode::Choosing, None, now + INPUT_GUARD);
            self.ticked.clear();
            Effect::Present
        } else {
            self.mode = Mode::Sent;
            let (decision, picks) = (self.decision.id.clone(), self.picks.clone());
            Effect::Send(Answer { decision, picks, step: Step::First, via: self.via })
        };
        vec![Effect::Say(sentence(&selected)), next]
    }

    fn press_while_typing(&mut self, key: Key, now: Duration) -> Vec<Effect> {
        let Mode::Typing { draft } = &mut self.mode else { return Vec::new() };
        let more = match key {
            Key::Char(character) => character.to_string(),
            Key::Paste(text) => text.replace("\r\n", "\n").replace('\r', "\n"),
            Key::Backspace => return draft.pop().map(Effect::Erased).into_iter().collect(),
            Key::Enter if draft.trim().is_empty() && now < self.guarded_until => return Vec::new(),
            Key::Enter if draft.trim().is_empty() && !self.decision.questions.is_empty() => {
                return say("Type an answer first, or press Escape to go back.".to_owned());
            }
            Key::Enter => {
                let text = Some(std::mem::take(draft)).filter(|text| !text.trim().is_empty());
                return self.finish_step(text, now);
            }
            Key::Escape => {
                self.mode = Mode::Choosing;
                return say("Back to the choices.".to_owned());
            }
            Key::Up | Key::Down | Key::Tab => return Vec::new(),
        };
        if draft.len() + more.len() > MAX_TEXT_BYTES {
            return say("That would be over the limit of 1 MB.".to_owned());
        }
        draft.push_str(&more);
        vec![Effect::Typed(more)]
    }

    fn press_while_confirming(&mut self, key: &Key, now: Duration) -> Vec<Effect> {
        let Mode::Confirming { pressed, .. } = &mut self.mode else { return Vec::new() };
        let was_pressed = pressed.take().is_some();
        match key {
            Key::Enter if was_pressed || now < self.guarded_until => {
                self.guarded_until = now + INPUT_GUARD;
                let advice = "Not confirmed: Enter was held or doubled. Press it once.";
                if was_pressed { say(advice.to_owned()) } else { Vec::new() }
            }
            Key::Enter => {
                *pressed = Some(now);
                Vec::new()
            }
            Key::Char('d' | 'D') => vec![Effect::ShowDetails],
            // Any other key steps back, and then means what it would have meant among the choices.
            _ => {
                (self.mode, self.cursor, self.guarded_until) = (Mode::Choosing, None, now);
                let mut effects = say("Not confirmed.".to_owned());
                if *key != Key::Escape {
                    effects.extend(self.press_while_choosing(key, now));
                }
                effects
            }
        }
    }
}

/// The keys that answer nothing, and so need no guard.
fn command(key: &Key) -> Option<Effect> {
    Some(match key {
        Key::Char('d' | 'D') => Effect::ShowDetails,
        Key::Char('r' | 'R') => Effect::Present,
        Key::Char('o' | 'O') => Effect::GoToAgent,
        Key::Char('n' | 'N') | Key::Tab => Effect::NextDecision,
        Key::Char('h' | 'H' | '?') => Effect::Say(HELP.to_owned()),
        Key::Escape => Effect::StopSpeech,
        _ => return None,
    })
}

fn say(words: String) -> Vec<Effect> {
    vec![Effect::Say(words)]
}
