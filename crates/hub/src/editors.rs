//! Which editor window each session belongs to, and so whether the user is looking at it.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use beckon_core::board::Input;
use beckon_core::event::Event;
use beckon_core::ids::{ClientId, SessionId};
use beckon_core::presence::Focus;
use beckon_core::session::SessionFacts;
use beckon_protocol::messages::{EditorWindow, FromHub};
use beckon_protocol::process;

use crate::hub::Hub;

#[derive(Default)]
pub struct Editors {
    windows: BTreeMap<ClientId, EditorWindow>,
    owners: HashMap<SessionId, Owner>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Owner {
    window: ClientId,
    terminal: Option<u32>,
    /// It shares a folder with the window, but runs somewhere else.
    is_outside: bool,
}

impl Editors {
    /// None where no window can tell.
    pub fn focus(&self, session: &SessionId) -> Option<Focus> {
        let owner = self.owners.get(session).filter(|owner| !owner.is_outside)?;
        let window = self.windows.get(&owner.window)?;
        let is_in_front = owner.terminal.is_none() || owner.terminal == window.active_terminal;
        Some(if window.is_focused && is_in_front { Focus::Here } else { Focus::Elsewhere })
    }

    pub fn forget_session(&mut self, session: &SessionId) {
        self.owners.remove(session);
    }

    fn owner_of(&self, facts: &SessionFacts) -> Option<Owner> {
        if self.windows.is_empty() || facts.host.is_some() {
            return None;
        }
        let holder = |pid: u32| {
            self.windows.iter().find_map(|(id, window)| {
                let terminal = window.terminals.contains(&pid).then_some(pid);
                (terminal.is_some() || window.host == pid).then_some(Owner {
                    window: *id,
                    terminal,
                    is_outside: false,
                })
            })
        };
        let mut ancestors = facts.place.process.into_iter().flat_map(|agent| process::lineage(agent.pid));
        ancestors.find_map(|ancestor| holder(ancestor.process.pid)).or_else(|| {
            let folders = self
                .windows
                .iter()
                .flat_map(|(id, window)| window.folders.iter().map(move |folder| (id, folder)));
            let around = folders.filter(|(_, folder)| Path::new(&facts.folder).starts_with(folder));
            let (window, _) = around.max_by_key(|(_, folder)| folder.len())?;
            Some(Owner { window: *window, terminal: None, is_outside: facts.place.process.is_some() })
        })
    }
}

impl Hub {
    /// None is a window that has closed.
    pub fn on_window(&mut self, client: ClientId, window: Option<EditorWindow>) {
        let known = self.editors.owners.keys().filter(|session| self.editors.focus(session).is_some());
        let mut focus: HashMap<SessionId, Focus> =
            known.map(|session| (session.clone(), Focus::Unknown)).collect();
        match window {
            Some(window) => drop(self.editors.windows.insert(client, window)),
            None if self.editors.windows.remove(&client).is_none() => return,
            None => {}
        }
        for facts in self.board.sessions().map(|session| session.facts.clone()).collect::<Vec<_>>() {
            self.find_owner(&facts);
            focus.extend(self.editors.focus(&facts.id).map(|found| (facts.id, found)));
        }
        self.apply(Input::Focus(focus.into_iter().collect()));
    }

    pub fn find_owner(&mut self, facts: &SessionFacts) {
        let owner = self.editors.owner_of(facts);
        let before = match owner {
            Some(owner) => self.editors.owners.insert(facts.id.clone(), owner),
            None => self.editors.owners.remove(&facts.id),
        };
        for (told, is_own) in [(before, false), (owner, true)].into_iter().filter(|_| before != owner) {
            let Some(Owner { window, terminal, .. }) = told else { continue };
            let event = Event::Ownership { session: facts.id.clone(), is_own, terminal };
            self.clients.send(window, &FromHub::Event(Box::new(event)));
        }
    }
}
