//! An agent's process, its pipes and its driver. It never outlives this value, or this process.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use beckon_core::ids::DecisionId;
use beckon_core::request::Reply;
use beckon_core::session::Process;
use beckon_protocol::messages::to_line;
use beckon_protocol::process;
use serde_json::Value;

use super::platform::{self, Leash, Sweeper};
use super::{Drivable, Driver, Event, Failure, Launch, Outbox, Prompt};

/// Something that the agent started can keep its pipes open after it has gone.
const LAST_OUTPUT_WAIT: Duration = Duration::from_millis(500);
const STDERR_LINE_BYTES: u64 = 1000;

/// From the agent's process, to be handed to [`Running::hear`].
#[derive(Debug)]
pub struct Output(Heard);

#[derive(Debug)]
enum Heard {
    Message(Value),
    Exit(Failure),
}

pub struct Running {
    driver: Box<dyn Driver>,
    process: Option<Process>,
    lines: Sender<Vec<u8>>,
    leash: Option<Leash>,
    waiter: Option<JoinHandle<()>>,
}

impl Running {
    /// Returns at once, with the driver's first events. `deliver` runs on other threads.
    pub fn start(
        agent: &dyn Drivable,
        launch: &Launch,
        deliver: impl Fn(Output) + Clone + Send + 'static,
    ) -> Result<(Running, Vec<Event>), Failure> {
        let mut first = Outbox::default();
        let (mut command, driver) = agent.launch(launch, &mut first);
        let program = command.get_program().to_string_lossy().into_owned();
        command.current_dir(launch.folder).env(crate::hook::DRIVEN_VARIABLE, "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, leash, sweeper) = platform::spawn(command).map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => Failure::Missing { program },
            _ => Failure::CannotStart { program, cause: cause.to_string() },
        })?;
        let process = process::inspect(child.id()).map(|info| info.process);

        // An agent that is still starting reads nothing, and a long prompt would fill the pipe.
        let (lines, unwritten) = mpsc::channel::<Vec<u8>>();
        let mut stdin = child.stdin.take().expect("it is piped");
        thread::spawn(move || unwritten.iter().try_for_each(|line| stdin.write_all(&line)));
        let waiter = thread::spawn(move || follow(child, sweeper, deliver));

        let mut running = Running { driver, process, lines, leash: Some(leash), waiter: Some(waiter) };
        let events = running.step(|_, out| *out = first);
        Ok((running, events))
    }

    pub fn process(&self) -> Option<Process> {
        self.process
    }

    pub fn prompt(&mut self, prompt: &Prompt) -> Vec<Event> {
        self.step(|driver, out| driver.prompt(prompt, out))
    }

    pub fn answer(&mut self, decision: &DecisionId, reply: &Reply) -> Vec<Event> {
        self.step(|driver, out| driver.answer(decision, reply, out))
    }

    pub fn interrupt(&mut self) -> Vec<Event> {
        self.step(|driver, out| driver.interrupt(out))
    }

    pub fn hear(&mut self, Output(heard): Output) -> Vec<Event> {
        match heard {
            Heard::Message(message) => self.step(|driver, out| driver.receive(message, out)),
            Heard::Exit(failure) => vec![Event::Broke(failure)],
        }
    }

    fn step(&mut self, step: impl FnOnce(&mut dyn Driver, &mut Outbox)) -> Vec<Event> {
        let mut out = Outbox::default();
        step(&mut *self.driver, &mut out);
        for line in out.messages.iter().flat_map(to_line) {
            // If the agent has gone, its exit is on the way.
            let _ = self.lines.send(line);
        }
        out.events
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.leash.take());
        let _ = self.waiter.take().map(JoinHandle::join);
    }
}

/// Delivers all that the agent says, and then its exit.
fn follow(mut child: Child, sweeper: Sweeper, deliver: impl Fn(Output) + Clone + Send + 'static) {
    let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).expect("they are piped");
    let (stdout_open, pipes_closed) = mpsc::channel::<()>();
    let stderr_open = stdout_open.clone();
    let deliver_message = deliver.clone();
    thread::spawn(move || {
        let lines = BufReader::new(stdout).split(b'\n').map_while(Result::ok);
        for message in lines.filter_map(|line| serde_json::from_slice(&line).ok()) {
            deliver_message(Output(Heard::Message(message)));
        }
        drop(stdout_open);
    });
    let last_words = Arc::new(Mutex::new(String::new()));
    let kept = last_words.clone();
    thread::spawn(move || {
        keep_last_line(stderr, &kept);
        drop(stderr_open);
    });

    let how = child.wait().map_or_else(|cause| cause.to_string(), |status| status.to_string());
    sweeper.sweep();
    let _ = pipes_closed.recv_timeout(LAST_OUTPUT_WAIT);
    let last_words = last_words.lock().map(|words| words.clone()).unwrap_or_default();
    deliver(Output(Heard::Exit(Failure::Exited { how, last_words })));
}

fn keep_last_line(stream: impl Read, kept: &Mutex<String>) {
    let (mut stream, mut line) = (BufReader::new(stream), Vec::new());
    while stream.by_ref().take(STDERR_LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|count| count > 0) {
        if let (false, Ok(mut kept)) = (line.trim_ascii().is_empty(), kept.lock()) {
            *kept = String::from_utf8_lossy(&line).into_owned();
        }
        line.clear();
    }
}
