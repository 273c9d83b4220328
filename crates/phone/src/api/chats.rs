//! Transcripts, read from the store, and orders for the `beckon chat` that runs in a project.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, State};
use beckon_core::ids::SessionId;
use beckon_core::session::SessionFacts;
use beckon_core::text::visible;
use beckon_core::{html, speech};
use beckon_protocol::client::{self, Hub};
use beckon_protocol::errand::{ChatOrder, Errand};
use beckon_protocol::messages::{Call, Response};
use beckon_store::{Body, Chat, ChatId, Entry, EntryId};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Refusal, uploads};
use crate::shared::Shared;

const PAGE: u32 = 30;

#[derive(Serialize, TS)]
pub struct ChatListing {
    id: String,
    title: String,
    used_ms: i64,
}

#[derive(Serialize, TS)]
pub struct EntryView {
    id: i64,
    at_ms: i64,
    speaker: Speaker,
    /// HTML from the agent, and plain text from the others.
    content: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Speaker {
    User,
    Agent,
    Beckon,
}

#[derive(Serialize, TS)]
pub struct ReplyView {
    html: String,
    spoken: String,
}

/// Each request uses the fields that it needs.
#[derive(Deserialize)]
pub struct About {
    session: SessionId,
    chat: Option<String>,
    before: Option<i64>,
    after: Option<i64>,
}

#[derive(Deserialize)]
pub struct Prompt {
    session: SessionId,
    key: String,
    text: String,
    files: Vec<String>,
}

pub async fn last_reply(
    State(shared): State<Arc<Shared>>,
    Query(about): Query<About>,
) -> Result<Json<ReplyView>, Refusal> {
    let session = shared.session(&about.session)?.id;
    let Response::Text(reply) = shared.with_hub(|hub| hub.call(Call::LastReply(session))).await? else {
        return Err(client::Error::Unexpected.into());
    };
    Ok(Json(ReplyView { html: html::render(&reply, true), spoken: speech::reply(&reply) }))
}

/// The latest first.
pub async fn list(
    State(shared): State<Arc<Shared>>,
    Query(about): Query<About>,
) -> Result<Json<Vec<ChatListing>>, Refusal> {
    let mut chats = shown_chats(&shared, &about.session).await?;
    chats.sort_by_key(|chat| -chat.used_ms);
    Ok(Json(
        chats
            .into_iter()
            .map(|chat| ChatListing { id: chat.id.0, title: chat.title, used_ms: chat.used_ms })
            .collect(),
    ))
}

/// One page of the session's open chat, oldest first.
pub async fn entries(
    State(shared): State<Arc<Shared>>,
    Query(about): Query<About>,
) -> Result<Json<Vec<EntryView>>, Refusal> {
    let Some(chat) = shared.session(&about.session)?.chat.and_then(|chat| chat.id).map(ChatId) else {
        return Ok(Json(Vec::new()));
    };
    let page = shared.with_store(move |store| match about.after {
        Some(after) => store.entries_after(&chat, EntryId(after), PAGE),
        None => store.entries_before(&chat, about.before.map(EntryId), PAGE),
    });
    Ok(Json(page.await?.into_iter().map(entry_view).collect()))
}

pub async fn prompt(
    State(shared): State<Arc<Shared>>,
    Json(prompt): Json<Prompt>,
) -> Result<Json<()>, Refusal> {
    let facts = shared.session(&prompt.session)?;
    let files =
        prompt.files.iter().map(|name| uploads::find(&facts.folder, name)).collect::<Result<_, _>>()?;
    order(&shared, &facts, ChatOrder::Prompt { key: prompt.key, text: prompt.text, files }).await
}

pub async fn interrupt(
    State(shared): State<Arc<Shared>>,
    Json(about): Json<About>,
) -> Result<Json<()>, Refusal> {
    order(&shared, &shared.session(&about.session)?, ChatOrder::Interrupt).await
}

pub async fn switch(
    State(shared): State<Arc<Shared>>,
    Json(about): Json<About>,
) -> Result<Json<()>, Refusal> {
    let shown = shown_chats(&shared, &about.session).await?;
    if about.chat.as_ref().is_some_and(|wanted| shown.iter().all(|chat| chat.id.0 != *wanted)) {
        return Err(Refusal::gone("That chat is gone."));
    }
    order(&shared, &shared.session(&about.session)?, ChatOrder::Switch { chat: about.chat }).await
}

pub(super) fn check_takes_prompts(facts: &SessionFacts) -> Result<(), Refusal> {
    facts.takes_prompts.then_some(()).ok_or_else(|| Refusal::gone("That session takes no prompts."))
}

async fn order(shared: &Shared, facts: &SessionFacts, order: ChatOrder) -> Result<Json<()>, Refusal> {
    check_takes_prompts(facts)?;
    let errand = Errand::Chat { session: facts.id.clone(), order };
    shared.with_hub(|hub| hub.call(Call::Forward(errand)).map(drop)).await.map(Json)
}

async fn shown_chats(shared: &Arc<Shared>, session: &SessionId) -> Result<Vec<Chat>, Refusal> {
    let facts = shared.session(session)?;
    check_takes_prompts(&facts)?;
    Ok(shared
        .with_store(move |store| store.chats(&facts.folder))
        .await?
        .into_iter()
        .filter(|chat| !chat.is_off_phone)
        .collect())
}

fn entry_view(entry: Entry) -> EntryView {
    let (speaker, content) = match &entry.body {
        Body::Prompt(text) => (Speaker::User, visible(text)),
        Body::Reply(text) => (Speaker::Agent, html::render(text, true)),
        Body::Decision { record, outcome } => (Speaker::Beckon, visible(&record.words(outcome))),
        Body::Note(text) => (Speaker::Beckon, visible(text)),
    };
    EntryView { id: entry.id.0, at_ms: entry.at_ms, speaker, content }
}
