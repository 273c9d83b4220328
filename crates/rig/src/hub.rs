//! A scratch's hub, as a script sees it: through the command line and its JSON.

use std::fs::{self, File};

use serde_json::Value;

use crate::running::{Running, signal};
use crate::scratch::Scratch;
use crate::wait::{wait_for, wait_showing, wait_until};

impl Scratch {
    #[track_caller]
    pub fn status(&self) -> Value {
        self.run(&["status", "--json"]).json()
    }

    #[track_caller]
    pub fn wait_for_status<T>(&self, what: &str, mut probe: impl FnMut(&Value) -> Option<T>) -> T {
        wait_showing(what, || {
            let status = self.status();
            probe(&status).ok_or_else(|| format!("The status is {status:#}"))
        })
    }

    /// Waits until exactly this many wait.
    #[track_caller]
    pub fn wait_for_decisions(&self, count: usize) -> Vec<Value> {
        self.wait_for_status(&format!("{count} decisions"), |status| {
            status["decisions"].as_array().filter(|decisions| decisions.len() == count).cloned()
        })
    }

    #[track_caller]
    pub fn wait_for_decision(&self) -> Value {
        self.wait_for_decisions(1).remove(0)
    }

    /// The first session in this state, such as "finished".
    #[track_caller]
    pub fn wait_for_state(&self, state: &str) -> Value {
        self.wait_for_status(&format!("a session that is {state}"), |status| {
            status["sessions"].as_array()?.iter().find(|session| session["state"] == state).cloned()
        })
    }

    /// `beckon answer ID ARGUMENTS`, which must succeed.
    #[track_caller]
    pub fn answer(&self, decision: &Value, arguments: &[&str]) -> String {
        self.ok(&[&["answer", decision["id"].as_str().expect("a decision has an id")], arguments].concat())
    }

    /// Starts `beckon hook AGENT` with this payload. For more variables, use [`Scratch::beckon`].
    #[track_caller]
    pub fn hook(&self, agent: &str, payload: impl ToString) -> Running {
        let mut hook = self.start(&["hook", agent]);
        hook.write(payload.to_string()).close_stdin();
        hook
    }

    /// Starts `beckon watch --json`, and returns once it has its snapshot.
    #[track_caller]
    pub fn watch(&self) -> Events {
        let mut events = Events { watch: self.start(&["watch", "--json"]), taken: 0 };
        events.wait_for("snapshot");
        events
    }

    pub fn hub_pid(&self) -> Option<u32> {
        let paths = self.paths();
        let is_locked = File::open(paths.hub_lock_file()).ok()?.try_lock_shared().is_err();
        fs::read_to_string(paths.hub_pid_file()).ok()?.parse().ok().filter(|_| is_locked)
    }

    /// A crash: the hub gets no chance to tell anyone.
    #[track_caller]
    pub fn kill_hub(&self) {
        let pid = wait_for("a hub to kill", || self.hub_pid());
        signal(pid, "KILL");
        wait_until("the hub to die", || beckon_protocol::process::inspect(pid).is_none());
    }
}

pub struct Events {
    watch: Running,
    taken: usize,
}

impl Events {
    /// The next event of this kind after the last one that this returned.
    #[track_caller]
    pub fn wait_for(&mut self, kind: &str) -> Value {
        let (place, event) = wait_showing(&format!("the event {kind:?}"), || {
            let next =
                self.all().into_iter().enumerate().skip(self.taken).find(|(_, event)| event["event"] == kind);
            next.ok_or_else(|| format!("The events were:\n{}{}", self.watch.stdout(), self.watch.stderr()))
        });
        self.taken = place + 1;
        event
    }

    /// Every event so far.
    pub fn all(&self) -> Vec<Value> {
        let text = self.watch.stdout();
        let whole_lines = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        whole_lines.map(|line| serde_json::from_str(line).expect("each line is JSON")).collect()
    }

    /// How many of this kind have come so far.
    pub fn count(&self, kind: &str) -> usize {
        self.all().iter().filter(|event| event["event"] == kind).count()
    }
}
