//! A single-use code is exchanged for a cookie, which is then a device's only proof.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use beckon_protocol::calendar::now_ms;
use beckon_protocol::client::Hub;
use beckon_protocol::messages::Call;
use beckon_protocol::random_word;
use ring::digest::{SHA256, digest};
use serde::Deserialize;

use crate::api::Refusal;
use crate::shared::Shared;

pub const CODE_LASTS: Duration = Duration::from_secs(5 * 60);
const WRONG_GUESSES_A_MINUTE: usize = 10;
/// As long as browsers allow. It is the store that lets a device lapse.
const COOKIE_SECONDS: u32 = 400 * 24 * 3600;

#[derive(Default)]
pub struct Codes {
    /// Hashes, so that comparing them tells a guesser nothing.
    issued: Vec<(Vec<u8>, Instant)>,
    wrong_guesses: Vec<Instant>,
}

/// The hash of a device's cookie.
#[derive(Clone)]
pub struct Proof(Vec<u8>);

#[derive(Deserialize)]
pub struct Guess {
    code: String,
}

impl Codes {
    pub fn issue(&mut self) -> String {
        let code = random_word(10);
        self.issued.retain(|(_, when)| when.elapsed() < CODE_LASTS);
        self.issued.push((hash(&code), Instant::now()));
        code
    }

    fn spend(&mut self, typed: &str) -> Result<(), Refusal> {
        self.wrong_guesses.retain(|when| when.elapsed() < Duration::from_secs(60));
        if self.wrong_guesses.len() >= WRONG_GUESSES_A_MINUTE {
            return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, "Too many wrong codes. Wait a minute."));
        }
        // A code has no I, L or O, so those are misread digits.
        let code = hash(
            &typed
                .to_lowercase()
                .replace(|character: char| !character.is_alphanumeric(), "")
                .replace(['i', 'l'], "1")
                .replace('o', "0"),
        );
        match self.issued.iter().position(|(issued, when)| *issued == code && when.elapsed() < CODE_LASTS) {
            Some(index) => {
                self.issued.remove(index);
                Ok(())
            }
            None => {
                self.wrong_guesses.push(Instant::now());
                Err(Refusal::new(
                    StatusCode::FORBIDDEN,
                    "That code is wrong, used or too old. Run `beckon phone` for a new one.",
                ))
            }
        }
    }
}

impl Proof {
    pub async fn is_good(&self, shared: &Arc<Shared>) -> Result<bool, Refusal> {
        let hash = self.0.clone();
        Ok(shared.with_store(move |store| store.recognise_device(&hash, now_ms())).await?.is_some())
    }
}

pub async fn pair(
    State(shared): State<Arc<Shared>>,
    headers: HeaderMap,
    Json(guess): Json<Guess>,
) -> Result<Response, Refusal> {
    shared.codes().spend(&guess.code)?;
    let text =
        |name| headers.get(name).and_then(|value: &HeaderValue| value.to_str().ok()).unwrap_or_default();
    let (secret, name) = (random_word(50), device_name(text(header::USER_AGENT)));
    let stored = hash(&secret);
    shared.with_store(move |store| store.add_device(name, &stored, now_ms())).await?;
    shared.with_hub(|hub| hub.call(Call::Paired(name.to_owned()))).await?;
    let secure = if text(header::ORIGIN).starts_with("https:") { "; Secure" } else { "" };
    let cookie = format!(
        "{}={secret}; Path=/api; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Strict{secure}",
        cookie_name(&shared)
    );
    Ok(([(header::SET_COOKIE, cookie)], Json(())).into_response())
}

pub async fn require_device(
    State(shared): State<Arc<Shared>>,
    mut request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let (name, cookies) = (
        cookie_name(&shared),
        request.headers().get(header::COOKIE).and_then(|cookies| cookies.to_str().ok()),
    );
    let secret = cookies
        .unwrap_or_default()
        .split(';')
        .find_map(|cookie| cookie.trim().strip_prefix(&name)?.strip_prefix('='));
    let proof = Proof(hash(secret.unwrap_or_default()));
    if !proof.is_good(&shared).await? {
        return Err(Refusal::new(StatusCode::UNAUTHORIZED, "This phone is not paired."));
    }
    request.extensions_mut().insert(proof);
    Ok(next.run(request).await)
}

/// Cookies ignore ports, and two users of one machine each have a page.
fn cookie_name(shared: &Shared) -> String {
    format!(
        "beckon_{:x}",
        beckon_protocol::paths::stable_hash(shared.paths.data.as_os_str().as_encoded_bytes())
    )
}

/// From a fixed list, since it is shown and spoken at the desk.
fn device_name(user_agent: &str) -> &'static str {
    let known = [
        ("iPhone", "An iPhone"),
        ("iPad", "An iPad"),
        ("Android", "An Android device"),
        ("Macintosh", "A Mac or iPad"),
    ];
    known.iter().find(|(mark, _)| user_agent.contains(mark)).map_or("A browser", |(_, name)| name)
}

fn hash(secret: &str) -> Vec<u8> {
    digest(&SHA256, secret.as_bytes()).as_ref().to_vec()
}
