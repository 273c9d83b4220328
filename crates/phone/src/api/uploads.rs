//! Attachments, streamed into a folder of the project that git ignores.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::{Body, HttpBody};
use axum::extract::{Query, State};
use axum::http::StatusCode;
use beckon_core::ids::SessionId;
use beckon_protocol::{files, random_word};
use futures_util::StreamExt;
use serde::Deserialize;
use tokio::io::AsyncWriteExt;

use super::{Refusal, chats};
use crate::shared::Shared;

const FOLDER: &str = ".beckon-uploads";
const LIMIT_BYTES: u64 = 100 << 20;
const NAME_LIMIT: usize = 50;
/// A phone that leaves the network never closes its connection.
const STALL_PATIENCE: Duration = Duration::from_secs(30);

#[derive(Deserialize)]
pub struct Upload {
    session: SessionId,
    name: String,
}

/// Returns the name that it was saved under. Until it is whole it has a temporary one, which goes if this is dropped.
pub async fn receive(
    State(shared): State<Arc<Shared>>,
    Query(upload): Query<Upload>,
    body: Body,
) -> Result<Json<String>, Refusal> {
    let too_large = || Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, "That file is over the limit of 100 MB.");
    let facts = shared.session(&upload.session)?;
    chats::check_takes_prompts(&facts)?;
    if body.size_hint().lower() > LIMIT_BYTES {
        return Err(too_large());
    }
    let folder = prepare(Path::new(&facts.folder))?;
    let (file, draft) = tempfile::NamedTempFile::new_in(&folder)?.into_parts();
    let (mut file, mut chunks, mut size) = (tokio::fs::File::from_std(file), body.into_data_stream(), 0);
    while let Some(chunk) = tokio::time::timeout(STALL_PATIENCE, chunks.next()).await?.transpose()? {
        size += chunk.len() as u64;
        if size > LIMIT_BYTES {
            return Err(too_large());
        }
        file.write_all(&chunk).await?;
    }
    file.flush().await?;
    let name = format!("{}-{}", random_word(6), safe_name(&upload.name));
    draft.persist_noclobber(folder.join(&name))?;
    Ok(Json(name))
}

/// The path within the project of something that was uploaded.
pub fn find(project: &str, name: &str) -> Result<PathBuf, Refusal> {
    let path = Path::new(FOLDER).join(name);
    let is_ours = name.chars().all(is_safe)
        && Path::new(project).join(&path).symlink_metadata().is_ok_and(|found| found.is_file());
    is_ours
        .then_some(path)
        .ok_or_else(|| Refusal::gone("An attachment is gone. Remove it, and attach it again."))
}

/// A repository could hold a link of this name that leads anywhere.
fn prepare(project: &Path) -> io::Result<PathBuf> {
    let folder = project.join(FOLDER);
    files::create_private_folder(&folder)?;
    if !folder.symlink_metadata()?.is_dir() {
        return Err(io::Error::other(format!("{FOLDER} in the project is not a plain folder. Remove it.")));
    }
    match files::private_file().write(true).create_new(true).open(folder.join(".gitignore")) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
        created => created?.write_all(b"*\n")?,
    }
    Ok(folder)
}

/// The end is kept, since it says what kind of file it is.
fn safe_name(given: &str) -> String {
    let last_part = given.rsplit(['/', '\\']).next().unwrap_or_default();
    let safe: Vec<char> =
        last_part.chars().map(|character| if is_safe(character) { character } else { '_' }).collect();
    safe[safe.len().saturating_sub(NAME_LIMIT)..].iter().collect::<String>().trim_end_matches('.').to_owned()
}

fn is_safe(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '.' | '-' | '_')
}
