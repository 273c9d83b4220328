//! The page's own files, which hold nothing of the user's.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../web/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files!(
    "index.html" "style.css" "icon.svg" "manifest.json" "main.js" "dom.js" "api.js" "decisions.js" "questions.js"
    "sessions.js" "conversation.js" "composer.js" "dictation.js" "speech.js"
);

pub async fn file(uri: Uri) -> Response {
    let wanted =
        Some(uri.path().trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let Some((_, text)) = FILES.iter().find(|(name, _)| *name == wanted) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match wanted.rsplit('.').next() {
        Some("html") => "text/html",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        Some("json") => "application/manifest+json",
        _ => "text/javascript",
    };
    ([(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))], *text).into_response()
}
