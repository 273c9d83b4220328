//! Dictation from the phone. The recogniser runs as a child for each recording, so its memory comes back.

use std::io::Write;
use std::process::Stdio;
use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use beckon_protocol::start;

use crate::api::Refusal;
use crate::shared::Shared;

/// Companions by name. This one reads 16-bit samples at 16 kHz, and prints their text.
pub const TRANSCRIBE: &str = "transcribe";
/// Prints what there is to download, or nothing.
pub const DESCRIBE_MISSING: &str = "describe-missing-model";
pub const FETCH_MODEL: &str = "fetch-model";
/// A little over the half minute that the page records at most.
pub(crate) const LIMIT_BYTES: usize = 35 * 16_000 * 2;

pub(crate) async fn missing_model(State(shared): State<Arc<Shared>>) -> Result<Json<String>, Refusal> {
    run(&shared, DESCRIBE_MISSING, Bytes::new()).await
}

pub(crate) async fn fetch_model(State(shared): State<Arc<Shared>>) -> Result<Json<String>, Refusal> {
    run(&shared, FETCH_MODEL, Bytes::new()).await
}

pub(crate) async fn transcribe(
    State(shared): State<Arc<Shared>>,
    samples: Bytes,
) -> Result<Json<String>, Refusal> {
    run(&shared, TRANSCRIBE, samples).await
}

async fn run(shared: &Shared, companion: &str, input: Bytes) -> Result<Json<String>, Refusal> {
    let _turn = shared.dictating.acquire().await?;
    let mut command = start::own_command(&shared.paths, &shared.build.path);
    command
        .args(["companion", companion])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let finish = move || {
        let mut child = command.spawn()?;
        // If it has left early, its own words say why.
        let _ = child.stdin.take().map(|mut stdin| stdin.write_all(&input));
        child.wait_with_output()
    };
    let output = tokio::task::spawn_blocking(finish).await??;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    if output.status.success() {
        Ok(Json(text(&output.stdout)))
    } else {
        Err(Refusal::new(StatusCode::CONFLICT, text(&output.stderr)))
    }
}
