//! What each event adds to the queue, or takes from it.

use beckon_core::alert::Announcement;
use beckon_core::event::{Event, Resolution};
use beckon_core::speech::{Job, Request};
use beckon_core::wording;

use super::*;

const VOICE_IS_OFF: &str = "Voice is off. `beckon voice on` turns it on.";
/// Past this, the oldest notices are dropped. They stay on the board as text.
const QUEUE_LIMIT: usize = 200;
const BURST: usize = 3;

impl Conductor {
    pub fn on_event(&mut self, event: &Event) {
        self.board.apply(event);
        match event {
            Event::Announce(announcement) => self.announce(announcement),
            Event::Resolved(resolution) => self.on_resolved(resolution),
            Event::Changed { decision } => {
                // Its choices are gone, so there is nothing left to listen for.
                let was_listening =
                    self.drop_where(|item| item.listens() && item.decision.as_ref() == Some(&decision.id));
                if was_listening {
                    let again = [Step::Present(Dialogue::by_keys(0))];
                    self.enqueue(
                        Item::new(Rank::Decision, self.speech_of(&decision.session), again)
                            .about(&decision.id),
                    );
                }
            }
            Event::Audio { job: Job::Asked { by, request } } => self.on_request(*by, request),
            Event::Audio { job: Job::Repeat { decision, text, is_printed } } => self.cut_in(match decision {
                Some(newest) if !(*is_printed && self.has_reader) => {
                    let still_waits = |id: &&DecisionId| self.board.decision(id).is_some();
                    let id = self.last_spoken.as_ref().filter(still_waits).unwrap_or(newest);
                    Item::new(Rank::Prompted, Speech::On, [Step::Present(Dialogue::spoken())]).about(id)
                }
                _ => Item::new(
                    Rank::Prompted,
                    Speech::On,
                    [Step::Say { text: text.clone(), is_shown: *is_printed }],
                ),
            }),
            Event::Audio { job: Job::Tick } if !self.is_busy() => {
                self.enqueue(Item::new(Rank::Notice, Speech::Off, [Step::Play(Sound::Tick)]))
            }
            Event::Audio { job: Job::Hush } => {
                self.drop_where(|_| true);
            }
            Event::SettingsChanged if !self.settings.voice.enabled => {
                self.drop_where(Item::listens);
            }
            _ => {}
        }
    }

    fn announce(&mut self, Announcement { alert, sound, speech }: &Announcement) {
        let rank = if alert.kind.is_decision() { Rank::Decision } else { Rank::Notice };
        let is_shown = self
            .board
            .keyboard
            .as_ref()
            .is_some_and(|keyboard| keyboard.prints_all() && keyboard.shows(&alert.session));
        let words = match &alert.decision {
            Some(_) => Step::Present(Dialogue::spoken()),
            None => Step::Say { text: speech::notice(&alert.words, self.board.sessions.len() > 1), is_shown },
        };
        let steps = sound
            .map(|earcon| Step::Play(Sound::Earcon(earcon)))
            .into_iter()
            .chain(self.speaks(*speech).then_some(words));
        let item = Item {
            alert: Some(alert.id.clone()),
            decision: alert.decision.clone(),
            is_routine: self.speaks(*speech) && (alert.decision.is_some() || !alert.is_urgent()),
            ..Item::new(rank, *speech, steps)
        };
        // A burst of one sound says no more than two of it.
        let is_repeat = !self.speaks(*speech) && self.queue.iter().any(|queued| queued.steps == item.steps);
        if !is_repeat && !item.steps.is_empty() {
            self.enqueue(item);
        }
    }

    /// Those that have piled up become one count. Each decision stays on the board, for `beckon next`.
    pub(super) fn merge_burst(&mut self) {
        let Some((rank, speech)) = self.queue.front().map(|next| (next.rank, next.speech)) else { return };
        let is_in_burst = |item: &Item| item.is_routine && item.rank == rank;
        let count = self.queue.iter().filter(|item| is_in_burst(item)).count();
        if count < BURST || !is_in_burst(&self.queue[0]) {
            return;
        }
        self.queue.retain(|item| !is_in_burst(item));
        let needy: HashSet<_> = self.board.decisions.iter().map(|decision| &decision.session).collect();
        let text = match rank {
            Rank::Decision => {
                format!("{} Go through them with beckon next.", wording::agents_need_you(needy.len()))
            }
            _ => format!("{count} more agents finished."),
        };
        self.queue.push_front(Item::new(rank, speech, [Step::Say { text, is_shown: false }]));
    }

    fn on_resolved(&mut self, resolution: &Resolution) {
        let id = &resolution.id;
        let was_in_hand = self.drop_where(|item| item.decision.as_ref() == Some(id));
        let keyboard = self.board.keyboard.as_ref();
        // The surface that took the keys has said "Allow selected", and the agent's own dialog needs no echo.
        let is_known = match resolution.via {
            Some(via) => keyboard.is_some_and(|keyboard| keyboard.via == via),
            None => !was_in_hand,
        };
        let is_shown = keyboard.is_some_and(|keyboard| keyboard.prints_all() && keyboard.session.is_none());
        if let Some(heard_as) = self.spoken.remove(id).filter(|_| !is_known) {
            self.enqueue(Item::new(
                Rank::Prompted,
                heard_as,
                [Step::Say { text: resolution.outcome.clone(), is_shown }],
            ));
        }
    }

    fn on_request(&mut self, by: ClientId, request: &Request) {
        match request {
            Request::Say { text, speech } if self.speaks(*speech) => {
                let is_shown = self.board.keyboard.is_some();
                self.cut_in(Item::new(Rank::Prompted, *speech, [Step::Say { text: text.clone(), is_shown }]));
            }
            Request::Present { decision, step, speech, cut_in } if self.speaks(*speech) => {
                let dialogue = if *step == 0 { Dialogue::spoken() } else { Dialogue::by_keys(*step) };
                self.drop_where(|item| item.decision.as_ref() == Some(decision));
                let item = Item::new(Rank::Prompted, *speech, [Step::Present(dialogue)]).about(decision);
                if *cut_in { self.cut_in(item) } else { self.enqueue(item) }
            }
            Request::Reply { session, text, speech } => {
                let is_shown = self
                    .board
                    .keyboard
                    .as_ref()
                    .is_some_and(|keyboard| keyboard.prints_all() && keyboard.shows(session));
                let steps = text.lines().map(|line| Step::Say { text: line.to_owned(), is_shown });
                self.enqueue(Item::new(Rank::Notice, *speech, steps));
            }
            Request::Listen(decision) if self.settings.voice.enabled => {
                self.drop_where(|item| item.decision.as_ref() == Some(decision));
                self.orders.push_back(Order::LoadModel);
                self.cut_in(
                    Item::new(Rank::Prompted, Speech::BySettings, Dialogue::spoken().listen())
                        .about(decision),
                );
            }
            Request::Listen(_) => self.report(Report::Remark(VOICE_IS_OFF.to_owned())),
            Request::Dictate if !self.settings.voice.enabled => {
                self.report(Report::Dictated { to: by, text: Err(VOICE_IS_OFF.to_owned()) })
            }
            // The second press of the key ends it early, and keeps what was said.
            Request::Dictate if matches!(self.current, Some((_, Step::Dictate(_)))) => {
                self.orders.push_back(Order::Cancel)
            }
            Request::Dictate => {
                self.orders.push_back(Order::LoadModel);
                self.cut_in(Item::new(
                    Rank::Prompted,
                    Speech::On,
                    [Step::Play(Sound::MicrophoneOpens), Step::Dictate(by)],
                ));
            }
            Request::Stop => {
                if matches!(self.current, Some((_, Step::Grace(_)))) {
                    self.report(Report::Remark(listening::CANCELLED.to_owned()));
                }
                self.drop_where(|_| true);
            }
            _ => {}
        }
    }

    /// A decision does not wait for a notice to end.
    fn enqueue(&mut self, item: Item) {
        let outranks = self
            .current
            .as_ref()
            .is_some_and(|(current, _)| current.rank == Rank::Notice && item.rank < Rank::Notice);
        if outranks && let Some(cut) = self.cut_off() {
            self.put_back(cut);
        }
        let place = self.queue.partition_point(|queued| queued.rank <= item.rank);
        self.queue.insert(place, item);
        if self.queue.len() > QUEUE_LIMIT {
            self.queue.remove(self.queue.partition_point(|queued| queued.rank < Rank::Notice));
        }
    }

    /// A key cuts off what was being said. Another decision's announcement starts again afterwards.
    fn cut_in(&mut self, item: Item) {
        let in_menu = self.board.keyboard.as_ref().and_then(|keyboard| keyboard.decision.clone());
        let is_stale = |other: &Item| {
            other.rank == Rank::Prompted
                || (other.decision.is_some() && [&in_menu, &item.decision].contains(&&other.decision))
        };
        self.drop_where(is_stale);
        if let Some(cut) = self.cut_off().filter(|cut| cut.rank == Rank::Decision) {
            let again = cut.decision.as_ref().map(|_| VecDeque::from([Step::Present(Dialogue::spoken())]));
            self.put_back(Item { steps: again.unwrap_or(cut.steps), ..cut });
        }
        self.queue.push_front(item);
    }

    fn put_back(&mut self, item: Item) {
        self.queue.insert(self.queue.partition_point(|queued| queued.rank < item.rank), item);
    }

    /// Whether the item in hand was one of them.
    fn drop_where(&mut self, is_over: impl Fn(&Item) -> bool) -> bool {
        let is_in_hand = self.current.as_ref().is_some_and(|(item, step)| {
            let mut whole = item.clone();
            whole.steps.push_front(step.clone());
            is_over(&whole)
        });
        let mut dropped: Vec<Item> =
            if is_in_hand { self.cut_off().into_iter().collect() } else { Vec::new() };
        let (over, kept) = std::mem::take(&mut self.queue).into_iter().partition::<VecDeque<_>, _>(is_over);
        dropped.extend(over);
        self.queue = kept;
        for step in dropped.into_iter().flat_map(|item| item.steps) {
            if let Step::Dictate(to) = step {
                self.report(Report::Dictated { to, text: Err("Dictation was cancelled.".to_owned()) });
            }
        }
        is_in_hand
    }

    fn speech_of(&self, session: &SessionId) -> Speech {
        self.board.session(session).map_or(Speech::BySettings, |session| session.facts.speech)
    }
}

impl Item {
    fn listens(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Listen(_) | Step::Grace(_) | Step::Dictate(_)))
    }
}
