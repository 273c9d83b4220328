//! What a paired page can ask. Its types are exported to `web/types.d.ts`.

mod chats;
mod decisions;
mod stream;
mod uploads;

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use beckon_core::answer::MAX_TEXT_BYTES;

pub use self::chats::{ChatListing, EntryView, ReplyView, Speaker};
pub use self::decisions::DetailsView;
pub use self::stream::PageEvent;
use crate::dictation;
use crate::shared::Shared;

/// JSON can spell one byte of text as six.
const BODY_LIMIT: usize = 8 * MAX_TEXT_BYTES;

/// Words for the user.
pub(crate) struct Refusal {
    status: StatusCode,
    words: String,
}

pub(crate) fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/api/hello", get(Json(())))
        .route("/api/events", get(stream::events))
        .route("/api/details", get(decisions::details))
        .route("/api/answer", post(decisions::answer))
        .route("/api/attend", post(decisions::attend))
        .route("/api/reply", get(chats::last_reply))
        .route("/api/chats", get(chats::list))
        .route("/api/entries", get(chats::entries))
        .route("/api/prompt", post(chats::prompt))
        .route("/api/interrupt", post(chats::interrupt))
        .route("/api/switch", post(chats::switch))
        .route("/api/upload", post(uploads::receive))
        .route("/api/model", get(dictation::missing_model).post(dictation::fetch_model))
        .route(
            "/api/dictate",
            post(dictation::transcribe).layer(DefaultBodyLimit::max(dictation::LIMIT_BYTES)),
        )
        .layer(DefaultBodyLimit::max(BODY_LIMIT))
}

impl Refusal {
    pub fn new(status: StatusCode, words: impl Into<String>) -> Refusal {
        Refusal { status, words: words.into() }
    }

    pub fn gone(words: &str) -> Refusal {
        Refusal::new(StatusCode::GONE, words)
    }
}

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Refusal {
        Refusal::new(StatusCode::CONFLICT, error.to_string())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, self.words).into_response()
    }
}
