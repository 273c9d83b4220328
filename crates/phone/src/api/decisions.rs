//! Reading and answering decisions. The gate is the board's.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, State};
use beckon_core::action::{Details, DetailsFormat};
use beckon_core::answer::{Answer, Pick, Step, Verdict, Via};
use beckon_core::ids::DecisionId;
use beckon_protocol::client::Hub;
use beckon_protocol::messages::Call;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Refusal;
use crate::shared::Shared;

#[derive(Serialize, TS)]
pub struct DetailsView {
    details: Details,
    /// For a plan.
    html: Option<String>,
}

#[derive(Deserialize)]
pub struct Named {
    decision: DecisionId,
}

#[derive(Deserialize)]
pub struct Chosen {
    decision: DecisionId,
    picks: Vec<Pick>,
    step: Step,
}

pub async fn details(
    State(shared): State<Arc<Shared>>,
    Query(Named { decision }): Query<Named>,
) -> Result<Json<DetailsView>, Refusal> {
    shared.check_decision(&decision)?;
    let details = shared.with_hub(|hub| hub.details(decision)).await?;
    let html =
        (details.format == DetailsFormat::Markdown).then(|| beckon_core::html::render(&details.text, true));
    Ok(Json(DetailsView { details, html }))
}

pub async fn answer(
    State(shared): State<Arc<Shared>>,
    Json(Chosen { decision, picks, step }): Json<Chosen>,
) -> Result<Json<Verdict>, Refusal> {
    shared.check_decision(&decision)?;
    shared.with_hub(move |hub| hub.answer(Answer { decision, picks, step, via: Via::Phone })).await.map(Json)
}

pub async fn attend(
    State(shared): State<Arc<Shared>>,
    Json(Named { decision }): Json<Named>,
) -> Result<Json<()>, Refusal> {
    shared.check_decision(&decision)?;
    shared.with_hub(|hub| hub.call(Call::Attend { decision, attending: true }).map(drop)).await.map(Json)
}
