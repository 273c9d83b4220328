//! The hub hears of hooks and reads the transcript in whatever order a busy machine gives.

use std::io::Write;

use beckon_core::action::Action;
use beckon_core::request::{AgentEvent, Hold, Subject};
use tempfile::NamedTempFile;

use super::*;

const FAILED: &str = "No";

struct Agent {
    transcript: NamedTempFile,
    sessions: Sessions,
    findings: Findings,
}

impl Agent {
    fn new() -> Agent {
        let read_sign = |record: &Value| match record.as_str()? {
            FAILED => Some(Sign::Failed(FAILED.to_owned())),
            "refusal" => Some(Sign::Refused),
            "call" => Some(Sign::Called),
            said => Some(Sign::Said(said.to_owned())),
        };
        let (transcript, findings) = (NamedTempFile::new().unwrap(), Findings::default());
        Agent { transcript, sessions: Sessions::new(("gemini", "Gemini"), read_sign), findings }
    }

    /// The report is not heard until it is passed to [`Agent::hear`].
    fn hook(&self, happening: Happening) -> Report {
        let transcript = Some(Bookmark::at_end(self.transcript.path().to_owned()));
        Report {
            session: "one".to_owned(),
            folder: "/shop".to_owned(),
            place: Place::default(),
            transcript,
            happening,
        }
    }

    fn hear(&mut self, report: Report) {
        self.sessions.on_report(report, &mut self.findings);
    }

    fn write(&mut self, record: &str) {
        writeln!(self.transcript, "{record:?}").unwrap();
    }

    fn wait(&mut self, seconds: u64) {
        self.findings.now += Duration::from_secs(seconds);
        self.sessions.poll(&mut self.findings);
    }

    /// Each turn's reply or cause.
    fn endings(&self) -> Vec<&str> {
        let events = self.findings.found.iter().filter_map(|finding| match finding {
            Finding::Event(
                _,
                AgentEvent::Finished { reply: words } | AgentEvent::Failed { cause: words },
            ) => Some(words.as_str()),
            _ => None,
        });
        events.collect()
    }

    fn has_just_failed(&self) -> bool {
        matches!(self.findings.found.last(), Some(Finding::Event(_, AgentEvent::Failed { .. })))
    }
}

fn stopped() -> Happening {
    Happening::StoppedSomehow { reply: String::new() }
}

#[test]
fn a_failure_that_is_written_before_the_hub_hears_of_its_prompt_is_told() {
    let mut agent = Agent::new();
    let prompted = agent.hook(Happening::Prompted);
    agent.write(FAILED);
    agent.hear(prompted);
    agent.wait(1);
    assert_eq!(agent.endings(), [FAILED]);
}

#[test]
fn a_hook_that_is_heard_after_a_failure_does_not_undo_it() {
    let began = CallNews::Began {
        id: "a".to_owned(),
        action: Action::Read { path: "a".to_owned() },
        cwd: String::new(),
    };
    for late in [stopped(), Happening::Call(began)] {
        let mut agent = Agent::new();
        agent.hear(agent.hook(Happening::Prompted));
        let late = agent.hook(late);
        agent.write(FAILED);
        agent.wait(1);
        agent.hear(late);
        agent.wait(5);
        assert!(agent.has_just_failed() && agent.endings() == [FAILED], "{:?}", agent.findings);
    }
}

#[test]
fn a_turn_with_no_reply_waits_longer_for_its_failure_to_be_written() {
    let mut agent = Agent::new();
    agent.hear(agent.hook(Happening::Prompted));
    ["Let me look.", "call"].into_iter().for_each(|record| agent.write(record));
    agent.hear(agent.hook(stopped()));
    agent.wait(1);
    agent.write(FAILED);
    agent.wait(1);
    assert_eq!(agent.endings(), [FAILED]);
}

#[test]
fn what_was_written_before_a_hook_counts_before_it() {
    let mut agent = Agent::new();
    agent.hear(agent.hook(Happening::Prompted));
    agent.write(FAILED);
    agent.hear(agent.hook(Happening::Prompted));
    agent.write("refusal");
    let (id, cwd) = (beckon_protocol::new_decision_id(), String::new());
    let request = Request { id, cwd, from_subagent: false, hold: Hold::None, subject: Subject::Dialog };
    agent.hear(agent.hook(Happening::Asks(request)));
    agent.wait(1);
    assert_eq!(agent.endings(), [FAILED]);
    assert!(matches!(agent.findings.found.last(), Some(Finding::Event(_, AgentEvent::Asked(_)))));
}

#[test]
fn two_turns_that_are_heard_at_once_each_keep_their_own_ending() {
    let mut agent = Agent::new();
    agent.hear(agent.hook(Happening::Prompted));
    agent.write("Done.");
    let late = [stopped(), Happening::Prompted].map(|happening| agent.hook(happening));
    agent.write(FAILED);
    late.into_iter().for_each(|report| agent.hear(report));
    agent.wait(1);
    assert_eq!(agent.endings(), ["Done.", FAILED]);
}
