//! `beckon status`.

use anyhow::Result;
use beckon_core::decision::Decision;
use beckon_core::wording;
use beckon_protocol::calendar::now_ms;
use beckon_protocol::client::{Client, Error, Hub};
use beckon_protocol::messages::{Call, Response};
use beckon_protocol::paths::Paths;

use crate::cli::StatusArgs;
use crate::output::{say, say_json};

pub fn run(paths: &Paths, arguments: &StatusArgs) -> Result<()> {
    let hub = super::connect(paths)?;
    if arguments.recent {
        return recent(&hub, arguments.json);
    }
    let board = hub.status()?;
    if arguments.json {
        return say_json(&board);
    }
    if board.sessions.len() > 1 {
        say(wording::headline(&board.sessions.iter().collect::<Vec<_>>()));
    }
    board.decisions.iter().for_each(describe);
    for (place, sessions) in board.groups() {
        say(format!("In {place}:"));
        sessions
            .iter()
            .for_each(|session| say(format!("  {}", wording::session_line(session, now_ms() as u64))));
    }
    if board.sessions.is_empty() {
        let next = if beckon_agents::set_up_for(None).is_empty() {
            "`beckon setup` connects your agents, and `beckon demo` shows how it works."
        } else {
            "Start one as always, and it will show here."
        };
        say(format!("No agent is running. {next}"));
    }
    if !board.decisions.is_empty() {
        say("Answer with `beckon watch`, or with `beckon answer ID NUMBER`.");
    }
    board.muted.map(super::mute::describe).into_iter().for_each(say);
    Ok(())
}

fn describe(decision: &Decision) {
    say(format!("{} ID {}", decision.words.line(), decision.id));
    decision.preview.iter().for_each(|preview| say(format!("    {preview}")));
    for step in 0..decision.steps() {
        if decision.steps() > 1 {
            say(format!("Question {}: {}", step + 1, decision.questions[step].text));
        }
        for (choice, number) in decision.choices_at(step).iter().zip(1..) {
            say(format!("  {number}. {}", wording::choice_line(choice)));
        }
    }
    if decision.choices.is_empty() {
        say(wording::answer_in_agent(&decision.words));
    }
    say("");
}

fn recent(hub: &Client, json: bool) -> Result<()> {
    let Response::PastDecisions(past) = hub.call(Call::PastDecisions)? else {
        return Err(Error::Unexpected.into());
    };
    if json {
        return say_json(&serde_json::json!({"recent": past}));
    }
    if past.is_empty() {
        say("No decision has ended in the sessions that are open.");
    }
    past.iter().for_each(|decision| say(format!("{} {}", decision.words.line(), decision.outcome)));
    Ok(())
}
