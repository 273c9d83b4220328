//! What every request must pass: its Host, its Origin, and for all but the page itself and pairing, its cookie.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{Method, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

use crate::address::Address;
use crate::api::{self, Refusal};
use crate::shared::Shared;
use crate::{page, pairing};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub fn router(shared: Arc<Shared>) -> Router {
    api::routes()
        .route_layer(from_fn_with_state(shared.clone(), pairing::require_device))
        .route("/api/pair", post(pairing::pair))
        .fallback(get(page::file))
        .layer(from_fn_with_state(shared.clone(), check))
        .with_state(shared)
}

async fn check(State(shared): State<Arc<Shared>>, request: Request, next: Next) -> Response {
    let mut response = match refusal(&shared.address, &request) {
        Some(words) => Refusal::new(StatusCode::FORBIDDEN, words).into_response(),
        None => next.run(request).await,
    };
    // Nothing is cached, so the page is never stale and no command stays on the phone.
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

fn refusal(address: &Address, request: &Request) -> Option<&'static str> {
    let text = |name: HeaderName| request.headers().get(name).and_then(|value| value.to_str().ok());
    if !text(header::HOST).is_some_and(|host| address.is_ours(host)) {
        return Some("Beckon does not know this address. Give it to `beckon phone pair --url`.");
    }
    let is_from_our_page = match text(header::ORIGIN) {
        Some(origin) => origin.split_once("://").is_some_and(|(_, authority)| address.is_ours(authority)),
        // A browser always names the origin of a request that changes something.
        None => request.method() == Method::GET,
    };
    (!is_from_our_page).then_some("Beckon takes requests only from its own page.")
}
