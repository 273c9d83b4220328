//! What a session did, counted from its events.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::ids::SessionId;
use crate::session::SessionState;
use crate::text::{self, capitalised, counted, list};
use crate::tier::Tier;

/// Holds no text from a request, so it may be stored. Stored ones must stay readable: only add fields.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    pub turns: usize,
    pub lasted_ms: u64,
    pub waited_ms: u64,
    pub files_edited: usize,
    pub commands: usize,
    pub commands_failed: usize,
    /// High and critical actions that ran without asking, the riskiest first.
    pub unasked: Vec<Effects>,
    /// By the agent's own automatic review.
    pub refused: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effects {
    pub tier: Tier,
    /// One of a fixed list, such as "a force-push".
    pub kind: String,
    pub count: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TurnRecord {
    pub session: SessionId,
    pub agent: String,
    pub project: String,
    /// In Unix milliseconds.
    pub ended: u64,
    pub tally: Tally,
}

/// One session's turns since some moment.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub session: SessionId,
    pub agent: String,
    pub project: String,
    pub host: Option<String>,
    pub title: Option<String>,
    /// None once it has closed, which also takes its sentences out of memory.
    pub state: Option<SessionState>,
    #[serde(flatten)]
    pub tally: Tally,
    pub allowed: Vec<String>,
    pub refusals: Vec<String>,
}

impl Tally {
    pub fn add(&mut self, other: &Tally) {
        self.turns += other.turns;
        self.lasted_ms += other.lasted_ms;
        self.waited_ms += other.waited_ms;
        self.files_edited += other.files_edited;
        self.commands += other.commands;
        self.commands_failed += other.commands_failed;
        self.refused += other.refused;
        other.unasked.iter().for_each(|effects| self.add_unasked(effects.clone()));
    }

    pub fn add_unasked(&mut self, new: Effects) {
        match self.unasked.iter_mut().find(|known| (known.tier, &known.kind) == (new.tier, &new.kind)) {
            Some(known) => known.count += new.count,
            None => self.unasked.insert(self.unasked.partition_point(|known| known.tier >= new.tier), new),
        }
    }

    pub fn tier(&self) -> Option<Tier> {
        self.unasked.first().map(|effects| effects.tier)
    }

    /// "Edited 9 files and ran 23 commands; 2 failed. One high-risk action ran without asking: a force-push."
    pub fn words(&self, last_refusal: Option<&str>) -> String {
        let sentences = [self.deeds(), self.unasked_words(), self.refused_words(last_refusal)];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    fn deeds(&self) -> Option<String> {
        // Which files they were is not kept, so two turns may have edited the same.
        let edited = if self.turns > 1 && self.files_edited > 1 { "edited up to" } else { "edited" };
        let deeds = [(edited, self.files_edited, "file"), ("ran", self.commands, "command")];
        let done = deeds.into_iter().filter(|(_, count, _)| *count > 0);
        let done: Vec<_> =
            done.map(|(verb, count, noun)| format!("{verb} {}", counted(count, noun))).collect();
        let failed = match self.commands_failed {
            0 => String::new(),
            count => format!("; {count} failed"),
        };
        (!done.is_empty()).then(|| format!("{}{failed}.", capitalised(&list(&done))))
    }

    fn unasked_words(&self) -> Option<String> {
        let name = |effects: &Effects| match effects.count {
            1 => effects.kind.clone(),
            count => format!("{} ({count} times)", effects.kind),
        };
        let kinds = list(&self.unasked.iter().map(name).collect::<Vec<_>>());
        match self.unasked.iter().map(|effects| effects.count).sum() {
            0 => None,
            1usize => Some(format!("One high-risk action ran without asking: {kinds}.")),
            count => Some(format!("{count} high-risk actions ran without asking: {kinds}.")),
        }
    }

    fn refused_words(&self, last: Option<&str>) -> Option<String> {
        let which = if self.refused > 1 { ", lastly" } else { "" };
        let last = last.map_or(".".to_owned(), |last| format!("{which}: {last}"));
        (self.refused > 0).then(|| format!("Auto mode refused {}{last}", counted(self.refused, "action")))
    }
}

impl Summary {
    /// Adds stored turns to what the board knows of the open sessions, and drops those that did nothing.
    pub fn merge(open: Vec<Summary>, stored: Vec<TurnRecord>) -> Vec<Summary> {
        let mut all: BTreeMap<SessionId, Summary> =
            open.into_iter().map(|summary| (summary.session.clone(), summary)).collect();
        for TurnRecord { session, agent, project, tally, .. } in stored {
            all.entry(session.clone())
                .or_insert_with(|| Summary::empty(session, agent, project))
                .tally
                .add(&tally);
        }
        all.into_values().filter(|summary| summary.tally != Tally::default()).collect()
    }

    pub(crate) fn empty(session: SessionId, agent: String, project: String) -> Summary {
        let (tally, allowed, refusals) = Default::default();
        Summary { session, agent, project, host: None, title: None, state: None, tally, allowed, refusals }
    }

    /// Whoever needs the user first, then whoever did the riskiest thing.
    pub fn rank(&self) -> impl Ord + use<> {
        (
            self.state != Some(SessionState::NeedsYou),
            std::cmp::Reverse(self.tally.tier()),
            self.project.clone(),
        )
    }

    pub fn lines(&self) -> Vec<String> {
        let place = crate::wording::place(&self.project, self.host.as_deref());
        let origin = text::sentence(&crate::wording::origin(&self.agent, &place, self.title.as_deref()));
        let state = self.state.map_or("Closed", crate::wording::state);
        let (turns, lasted) = (counted(self.tally.turns, "turn"), text::duration(self.tally.lasted_ms));
        let waited = match self.tally.waited_ms {
            0 => String::new(),
            waited => format!(", and waited {} of that for you", text::duration(waited)),
        };
        let mut lines = vec![format!("{origin} {state}."), format!("  Took {lasted} for {turns}{waited}.")];
        lines.extend(
            Some(self.tally.words(None)).filter(|words| !words.is_empty()).map(|words| format!("  {words}")),
        );
        lines.extend(self.refusals.iter().map(|refusal| format!("  Refused: {refusal}")));
        lines.extend(self.allowed.iter().map(|sentence| format!("  You allowed: {sentence}")));
        lines
    }
}
