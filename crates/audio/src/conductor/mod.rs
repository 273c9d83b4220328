//! What is heard, and in which order. Events and outcomes go in, orders come out, and nothing here does I/O.

mod listening;
mod queueing;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::Duration;

use beckon_core::action::Details;
use beckon_core::answer::{Answer, Verdict};
use beckon_core::event::Snapshot;
use beckon_core::ids::{AlertId, ClientId, DecisionId, SessionId};
use beckon_core::session::Speech;
use beckon_core::settings::Settings;
use beckon_core::settings::speech::{Route, Verbosity};
use beckon_core::speech::{self, Listening, Manner, Report};
use beckon_protocol::messages::Call;

use self::listening::Dialogue;
use crate::earcons::Sound;
use crate::recognition::Heard;

#[derive(Debug, Clone)]
pub enum Order {
    /// This, `Answer` and `FetchDetails` each get one outcome.
    Perform(Act),
    Answer(Answer),
    FetchDetails(DecisionId),
    /// Cuts short the act in hand, which still gets its outcome.
    Cancel,
    LoadModel,
    Tell(Call),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Act {
    Play(Sound),
    /// In the system's voice.
    Speak(String),
    /// Through the screen reader's own interface.
    TellReader(String),
    /// Waits this long for speech to begin.
    Listen(Duration),
    /// The same, while a short tone says that an answer was understood.
    Acknowledge(Duration),
    Dictate,
}

#[derive(Debug, Clone)]
pub enum Outcome {
    Done,
    /// Words for the user.
    Failed(String),
    /// None if nobody spoke.
    Heard(Option<Heard>),
    Verdict(Result<Verdict, String>),
    Details(Details),
}

pub struct Conductor {
    pub settings: Settings,
    pub has_reader: bool,
    board: Snapshot,
    /// By rank, then in order of arrival.
    queue: VecDeque<Item>,
    /// The item in hand, and the step of it that has no outcome yet.
    current: Option<(Item, Step)>,
    /// A cancelled step has still to end.
    is_cancelling: bool,
    orders: VecDeque<Order>,
    /// Decisions that the user has heard, or begun to.
    spoken: HashMap<DecisionId, Speech>,
    /// The one of them that was spoken last, which is the one to repeat.
    last_spoken: Option<DecisionId>,
    /// A missing voice is said once, not at every key.
    complaints: HashSet<String>,
}

#[derive(Debug, Clone)]
struct Item {
    rank: Rank,
    alert: Option<AlertId>,
    decision: Option<DecisionId>,
    speech: Speech,
    /// An announcement that a count can stand for.
    is_routine: bool,
    steps: VecDeque<Step>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// In reply to a key or a word.
    Prompted,
    Decision,
    Notice,
}

#[derive(Debug, Clone, PartialEq)]
enum Step {
    Play(Sound),
    /// `is_shown` where the surface with the keyboard prints it, for a screen reader to find.
    Say {
        text: String,
        is_shown: bool,
    },
    /// Worded at the last moment, by who has the keyboard then.
    Present(Dialogue),
    Listen(Dialogue),
    /// A moment in which to take a spoken answer back.
    Grace(Answer),
    Send(Answer),
    ReadDetails(Dialogue),
    Dictate(ClientId),
}

impl Conductor {
    pub fn new(settings: Settings) -> Conductor {
        Conductor {
            settings,
            has_reader: false,
            board: Snapshot::default(),
            queue: VecDeque::new(),
            current: None,
            is_cancelling: false,
            orders: VecDeque::new(),
            spoken: HashMap::new(),
            last_spoken: None,
            complaints: HashSet::new(),
        }
    }

    pub fn is_busy(&self) -> bool {
        self.current.is_some() || self.is_cancelling || !self.queue.is_empty()
    }

    pub fn next_order(&mut self) -> Option<Order> {
        while self.orders.is_empty() && self.current.is_none() && !self.is_cancelling {
            self.merge_burst();
            let item = self.queue.pop_front()?;
            self.attend(&item, true);
            self.advance(item);
        }
        self.orders.pop_front()
    }

    pub fn on_done(&mut self, outcome: Outcome) {
        if std::mem::take(&mut self.is_cancelling) {
            return;
        }
        let Some((mut item, step)) = self.current.take() else { return };
        let follow = match (step, outcome) {
            (Step::Say { text, .. }, Outcome::Failed(_)) if self.route() == Route::Reader => {
                self.report(Report::Notify { alert: item.alert.clone(), text });
                Vec::new()
            }
            (Step::Say { .. }, Outcome::Failed(why)) => {
                self.complain(why);
                // The microphone must not open for something that the user has not heard.
                item.steps.clear();
                Vec::new()
            }
            (step, outcome) => self.after_listening(step, outcome, &mut item),
        };
        follow.into_iter().rev().for_each(|step| item.steps.push_front(step));
        self.advance(item);
    }

    /// Starts the item's next step that has anything to do.
    fn advance(&mut self, mut item: Item) {
        while let Some(mut step) = item.steps.pop_front() {
            if let Step::Present(dialogue) = &step {
                let Some(worded) = self.present(dialogue, &mut item) else { continue };
                step = worded;
            }
            let order = match &step {
                Step::Play(sound) => Some(Order::Perform(Act::Play(*sound))),
                Step::Say { text, is_shown } => self.say(text, *is_shown, &item),
                _ => self.start_listening(&step, &item),
            };
            if let Some(order) = order {
                self.orders.push_back(order);
                self.current = Some((item, step));
                return;
            }
        }
        self.attend(&item, false);
    }

    fn present(&mut self, dialogue: &Dialogue, item: &mut Item) -> Option<Step> {
        let decision = self.board.decision(item.decision.as_ref()?).filter(|_| self.speaks(item.speech))?;
        let keyboard = self.board.keyboard.as_ref().filter(|keyboard| keyboard.shows(&decision.session));
        let manner = Manner {
            keys: keyboard.is_some_and(|keyboard| {
                !keyboard.has_draft && keyboard.decision.as_ref().is_none_or(|id| *id == decision.id)
            }),
            voice: !decision.choices.is_empty() && dialogue.is_spoken && self.listens_unasked(),
            names_project: self.board.sessions.len() > 1,
            hints: self.settings.speech.verbosity == Verbosity::Full,
        };
        let text = speech::decision(decision, dialogue.step, manner);
        let is_shown = keyboard.is_some_and(|keyboard| manner.keys || keyboard.prints_all());
        self.spoken.insert(decision.id.clone(), item.speech);
        self.last_spoken = Some(decision.id.clone());
        if manner.voice {
            self.orders.push_back(Order::LoadModel);
            dialogue.listen().into_iter().rev().for_each(|step| item.steps.push_front(step));
        }
        Some(Step::Say { text, is_shown })
    }

    fn say(&mut self, text: &str, is_shown: bool, item: &Item) -> Option<Order> {
        match self.route() {
            _ if !self.speaks(item.speech) => None,
            Route::Reader | Route::Notification if is_shown => None,
            Route::Reader => Some(Order::Perform(Act::TellReader(text.to_owned()))),
            Route::Notification => {
                self.report(Report::Notify { alert: item.alert.clone(), text: text.to_owned() });
                None
            }
            Route::System | Route::Auto => Some(Order::Perform(Act::Speak(text.to_owned()))),
        }
    }

    /// Stops the step in hand, and returns its item with that step put back.
    fn cut_off(&mut self) -> Option<Item> {
        let (mut item, step) = self.current.take()?;
        self.orders.push_back(Order::Cancel);
        self.is_cancelling = true;
        self.attend(&item, false);
        if matches!(step, Step::Listen(_) | Step::Grace(_) | Step::Dictate(_)) {
            self.show_listening(None);
        }
        item.steps.push_front(step);
        Some(item)
    }

    /// While a decision is being spoken or listened for, a hook that hides the agent's prompt is not let go.
    fn attend(&mut self, item: &Item, attending: bool) {
        if let Some(decision) = item.decision.clone().filter(|_| self.speaks(item.speech)) {
            self.orders.push_back(Order::Tell(Call::Attend { decision, attending }));
        }
    }

    fn show_listening(&mut self, listening: Option<Listening>) {
        self.report(Report::Listening(listening));
    }

    fn complain(&mut self, why: String) {
        if self.complaints.insert(why.clone()) {
            self.report(Report::Remark(why));
        }
    }

    fn report(&mut self, report: Report) {
        self.orders.push_back(Order::Tell(Call::Audio(report)));
    }

    fn speaks(&self, speech: Speech) -> bool {
        self.settings.speaks(speech).unwrap_or(self.has_reader)
    }

    fn route(&self) -> Route {
        self.settings.speech.route.resolved(self.has_reader)
    }

    /// We cannot tell when a screen reader has stopped talking, and it must never be taken for the user.
    fn listens_unasked(&self) -> bool {
        let voice = &self.settings.voice;
        voice.enabled && !voice.only_on_key && !self.settings.speech.route.involves_reader(self.has_reader)
    }
}

impl Item {
    fn new(rank: Rank, speech: Speech, steps: impl IntoIterator<Item = Step>) -> Item {
        Item {
            rank,
            alert: None,
            decision: None,
            speech,
            is_routine: false,
            steps: steps.into_iter().collect(),
        }
    }

    fn about(self, decision: &DecisionId) -> Item {
        Item { decision: Some(decision.clone()), ..self }
    }
}
