//! The one door for answers, and the risk gate in it.

use super::picks::{self, Chosen};
use super::{Board, Output, Turn};
use crate::answer::{Answer, Refusal, Step, Verdict, Via};
use crate::event::{Event, Resolution};
use crate::text::one_line;
use crate::time::{INPUT_GUARD, Now};
use crate::wording;

impl Board {
    pub fn answer(
        &mut self,
        answer: &Answer,
        now: Now,
        outputs: &mut Vec<Output>,
    ) -> Result<Verdict, Refusal> {
        let turn = &mut Turn { now, outputs };
        let (id, via) = (&answer.decision, answer.via);
        let Some(waiting) = self.waiting.get_mut(id) else {
            return Err(match self.ended.outcomes.get(id) {
                Some(outcome) => Refusal::Ended(outcome.clone()),
                None => Refusal::Unknown(one_line(&id.0, 40)),
            });
        };
        if waiting.decision.choices.is_empty() {
            return Err(Refusal::OnlyInAgent(waiting.decision.words.agent.clone()));
        }
        let Chosen { role, reply, risky } =
            picks::read(&waiting.decision, &waiting.agents_labels, &answer.picks)?;

        if let Some(choice) = risky {
            match (answer.step, via, waiting.first_steps.get(&choice.id)) {
                (Step::Both, Via::CommandLine | Via::Link, _) => {}
                (Step::Both, ..) | (Step::Second, Via::Voice, _) => return Err(Refusal::CannotConfirm),
                (Step::Second, _, Some(&first)) if now.elapsed < first + INPUT_GUARD => {
                    return Err(Refusal::TooSoon);
                }
                (Step::Second, _, Some(_)) => {}
                // A second step with no first, as after a hub restart, counts as the first.
                (Step::First | Step::Second, ..) => {
                    let words = wording::confirmation(&choice, &waiting.decision.summary);
                    waiting.first_steps.insert(choice.id.clone(), now.elapsed);
                    if via == Via::Voice {
                        turn.emit(Event::Confirming {
                            id: id.clone(),
                            choice: choice.id,
                            words: words.clone(),
                        });
                    }
                    return Ok(Verdict::NeedsConfirmation { words });
                }
            }
        }

        let hold = waiting.hold;
        turn.outputs.push(Output::Deliver { decision: id.clone(), reply });
        let outcome = wording::answered_via(role, hold, via);
        self.resolve(Resolution { id: id.clone(), via: Some(via), role: Some(role), outcome }, turn);
        Ok(Verdict::Taken { words: format!("{}.", wording::answered(role, hold)) })
    }
}
