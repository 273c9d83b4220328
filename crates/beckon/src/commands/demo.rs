//! `beckon demo`: a scripted agent asks, through the real hub and surfaces. Nothing is ever run.

use std::sync::mpsc::{self, Receiver};

use anyhow::Result;
use beckon_core::action::{Action, Grant};
use beckon_core::event::Event;
use beckon_core::request::{
    AgentEvent, Hold, Lasts, Offer, Question, QuestionOption, Reply, Request, Subject,
};
use beckon_core::session::{OWN_AGENT, Place, SessionFacts};
use beckon_protocol::client::{Hub, Incoming};
use beckon_protocol::follower::{AfterStop, Follower};
use beckon_protocol::messages::Call;
use beckon_protocol::paths::Paths;
use beckon_protocol::{environment, new_decision_id};
use beckon_terminal::Until;

use crate::output::say;

pub fn run(paths: &Paths) -> Result<()> {
    let folder = paths.home.join("demo").display().to_string();
    let facts = SessionFacts {
        title: Some("Add a login page".to_owned()),
        place: Place { process: None, variables: environment::terminal() },
        ..SessionFacts::new(OWN_AGENT, "The demo agent", &new_decision_id().0, folder)
    };
    let (sender, incoming) = mpsc::channel();
    let hub = Follower::start(paths, AfterStop::StartItAgain, move |incoming| drop(sender.send(incoming)))?;
    hub.call(Call::Drive(facts.clone()))?;
    say("A scripted agent will ask you three things. Nothing is really run.");
    say("Answer here, in the alert, or with `beckon answer` in another terminal. Ctrl+C quits.");
    let session = facts.id.clone();
    std::thread::spawn(move || Actor { hub, incoming, facts }.play());
    beckon_terminal::watch(paths, Until::Finished(session))?;
    say("To connect your own agents, run `beckon setup`.");
    Ok(())
}

struct Actor {
    hub: Follower,
    incoming: Receiver<Incoming>,
    facts: SessionFacts,
}

impl Actor {
    fn play(&self) -> Option<()> {
        let verdict = |reply| if matches!(reply, Reply::Allow { .. }) { "allowed" } else { "denied" };
        let tests = verdict(self.ask(permission("npm test", "npm test *"))?);
        let database = match self.ask(question())? {
            Reply::Answers(answers) => answers.concat().join(", "),
            _ => "no database".to_owned(),
        };
        let push =
            verdict(self.ask(permission("cd web && rm -rf dist && git push -f origin main", "git push *"))?);
        let reply = format!("You {tests} the tests, chose {database}, and {push} the force-push.");
        self.report(AgentEvent::Finished { reply });
        // The session ends with this connection, and must outlast its notice.
        self.incoming.iter().last().map(drop)
    }

    fn ask(&self, subject: Subject) -> Option<Reply> {
        let cwd = self.facts.folder.clone();
        let request = Request { id: new_decision_id(), cwd, from_subagent: false, hold: Hold::Sole, subject };
        self.report(AgentEvent::Asked(request.clone()));
        self.incoming.iter().find_map(|incoming| match incoming {
            Incoming::Deliver { decision, reply } if decision == request.id => Some(reply),
            // As after a restart of the hub. Asking twice does no harm.
            Incoming::Event(event) if matches!(*event, Event::Snapshot(_)) => {
                self.hub.send(Call::Drive(self.facts.clone()));
                self.report(AgentEvent::Asked(request.clone()));
                None
            }
            _ => None,
        })
    }

    fn report(&self, event: AgentEvent) {
        self.hub.send(Call::Report { session: self.facts.id.clone(), event });
    }
}

fn permission(command: &str, pattern: &str) -> Subject {
    let grants = vec![Grant::Commands { pattern: pattern.to_owned() }];
    let offers = vec![Offer { id: "always".to_owned(), grants, lasts: Lasts::ThisSession }];
    Subject::Permission { action: Action::Shell { command: command.to_owned() }, offers }
}

fn question() -> Subject {
    let option = |(label, description): (&str, &str)| QuestionOption {
        label: label.to_owned(),
        description: Some(description.to_owned()),
        preview: None,
    };
    let options =
        [("SQLite", "One file, with nothing to run"), ("Postgres", "A server, for many users")].map(option);
    let text = "Which database should hold the accounts?".to_owned();
    Subject::Questions(vec![Question { text, options: options.into(), multi_select: false }])
}
