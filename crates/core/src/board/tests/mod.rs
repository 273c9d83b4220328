//! A board with a hand-wound clock, for the tests of this crate.

mod answers;
mod holds;
mod properties;
mod work;

use super::*;
use crate::action::{Action, Grant};
use crate::answer::{Answer, Refusal, Step, Verdict, Via};
use crate::decision::Decision;
use crate::presence::Focus;
use crate::request::{Hold, Lasts, Offer, Question, QuestionOption, Request, Subject};
use crate::tier::Rating;

#[derive(Default)]
pub struct Bench {
    pub board: Board,
    pub now: Now,
    pub outputs: Vec<Output>,
}

impl Bench {
    pub fn apply(&mut self, input: Input) {
        self.board.apply(input, self.now, &mut self.outputs);
    }

    pub fn report(&mut self, session: &str, event: AgentEvent) {
        self.report_rated(session, event, Ratings::default());
    }

    /// A command of this tier, with a critical standing grant.
    pub fn ask(&mut self, session: &str, id: &str, tier: Tier, hold: Hold) {
        let offers =
            vec![Offer { id: "always".into(), grants: vec![Grant::Everything], lasts: Lasts::ThisSession }];
        let subject = Subject::Permission { action: Action::Shell { command: "make".into() }, offers };
        let rating = |tier, summary: &str| Rating { tier, summary: summary.into() };
        let ratings = Ratings {
            action: Some(rating(tier, "Builds.")),
            effect: None,
            offers: vec![rating(Tier::Critical, "anything")],
        };
        self.report_rated(session, AgentEvent::Asked(request(id, hold, subject)), ratings);
    }

    /// The second question is multi-select.
    pub fn ask_questions(&mut self, id: &str) {
        let question = |text: &str, labels: [&str; 2], multi_select| Question {
            text: text.into(),
            options: labels
                .map(|label| QuestionOption { label: label.into(), description: None, preview: None })
                .into(),
            multi_select,
        };
        let questions =
            vec![question("Which?", ["2", "1"], false), question("And?", ["Auth", "Search"], true)];
        self.report("s", AgentEvent::Asked(request(id, Hold::Racing, Subject::Questions(questions))));
    }

    pub fn answer(&mut self, id: &str, choice: &str, step: Step, via: Via) -> Result<Verdict, Refusal> {
        self.board.answer(&Answer::choosing(id.into(), choice, step, via), self.now, &mut self.outputs)
    }

    pub fn see(&mut self, session: &str, focus: Focus, idle_seconds: u64) {
        let focus = vec![(SessionId::new("claude", session), focus)];
        self.apply(Input::Presence(Presence {
            idle_ms: Some(idle_seconds * 1000),
            do_not_disturb: false,
            focus,
        }));
    }

    /// Ticks at each deadline on the way, as the hub would.
    pub fn wait(&mut self, milliseconds: u64) {
        let end = self.now.elapsed + Duration::from_millis(milliseconds);
        while let Some(deadline) = self.board.next_deadline().filter(|deadline| *deadline <= end) {
            self.set_clock(deadline.max(self.now.elapsed));
            self.apply(Input::Tick);
            assert_ne!(self.board.next_deadline(), Some(deadline), "the hub would spin");
        }
        self.set_clock(end);
    }

    pub fn decision(&self, id: &str) -> Decision {
        self.board.snapshot(self.now).decision(&id.into()).expect("it is waiting").clone()
    }

    /// All since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        let event = |output| if let Output::Event(event) = output { Some(*event) } else { None };
        self.outputs.drain(..).filter_map(event).collect()
    }

    pub fn delivered(&self) -> Vec<&Reply> {
        self.outputs
            .iter()
            .filter_map(|output| if let Output::Deliver { reply, .. } = output { Some(reply) } else { None })
            .collect()
    }

    fn report_rated(&mut self, session: &str, event: AgentEvent, ratings: Ratings) {
        let facts = SessionFacts::new("claude", "Claude", session, "/code/shop".into());
        self.apply(Input::Session(facts.clone()));
        self.apply(Input::Agent { session: facts.id, event, ratings });
    }

    fn set_clock(&mut self, elapsed: Duration) {
        self.now = Now {
            elapsed,
            unix_ms: elapsed.as_millis() as u64,
            seconds_into_day: elapsed.as_secs() as u32 % 86_400,
        };
    }
}

fn request(id: &str, hold: Hold, subject: Subject) -> Request {
    Request { id: id.into(), cwd: "/code/shop".into(), from_subagent: false, hold, subject }
}
