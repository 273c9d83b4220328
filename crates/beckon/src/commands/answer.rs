//! `beckon answer`.

use anyhow::{Result, bail};
use beckon_core::answer::{Answer, Pick, Step, Verdict, Via};
use beckon_core::decision::Choice;
use beckon_core::ids::DecisionId;
use beckon_protocol::client::Hub;
use beckon_protocol::paths::Paths;

use crate::cli::AnswerArgs;
use crate::output::say;

pub fn run(paths: &Paths, arguments: AnswerArgs) -> Result<()> {
    let answer = Answer {
        decision: DecisionId(arguments.id.trim().to_lowercase()),
        picks: picks(&arguments.choice, arguments.message)?,
        step: if arguments.confirm { Step::Both } else { Step::First },
        via: Via::CommandLine,
    };
    match super::connect(paths)?.answer(answer)? {
        Verdict::Taken { words } => say(words),
        Verdict::NeedsConfirmation { words } => {
            bail!("{words} Nothing was allowed. To allow it, add --confirm.")
        }
    }
    Ok(())
}

fn picks(choices: &[String], messages: Vec<String>) -> Result<Vec<Pick>> {
    let is_other = |choice: &str| choice.trim().eq_ignore_ascii_case(Choice::OTHER);
    let mut messages = messages.into_iter();
    let pick = |given: &String| {
        // A label may hold a comma too.
        let is_list = given.split(',').all(|part| part.trim().parse::<u32>().is_ok() || is_other(part));
        let picked: Vec<String> =
            if is_list { given.split(',').map(str::to_owned).collect() } else { vec![given.clone()] };
        let takes_text = choices.len() == 1 || picked.iter().any(|choice| is_other(choice));
        Pick { text: if takes_text { messages.next() } else { None }, choices: picked }
    };
    let picks = choices.iter().map(pick).collect();
    if messages.next().is_some() {
        bail!("There are more messages than choices that take one. Give one --message for each `other`.");
    }
    Ok(picks)
}
