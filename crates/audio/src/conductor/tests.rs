//! A real board and a conductor, with a transcript in place of speaker and microphone.

use beckon_core::action::Action;
use beckon_core::answer::{Step as GateStep, Via};
use beckon_core::board::{Board, Input, Output};
use beckon_core::request::{AgentEvent, Hold, Question, QuestionOption, Reply, Request, Subject};
use beckon_core::session::SessionFacts;
use beckon_core::settings::speech::Switch;
use beckon_core::speech::{Keyboard, Request as Asked};
use beckon_core::tier::{Rating, Tier};
use beckon_core::time::Now;
use beckon_core::wording::Ratings;

use super::*;

struct Room {
    board: Board,
    conductor: Conductor,
    now: Now,
    /// The act that has begun and not ended.
    in_hand: Option<Act>,
    transcript: Vec<String>,
    delivered: Vec<Reply>,
}

impl Room {
    fn new(change: impl FnOnce(&mut Settings)) -> Room {
        let mut settings = Settings::default();
        settings.speech.enabled = Switch::On;
        change(&mut settings);
        let (board, conductor) = (Board::default(), Conductor::new(settings));
        Room {
            board,
            conductor,
            now: Now::default(),
            in_hand: None,
            transcript: Vec::new(),
            delivered: Vec::new(),
        }
    }

    fn with_voice() -> Room {
        Room::new(|settings| settings.voice.enabled = true)
    }

    fn report(&mut self, project: &str, event: AgentEvent, tier: Tier) {
        let facts = SessionFacts::new("claude", "Claude", project, format!("/{project}"));
        let ratings =
            Ratings { action: Some(Rating { tier, summary: "Builds.".into() }), ..Ratings::default() };
        self.change(|board, now, outputs| {
            board.apply(Input::Session(facts.clone()), now, outputs);
            board.apply(Input::Agent { session: facts.id, event, ratings }, now, outputs);
        });
        self.now.elapsed += Duration::from_secs(1);
        self.change(|board, now, outputs| board.apply(Input::Tick, now, outputs));
    }

    fn ask(&mut self, project: &str, tier: Tier) {
        self.ask_about(
            project,
            Subject::Permission { action: Action::Shell { command: "make".into() }, offers: Vec::new() },
            tier,
        );
    }

    fn ask_about(&mut self, project: &str, subject: Subject, tier: Tier) {
        let request = Request {
            id: project.into(),
            cwd: "/".into(),
            from_subagent: false,
            hold: Hold::Racing,
            subject,
        };
        self.report(project, AgentEvent::Asked(request), tier);
    }

    fn request(&mut self, request: Asked) {
        self.change(|board, now, outputs| drop(board.speak(ClientId(1), request, now, outputs)));
    }

    fn take_keyboard(&mut self) {
        self.request(Asked::Keyboard(Some(Keyboard {
            decision: None,
            session: None,
            via: Via::Terminal,
            has_draft: false,
        })));
    }

    fn change(&mut self, change: impl FnOnce(&mut Board, Now, &mut Vec<Output>)) {
        let mut outputs = Vec::new();
        change(&mut self.board, self.now, &mut outputs);
        for output in outputs {
            match output {
                Output::Event(event) => self.conductor.on_event(&event),
                Output::Deliver { reply, .. } => self.delivered.push(reply),
                _ => {}
            }
        }
        while let Some(order) = self.conductor.next_order() {
            self.obey(order);
        }
    }

    fn obey(&mut self, order: Order) {
        match order {
            Order::Perform(act) => {
                self.transcript.push(match &act {
                    Act::Play(Sound::Earcon(_)) => "(earcon)".into(),
                    Act::Play(_) => "(tone)".into(),
                    Act::Speak(text) => text.clone(),
                    Act::TellReader(text) => format!("(reader) {text}"),
                    Act::Listen(_) | Act::Dictate => "(microphone)".into(),
                    Act::Acknowledge(_) => "(tone) (microphone)".into(),
                });
                assert_eq!(self.in_hand.replace(act), None, "two acts at once");
            }
            Order::Cancel => {
                self.transcript.push("(cut)".into());
                self.in_hand = None;
                self.conductor.on_done(Outcome::Done);
            }
            Order::Answer(answer) => {
                let mut outputs = Vec::new();
                let verdict = self.board.answer(&answer, self.now, &mut outputs);
                self.conductor.on_done(Outcome::Verdict(verdict.map_err(|refusal| refusal.to_string())));
                self.change(|_, _, all| all.extend(outputs));
            }
            _ => {}
        }
    }

    fn finish_act(&mut self, outcome: Outcome) {
        self.in_hand = None;
        self.conductor.on_done(outcome);
        self.change(|_, _, _| {});
    }

    /// Plays everything out, saying these things whenever the microphone is open. A `~` marks a mumble.
    #[track_caller]
    fn check(&mut self, said: &[&str], expected: &str) {
        let mut said = said.iter();
        while let Some(act) = &self.in_hand {
            let heard =
                |text: &&str| Heard { text: text.replace('~', ""), is_confident: !text.contains('~') };
            let is_listening = matches!(act, Act::Listen(_) | Act::Acknowledge(_) | Act::Dictate);
            self.finish_act(if is_listening {
                Outcome::Heard(said.next().map(heard))
            } else {
                Outcome::Done
            });
        }
        assert_eq!(std::mem::take(&mut self.transcript).join(" "), expected);
    }
}

const ASKED: &str = "(earcon) Permission needed. Medium risk. Builds.";
const LISTENS: &str = "Say yes or no after the tone. (tone) (microphone)";

#[test]
fn numbers_are_spoken_only_while_a_beckon_surface_has_the_keyboard() {
    let mut room = Room::new(|_| {});
    room.ask("shop", Tier::Medium);
    room.check(&[], &format!("{ASKED} Answer with beckon next."));
    let mut room = Room::new(|settings| settings.speech.verbosity = Verbosity::Brief);
    room.take_keyboard();
    room.ask("shop", Tier::Medium);
    room.check(&[], &format!("{ASKED} 1, Allow. 2, Deny. 3, Deny with a message."));
}

#[test]
fn decisions_queue_go_before_notices_and_name_their_projects() {
    let mut room = Room::new(|settings| settings.speech.verbosity = Verbosity::Brief);
    room.report("blog", AgentEvent::Finished { reply: "Done".into() }, Tier::Low);
    room.finish_act(Outcome::Done);
    room.ask("shop", Tier::Medium);
    room.ask("api", Tier::Medium);
    let notice = "Claude finished. Done.";
    room.check(
        &[],
        &format!("(earcon) {notice} (cut) {ASKED} Claude in shop. {ASKED} Claude in api. {notice}"),
    );
}

#[test]
fn an_answer_from_elsewhere_cuts_the_speech_and_says_so() {
    let mut room = Room::with_voice();
    room.ask("shop", Tier::Medium);
    room.finish_act(Outcome::Done);
    let answer = Answer::choosing("shop".into(), "deny", GateStep::First, Via::Phone);
    room.change(|board, now, outputs| drop(board.answer(&answer, now, outputs)));
    room.check(&["Yes."], &format!("{ASKED} Say yes or no after the tone. (cut) Deny sent from the phone."));
}

#[test]
fn a_key_speaks_at_once_and_escape_stops_everything() {
    let mut room = Room::with_voice();
    room.request(Asked::Keyboard(Some(Keyboard {
        decision: Some("shop".into()),
        session: None,
        via: Via::Terminal,
        has_draft: false,
    })));
    room.ask("shop", Tier::Medium);
    room.request(Asked::Say { text: "2 of 3, Deny".into(), speech: Speech::BySettings });
    room.request(Asked::Stop);
    room.check(&["Yes."], "(earcon) (cut) 2 of 3, Deny (cut)");
}

#[test]
fn a_yes_allows_after_a_moment_in_which_anything_else_takes_it_back() {
    for (said, ending, allowed) in
        [(&["Yes."][..], "Allow sent by voice.", 1), (&["Yes.", "~Wait"], listening::CANCELLED, 0)]
    {
        let mut room = Room::with_voice();
        room.ask("shop", Tier::Medium);
        room.check(said, &format!("{ASKED} {LISTENS} (tone) (microphone) {ending}"));
        assert_eq!(room.delivered.len(), allowed);
    }
}

#[test]
fn doubt_asks_again_but_not_for_ever() {
    let mut room = Room::with_voice();
    room.ask("shop", Tier::Medium);
    let again = format!("I did not catch that. {LISTENS} ").repeat(3);
    let expected = format!("{ASKED} {LISTENS} {again}No answer was taken. Use the keys, or beckon repeat.");
    room.check(&["~Yes.", "Yes, no wait.", "One.", "Don't allow.", "Yes."], &expected);
    assert_eq!(room.delivered, []);
}

#[test]
fn a_yes_to_high_risk_only_brings_up_the_confirmation() {
    let mut room = Room::with_voice();
    room.ask("shop", Tier::Critical);
    let refusal =
        "Critical risk. Builds. Voice alone cannot allow this. Confirm on the alert, or with beckon next.";
    room.check(
        &["Yes.", "Yes."],
        &format!("(earcon) Permission needed. Critical risk. Builds. {LISTENS} (tone) {refusal}"),
    );
    assert_eq!(room.delivered, []);
}

#[test]
fn a_batch_is_answered_by_numbers_and_labels() {
    let mut room =
        Room::new(|settings| (settings.voice.enabled, settings.speech.verbosity) = (true, Verbosity::Brief));
    let option = |label: &str| QuestionOption { label: label.into(), description: None, preview: None };
    let question = |multi_select| Question {
        text: "Which?".into(),
        options: vec![option("Yes"), option("Later")],
        multi_select,
    };
    room.ask_about("shop", Subject::Questions(vec![question(false), question(true)]), Tier::Low);
    let options = "Which? 1, Yes. 2, Later. (tone) (microphone)";
    let expected = format!(
        "(earcon) Claude is asking. Question 1 of 2: {options} Yes selected. Question 2 of 2: {options} \
        Yes, Later selected. (tone) (microphone) Answer sent by voice."
    );
    room.check(&["Yes.", "One and two."], &expected);
    assert_eq!(
        room.delivered,
        [Reply::Answers(vec![vec!["Yes".into()], vec!["Yes".into(), "Later".into()]])]
    );
}

#[test]
fn a_screen_reader_gets_it_once_and_the_microphone_waits_for_a_key() {
    let mut room =
        Room::new(|settings| (settings.voice.enabled, settings.speech.enabled) = (true, Switch::Auto));
    room.conductor.has_reader = true;
    room.ask("shop", Tier::Medium);
    room.check(
        &["Yes."],
        "(earcon) (reader) Permission needed. Medium risk. Builds. Answer with beckon next.",
    );
    room.take_keyboard();
    room.ask("api", Tier::Medium);
    room.check(&["Yes."], "(earcon)");
    room.request(Asked::Listen("api".into()));
    room.check(&["No."], "(tone) (microphone) (tone)");
    assert_eq!(room.delivered, [Reply::Deny { message: None }]);
}

#[test]
fn the_microphone_stays_shut_if_the_decision_could_not_be_spoken() {
    let mut room = Room::with_voice();
    room.ask("shop", Tier::Medium);
    room.finish_act(Outcome::Done);
    room.finish_act(Outcome::Failed("There is no voice.".into()));
    room.check(&["Yes."], &format!("{ASKED} Say yes or no after the tone."));
}

#[test]
fn a_burst_becomes_one_count_and_drops_no_decision() {
    let mut room = Room::new(|settings| settings.speech.verbosity = Verbosity::Brief);
    ["a", "b", "c", "d", "e"].into_iter().for_each(|project| room.ask(project, Tier::Medium));
    room.check(&[], &format!("{ASKED} Claude in a. 5 agents need you. Go through them with beckon next."));
    assert_eq!(room.board.snapshot(room.now).decisions.len(), 5);
}
