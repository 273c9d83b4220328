//! A scripted stand-in for the APIs of Anthropic, OpenAI and Gemini, on loopback.
//!
//! A prompt names its script, and the number of replies since that prompt picks the next one. So nothing is
//! remembered between requests, and subagents and resumed sessions can run scripts too.

mod dialects;
mod server;

use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use serde_json::{Value, json};

use self::dialects::Dialect;
use crate::wait::wait_showing;

const SCRIPT_MARK: &str = "RUN:";

/// One part of a reply.
#[derive(Debug, Clone)]
pub enum Step {
    Say(String),
    Tool {
        name: String,
        input: Value,
    },
    /// Keeps the reply open until [`Model::resume`].
    Pause,
    /// An API error with this HTTP status, in place of the whole reply.
    Fail(u16),
}

impl Step {
    pub fn say(text: &str) -> Step {
        Step::Say(text.to_owned())
    }

    pub fn tool(name: &str, input: Value) -> Step {
        Step::Tool { name: name.to_owned(), input }
    }

    pub fn bash(command: &str) -> Step {
        Step::tool("Bash", json!({"command": command, "description": "Run a command"}))
    }

    /// `prompt` comes from another [`Model::script`].
    pub fn subagent(prompt: &str) -> Step {
        Step::tool(
            "Agent",
            json!({"description": "Help out", "prompt": prompt, "subagent_type": "general-purpose"}),
        )
    }
}

pub struct Model {
    address: SocketAddr,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    resumed: Condvar,
}

#[derive(Default)]
struct State {
    scripts: Vec<Vec<Vec<Step>>>,
    requests: Vec<Value>,
    resumes: usize,
    is_stopped: bool,
}

impl Model {
    pub fn start() -> Model {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("loopback is up");
        let model = Model { address: listener.local_addr().unwrap(), shared: Arc::default() };
        let shared = model.shared.clone();
        std::thread::spawn(move || server::serve(&listener, &shared));
        model
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Returns the word that runs these replies from anywhere in a prompt. After the last, the model says "Done."
    pub fn script(&self, replies: impl IntoIterator<Item = Vec<Step>>) -> String {
        let scripts = &mut self.shared.state().scripts;
        scripts.push(replies.into_iter().collect());
        format!("{SCRIPT_MARK}{}", scripts.len() - 1)
    }

    /// Ends one [`Step::Pause`], now or when it is reached.
    pub fn resume(&self) {
        self.shared.state().resumes += 1;
        self.shared.resumed.notify_all();
    }

    /// The body of each request so far.
    pub fn requests(&self) -> Vec<Value> {
        self.shared.state().requests.clone()
    }

    /// Until any part of a request has had this text in it.
    #[track_caller]
    pub fn wait_to_hear(&self, text: &str) {
        crate::wait_until(&format!("the model to be sent {text:?}"), || {
            json!(self.requests()).to_string().contains(text)
        });
    }

    /// The first tool result that the model received with `text` in it: its `content`, and maybe `is_error`.
    #[track_caller]
    pub fn wait_for_tool_result(&self, text: &str) -> Value {
        wait_showing(&format!("a tool result with {text:?}"), || {
            let state = self.shared.state();
            let blocks = state.requests.iter().flat_map(|request| items(&request["messages"]));
            let blocks = blocks.flat_map(|message| items(&message["content"]));
            let results: Vec<&Value> = blocks.filter(|block| block["type"] == "tool_result").collect();
            let found = results.iter().find(|result| text_of(result).contains(text));
            found
                .map(|result| (*result).clone())
                .ok_or_else(|| format!("The model received {}", json!(results)))
        })
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.shared.state().is_stopped = true;
        self.shared.resumed.notify_all();
        // Wakes the thread that accepts connections.
        let _ = TcpStream::connect(self.address);
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    fn reply_to(&self, dialect: Dialect, request: &Value) -> Vec<Step> {
        let mut state = self.state();
        state.requests.push(request.clone());
        // A request without tools, or for a fixed format, is on the side, such as for the session's title.
        let has_tools = !items(&request["tools"]).is_empty() || dialect == Dialect::OpenAi;
        // Codex's own reviewer.
        if request["text"]["format"]["schema"]["properties"]["outcome"].is_object() {
            return vec![Step::say(r#"{"outcome": "allow"}"#)];
        }
        if !has_tools || request["text"]["format"].is_object() {
            return vec![Step::say(r#"{"title": "Scripted title"}"#)];
        }
        let scripted = place_in_script(&dialect.messages(request))
            .and_then(|(script, reply)| state.scripts.get(script)?.get(reply));
        scripted.cloned().unwrap_or_else(|| vec![Step::say("Done.")])
    }

    fn pause(&self) {
        let is_paused = |state: &mut State| state.resumes == 0 && !state.is_stopped;
        let mut state = self.resumed.wait_while(self.state(), is_paused).unwrap();
        state.resumes = state.resumes.saturating_sub(1);
    }
}

fn place_in_script(messages: &[(bool, String)]) -> Option<(usize, usize)> {
    let mut replies = 0;
    for (is_models, text) in messages {
        if *is_models {
            replies += 1;
        } else if let Some((_, rest)) = text.rsplit_once(SCRIPT_MARK) {
            let number = rest.split(|character: char| !character.is_ascii_digit()).next()?;
            return Some((number.parse().ok()?, replies));
        }
    }
    None
}

fn text_of(message: &Value) -> String {
    let content = &message["content"];
    let blocks = items(content).iter().map(|block| &block["text"]);
    blocks.chain([content]).filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
}

fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}
