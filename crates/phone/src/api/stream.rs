//! Server-sent events. Each change sends the whole board, so a page that has slept needs nothing but the next.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use axum::response::sse::{Event, Sse};
use beckon_core::event::Snapshot;
use beckon_core::ids::{DecisionId, SessionId};
use beckon_core::view::BoardView;
use futures_util::{Stream, stream};
use serde::Serialize;
use tokio::sync::{broadcast, watch};
use ts_rs::TS;

use crate::pairing::Proof;
use crate::shared::{News, Shared};

/// A page that hears nothing for much longer than this says that it is offline.
const HEARTBEAT: Duration = Duration::from_secs(5);

#[derive(Serialize, TS)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum PageEvent {
    /// A page reloads when `build` changes.
    Board {
        board: BoardView,
        build: String,
    },
    Transcript {
        session: SessionId,
    },
    Notice {
        session: SessionId,
        line: String,
        has_reply: bool,
    },
    Resolved {
        decision: DecisionId,
        outcome: String,
    },
    Heartbeat,
}

struct Reader {
    shared: Arc<Shared>,
    proof: Proof,
    board: watch::Receiver<Snapshot>,
    news: broadcast::Receiver<News>,
}

pub async fn events(
    State(shared): State<Arc<Shared>>,
    Extension(proof): Extension<Proof>,
) -> Sse<impl Stream<Item = Result<Event, Infallible>>> {
    let mut reader = Reader { board: shared.board.subscribe(), news: shared.news.subscribe(), shared, proof };
    reader.board.mark_changed();
    Sse::new(stream::unfold(reader, |mut reader| async {
        let event = Event::default().json_data(reader.next().await?).ok()?;
        Some((Ok(event), reader))
    }))
}

impl Reader {
    /// None ends the stream: the device is revoked, or so far behind that it had better start again.
    async fn next(&mut self) -> Option<PageEvent> {
        let news = tokio::select! {
            biased;
            news = self.news.recv() => news.ok()?,
            _ = self.board.changed() => {
                let board = BoardView::of(&self.board.borrow_and_update(), |session| !session.facts.is_off_phone);
                let build = format!("{}-{}", self.shared.build.version, self.shared.build.modified_ms);
                return Some(PageEvent::Board { board, build });
            }
            () = tokio::time::sleep(HEARTBEAT) => News::CheckDevice,
        };
        match news {
            News::Transcript(session) => Some(PageEvent::Transcript { session }),
            News::Notice { session, line, has_reply } => Some(PageEvent::Notice { session, line, has_reply }),
            News::Resolved { decision, outcome } => Some(PageEvent::Resolved { decision, outcome }),
            News::CheckDevice => self.proof.is_good(&self.shared).await.ok()?.then_some(PageEvent::Heartbeat),
        }
    }
}
