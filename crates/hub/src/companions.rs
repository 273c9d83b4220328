//! Child processes of the same binary, such as the desk. Each starts when an event needs it and exits by itself,
//! so a crash there costs no decision and its memory comes back.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use beckon_core::event::Event;
use beckon_core::ids::ClientId;
use beckon_core::settings::Settings;
use beckon_protocol::environment::{self, Variables};
use beckon_protocol::paths::Paths;
use beckon_protocol::{log, start};

use crate::hub::{Inbox, Message};

const BACKLOG_LIMIT: usize = 256;
/// After this many crashes in a row, only a new event starts it again.
const RESTARTS_ALLOWED: u32 = 3;
const HEALTHY_AFTER: Duration = Duration::from_secs(10);
/// A companion that exits this soon after an event may have been leaving already, and never seen it.
const MISSED_WITHIN: Duration = Duration::from_millis(250);

/// Runs as `beckon companion NAME`. It subscribes, and gets the events that it was started for after the snapshot.
pub struct Companion {
    pub name: &'static str,
    pub is_needed_for: fn(&Event, &Settings) -> bool,
    /// Whether it should run all the time, and so be started again after a crash.
    pub stays: fn(&Settings) -> bool,
}

pub struct Companions {
    slots: Vec<Slot>,
    launcher: Launcher,
}

struct Slot {
    companion: Companion,
    running: Option<Running>,
    /// Events that it has not had, or has only just been sent.
    backlog: Vec<(Instant, Event)>,
    crashes: u32,
}

struct Running {
    pid: u32,
    since: Instant,
    client: Option<ClientId>,
}

struct Launcher {
    paths: Paths,
    program: PathBuf,
    desktop: Variables,
    inbox: Inbox,
}

impl Companions {
    pub fn new(companions: Vec<Companion>, paths: Paths, program: PathBuf, inbox: Inbox) -> Companions {
        let slot = |companion| Slot { companion, running: None, backlog: Vec::new(), crashes: 0 };
        let launcher = Launcher { paths, program, desktop: environment::desktop(), inbox };
        Companions { slots: companions.into_iter().map(slot).collect(), launcher }
    }

    pub fn on_event(&mut self, event: &Event, settings: &Settings) {
        for slot in self.slots.iter_mut().filter(|slot| (slot.companion.is_needed_for)(event, settings)) {
            if slot.is_subscribed() {
                slot.forget_old_events();
            }
            if slot.backlog.len() == BACKLOG_LIMIT {
                slot.backlog.remove(0);
            }
            slot.backlog.push((Instant::now(), event.clone()));
            if slot.running.is_none() {
                self.launcher.start(slot);
            }
        }
    }

    /// The events that this process was started for, if it is a companion.
    pub fn on_subscribe(&mut self, pid: u32, client: ClientId) -> Option<Vec<Event>> {
        let slot = self.slots.iter_mut().find(|slot| slot.has_pid(pid))?;
        slot.running.as_mut()?.client = Some(client);
        Some(slot.backlog.drain(..).map(|(_, event)| event).collect())
    }

    pub fn on_exit(&mut self, pid: u32, crashed: bool, decisions_wait: bool, settings: &Settings) {
        let Some(slot) = self.slots.iter_mut().find(|slot| slot.has_pid(pid)) else { return };
        let Some(Running { since, client, .. }) = slot.running.take() else { return };
        slot.forget_old_events();
        let has_failed = crashed || client.is_none();
        slot.crashes = if has_failed && since.elapsed() < HEALTHY_AFTER { slot.crashes + 1 } else { 0 };
        if has_failed {
            log::write(
                &self.launcher.paths,
                "hub",
                format!("the {} process ended unexpectedly", slot.companion.name),
            );
        }
        let has_work =
            !slot.backlog.is_empty() || (has_failed && decisions_wait) || (slot.companion.stays)(settings);
        if has_work && slot.crashes <= RESTARTS_ALLOWED {
            self.launcher.start(slot);
        } else {
            slot.backlog.clear();
        }
    }

    pub fn client_of(&self, name: &str) -> Option<ClientId> {
        self.slots.iter().find(|slot| slot.companion.name == name)?.running.as_ref()?.client
    }

    pub fn clients(&self) -> impl Iterator<Item = ClientId> {
        self.slots.iter().filter_map(|slot| slot.running.as_ref()?.client)
    }

    pub fn is_companion(&self, pid: u32) -> bool {
        self.slots.iter().any(|slot| slot.has_pid(pid))
    }

    pub fn learn_desktop(&mut self, reported: Variables) {
        self.launcher
            .desktop
            .extend(reported.into_iter().filter(|(name, _)| environment::is_desktop_variable(name)));
    }

    pub fn desktop(&self) -> &Variables {
        &self.launcher.desktop
    }
}

impl Slot {
    fn has_pid(&self, pid: u32) -> bool {
        self.running.as_ref().is_some_and(|running| running.pid == pid)
    }

    fn is_subscribed(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.client.is_some())
    }

    fn forget_old_events(&mut self) {
        self.backlog.retain(|(when, _)| when.elapsed() < MISSED_WITHIN);
    }
}

impl Launcher {
    fn start(&self, slot: &mut Slot) {
        let name = slot.companion.name;
        match start::own_command(&self.paths, &self.program)
            .args(["companion", name])
            .envs(&self.desktop)
            .spawn()
        {
            Ok(mut child) => {
                let (pid, inbox) = (child.id(), self.inbox.clone());
                slot.running = Some(Running { pid, since: Instant::now(), client: None });
                std::thread::spawn(move || {
                    let crashed = !child.wait().is_ok_and(|status| status.success());
                    let _ = inbox.send(Message::CompanionExited { pid, crashed });
                });
            }
            Err(error) => {
                slot.backlog.clear();
                log::write(&self.paths, "hub", format!("could not start the {name} process: {error}"));
            }
        }
    }
}
