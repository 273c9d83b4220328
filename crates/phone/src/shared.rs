//! What every request can reach.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use beckon_core::event::{Event, Snapshot};
use beckon_core::ids::{DecisionId, SessionId};
use beckon_core::session::SessionFacts;
use beckon_protocol::client::{self, Client};
use beckon_protocol::paths::Paths;
use beckon_protocol::version::Build;
use beckon_store::Store;
use tokio::sync::{Semaphore, broadcast, watch};

use crate::address::Address;
use crate::api::Refusal;
use crate::pairing::Codes;

const NEWS_KEPT: usize = 256;

pub struct Shared {
    pub address: Address,
    pub paths: Paths,
    pub build: Build,
    pub board: watch::Sender<Snapshot>,
    pub news: broadcast::Sender<News>,
    /// A recogniser takes 150 MB, so one runs at a time.
    pub dictating: Semaphore,
    hub: Arc<Client>,
    store: Mutex<Store>,
    codes: Mutex<Codes>,
}

/// What an open page hears of, apart from the board.
#[derive(Debug, Clone)]
pub enum News {
    Transcript(SessionId),
    Notice { session: SessionId, line: String, has_reply: bool },
    Resolved { decision: DecisionId, outcome: String },
    CheckDevice,
}

impl Shared {
    pub fn new(address: Address, paths: Paths, build: Build, hub: Arc<Client>, store: Store) -> Shared {
        let (board, news) = (watch::Sender::new(Snapshot::default()), broadcast::Sender::new(NEWS_KEPT));
        Shared {
            address,
            paths,
            build,
            board,
            news,
            dictating: Semaphore::new(1),
            hub,
            store: Mutex::new(store),
            codes: Mutex::default(),
        }
    }

    pub fn on_event(&self, event: &Event) {
        let news = match event {
            Event::Transcript { session } => {
                self.session(session).ok().map(|facts| News::Transcript(facts.id))
            }
            Event::Finished(notice)
            | Event::Failed(notice)
            | Event::Stuck(notice)
            | Event::Unasked(notice)
                if !notice.session.facts.is_off_phone =>
            {
                let has_reply = matches!(event, Event::Finished(_));
                Some(News::Notice {
                    session: notice.session.facts.id.clone(),
                    line: notice.words.line(),
                    has_reply,
                })
            }
            Event::Resolved(ended) if self.check_decision(&ended.id).is_ok() => {
                Some(News::Resolved { decision: ended.id.clone(), outcome: ended.outcome.clone() })
            }
            _ => None,
        };
        news.into_iter().for_each(|news| drop(self.news.send(news)));
        self.board.send_if_modified(|board| {
            board.apply(event);
            event.changes_view()
        });
    }

    /// To the phone, a session that is kept off it does not exist.
    pub fn session(&self, id: &SessionId) -> Result<SessionFacts, Refusal> {
        let facts = self.board.borrow().session(id).map(|session| session.facts.clone());
        facts
            .filter(|facts| !facts.is_off_phone)
            .ok_or_else(|| Refusal::gone(beckon_core::wording::SESSION_ENDED))
    }

    pub fn check_decision(&self, id: &DecisionId) -> Result<(), Refusal> {
        let session = self.board.borrow().decision(id).map(|decision| decision.session.clone());
        session
            .and_then(|session| self.session(&session).ok())
            .map(drop)
            .ok_or_else(|| Refusal::gone("That decision has ended."))
    }

    pub async fn with_hub<T: Send + 'static>(
        &self,
        call: impl FnOnce(&Client) -> Result<T, client::Error> + Send + 'static,
    ) -> Result<T, Refusal> {
        let hub = self.hub.clone();
        Ok(tokio::task::spawn_blocking(move || call(&hub)).await??)
    }

    pub async fn with_store<T: Send + 'static>(
        self: &Arc<Self>,
        query: impl FnOnce(&Store) -> beckon_store::Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let shared = self.clone();
        Ok(tokio::task::spawn_blocking(move || {
            query(&shared.store.lock().unwrap_or_else(PoisonError::into_inner))
        })
        .await??)
    }

    pub fn codes(&self) -> MutexGuard<'_, Codes> {
        self.codes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
