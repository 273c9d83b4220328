//! Answering by voice. Only a whole, confident word allows, and doubt asks again.

use beckon_core::answer::{Pick, Step as GateStep, Via};
use beckon_core::decision::{Choice, Decision};
use beckon_core::speech::Command;
use beckon_core::text::sentence;

use super::*;

pub(super) const CANCELLED: &str = "Cancelled. Nothing was sent.";
/// How long after a "yes" any other sound takes it back.
const GRACE: Duration = Duration::from_secs(1);
/// So that a talking room or a radio cannot keep the microphone open.
const MOST_TURNS: u32 = 4;

/// Where a spoken exchange about one decision has got to.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Dialogue {
    /// Which of a batch's questions is in hand.
    pub step: usize,
    /// False where a keyboard holds the earlier answers of the batch.
    pub is_spoken: bool,
    picks: Vec<Pick>,
    turns: u32,
}

impl Dialogue {
    pub fn spoken() -> Dialogue {
        Dialogue { is_spoken: true, ..Dialogue::default() }
    }

    pub fn by_keys(step: usize) -> Dialogue {
        Dialogue { step, ..Dialogue::default() }
    }

    pub fn listen(&self) -> [Step; 2] {
        [Step::Play(Sound::MicrophoneOpens), Step::Listen(self.clone())]
    }
}

impl Conductor {
    pub(super) fn start_listening(&mut self, step: &Step, item: &Item) -> Option<Order> {
        let decision = item.decision.clone();
        let (words, act) = match step {
            Step::Send(answer) => return Some(Order::Answer(answer.clone())),
            Step::ReadDetails(_) => return decision.map(Order::FetchDetails),
            Step::Listen(_) => {
                ("Listening…", Act::Listen(Duration::from_secs(self.settings.voice.listen_seconds.0.into())))
            }
            Step::Grace(_) => ("Heard you. Say no to cancel…", Act::Acknowledge(GRACE)),
            Step::Dictate(_) => ("Listening for a prompt…", Act::Dictate),
            Step::Play(_) | Step::Say { .. } | Step::Present(_) => return None,
        };
        self.show_listening(Some(Listening { decision, words: words.to_owned() }));
        Some(Order::Perform(act))
    }

    /// The steps that follow from an outcome.
    pub(super) fn after_listening(&mut self, step: Step, outcome: Outcome, item: &mut Item) -> Vec<Step> {
        if matches!(step, Step::Listen(_) | Step::Grace(_) | Step::Dictate(_)) {
            self.show_listening(None);
        }
        let shut = Step::Play(Sound::MicrophoneShuts);
        match (step, outcome) {
            (Step::Dictate(to), outcome) => {
                let text = match outcome {
                    Outcome::Heard(Some(heard)) => Ok(heard.text),
                    Outcome::Failed(why) => Err(why),
                    _ => Err("Nothing was heard.".to_owned()),
                };
                self.report(Report::Dictated { to, text });
                vec![shut]
            }
            (Step::Listen(_) | Step::Grace(_), Outcome::Failed(why)) => {
                vec![self.remark(&format!("{why} Keys still work."))]
            }
            (Step::Listen(dialogue), Outcome::Heard(Some(heard))) => {
                let decision = item.decision.as_ref().and_then(|id| self.board.decision(id)).cloned();
                decision.map(|decision| self.respond(&decision, dialogue, &heard)).unwrap_or_default()
            }
            (Step::Listen(_), _) => vec![shut],
            (Step::Grace(answer), Outcome::Heard(heard))
                if heard.as_ref().is_none_or(|heard| heard.command() == Some(Command::Allow)) =>
            {
                vec![Step::Send(answer)]
            }
            (Step::Grace(_), _) => vec![self.remark(CANCELLED)],
            (Step::Send(_), Outcome::Verdict(Ok(Verdict::NeedsConfirmation { words }))) => {
                let has_keys =
                    self.board.keyboard.as_ref().is_some_and(|keyboard| keyboard.decision == item.decision);
                let how = if has_keys {
                    "Press Enter to confirm."
                } else {
                    "Confirm on the alert, or with beckon next."
                };
                vec![Step::Say {
                    text: format!("{words} Voice alone cannot allow this. {how}"),
                    is_shown: has_keys,
                }]
            }
            (Step::Send(_), Outcome::Verdict(Ok(Verdict::Taken { .. }))) => {
                // The board's own event, which comes next, says how it ended.
                self.spoken.extend(item.decision.clone().map(|id| (id, item.speech)));
                Vec::new()
            }
            (Step::Send(_), Outcome::Verdict(Err(why))) => vec![self.remark(&why)],
            (Step::ReadDetails(dialogue), Outcome::Details(details)) => {
                let read = Step::Say { text: speech::details(&details), is_shown: false };
                [read].into_iter().chain(self.listen_again(dialogue)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn respond(&mut self, decision: &Decision, mut dialogue: Dialogue, heard: &Heard) -> Vec<Step> {
        dialogue.turns += 1;
        let answer = |choice| Answer::choosing(decision.id.clone(), choice, GateStep::First, Via::Voice);
        let understood = Step::Play(Sound::Understood);
        let is_question = !decision.questions.is_empty();
        if is_question && let Some(picked) = options_meant(decision, dialogue.step, heard) {
            return self.pick(decision, dialogue, &picked);
        }
        match heard.command().filter(|_| !decision.choices.is_empty()) {
            Some(Command::Allow) if !is_question && decision.choices[0].needs_confirmation() => {
                vec![understood, Step::Send(answer(Choice::ALLOW))]
            }
            Some(Command::Allow) if !is_question => vec![Step::Grace(answer(Choice::ALLOW))],
            Some(Command::Deny) if !is_question => vec![understood, Step::Send(answer(Choice::DENY))],
            Some(Command::Open) => {
                self.orders.push_back(Order::Tell(Call::GoTo(decision.session.clone())));
                vec![understood]
            }
            _ if dialogue.turns >= MOST_TURNS => {
                vec![self.remark("No answer was taken. Use the keys, or beckon repeat.")]
            }
            Some(Command::Repeat) => vec![Step::Present(dialogue)],
            Some(Command::Details) => vec![Step::ReadDetails(dialogue)],
            _ => {
                let wanted = if is_question { "the number" } else { "yes or no" };
                let when = if self.listens_unasked() { "after the tone" } else { "after pressing V" };
                [self.remark(&format!("I did not catch that. Say {wanted} {when}."))]
                    .into_iter()
                    .chain(self.listen_again(dialogue))
                    .collect()
            }
        }
    }

    /// Numbers are misheard more often than words, so each pick is read back.
    fn pick(&mut self, decision: &Decision, dialogue: Dialogue, picked: &[&Choice]) -> Vec<Step> {
        let labels: Vec<&str> = picked.iter().map(|choice| choice.label.as_str()).collect();
        let read_back = self.remark(&sentence(&format!("{} selected", labels.join(", "))));
        let mut picks = dialogue.picks;
        picks.push(Pick { choices: picked.iter().map(|choice| choice.id.clone()).collect(), text: None });
        if picks.len() < decision.steps() {
            if !self.listens_unasked() {
                return vec![self.remark("Several questions wait. Answer them with the keys.")];
            }
            return vec![
                read_back,
                Step::Present(Dialogue { step: picks.len(), picks, ..Dialogue::spoken() }),
            ];
        }
        let answer = Answer { decision: decision.id.clone(), picks, step: GateStep::First, via: Via::Voice };
        // A screen reader would still be reading the pick into the open microphone.
        if self.listens_unasked() {
            return vec![read_back, Step::Grace(answer)];
        }
        vec![read_back, Step::Play(Sound::Understood), Step::Send(answer)]
    }

    fn listen_again(&self, dialogue: Dialogue) -> Vec<Step> {
        if self.listens_unasked() { dialogue.listen().into() } else { Vec::new() }
    }

    /// Said, and shown as text too.
    fn remark(&mut self, words: &str) -> Step {
        self.report(Report::Remark(words.to_owned()));
        Step::Say { text: words.to_owned(), is_shown: self.board.keyboard.is_some() }
    }
}

/// By number, or by the whole of a label, which lets "yes" answer a question whose options are Yes and No.
fn options_meant<'a>(decision: &'a Decision, step: usize, heard: &Heard) -> Option<Vec<&'a Choice>> {
    let choices = decision.choices_at(step);
    let plain = |text: &str| text.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "");
    let picked: Vec<&Choice> = match heard.command() {
        Some(Command::Numbers(numbers)) => {
            numbers.iter().map(|number| choices.get(number - 1)).collect::<Option<_>>()?
        }
        _ => choices
            .iter()
            .filter(|choice| heard.is_confident && plain(&choice.label) == plain(&heard.text))
            .collect(),
    };
    let fits = picked.len() == 1 || (picked.len() > 1 && decision.is_multi_select(step));
    (fits && picked.iter().all(|choice| choice.text_prompt.is_none())).then_some(picked)
}
