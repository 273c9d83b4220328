//! The model's files: where they are, and fetching them.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use beckon_core::settings::voice::VoiceSettings;
use beckon_protocol::paths::Paths;
use indicatif::{ProgressBar, ProgressStyle};
use ring::digest::{SHA256, digest};

pub const DESCRIPTION: &str =
    "Moonshine tiny, an English speech recogniser under the MIT licence (32 MB), from huggingface.co";
pub(super) const ENCODER: &str = "onnx/encoder_model_quantized.onnx";
pub(super) const DECODER: &str = "onnx/decoder_model_merged_quantized.onnx";
pub(super) const TOKENIZER: &str = "tokenizer.json";
pub(super) const CONFIG: &str = "config.json";

const HUB: &str = "https://huggingface.co";
const REVISION: &str = "onnx-community/moonshine-tiny-ONNX/resolve/a6da1241cd305dcd64eab1edbd615f2bb9aabb95";
/// Each with its size and SHA-256.
const FILES: [(&str, u64, &str); 4] = [
    (CONFIG, 921, "558e1e02069137c796ace1e50c48d8fe451f04a295929138e6bea885517f0edb"),
    (TOKENIZER, 3_761_754, "7b913404bdd039af4756783218af4440bc07fb7d6d8258d677e34f95b3ec416f"),
    (ENCODER, 7_937_661, "c6fc4b7bc5af75c0591fd157a1f3829b533d18e9769a888fd95a62e470dd4f4a"),
    (DECODER, 20_243_286, "eed87831c3a6103534aae7d47a5d485025c659a1323901513961c39fe8a1a367"),
];

pub fn folder(settings: &VoiceSettings, paths: &Paths) -> PathBuf {
    match settings.model.trim() {
        "" => paths.data.join("models").join("moonshine-tiny"),
        chosen => paths.of_setting(chosen),
    }
}

/// Whether any file of our own model is absent, or not the one that we expect. A user's own model is theirs to check.
pub fn is_missing(settings: &VoiceSettings, paths: &Paths) -> bool {
    let folder = folder(settings, paths);
    settings.model.trim().is_empty()
        && !FILES.iter().all(|(name, _, checksum)| is_whole(&folder.join(name), checksum))
}

/// Fetches the files that are missing or damaged. `HF_ENDPOINT` may name a mirror.
pub fn download(folder: &Path, shows_progress: bool) -> Result<()> {
    let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| HUB.to_owned());
    let agent = beckon_protocol::web::client(Duration::from_secs(30 * 60));
    let progress = if shows_progress {
        ProgressBar::new(FILES.iter().map(|(_, size, _)| size).sum())
    } else {
        ProgressBar::hidden()
    };
    progress.set_style(ProgressStyle::with_template("{bar:30} {percent}%")?.progress_chars("#>-"));
    for (name, size, checksum) in FILES {
        let path = folder.join(name);
        if is_whole(&path, checksum) {
            progress.inc(size);
            continue;
        }
        let mut bytes = Vec::new();
        let response = agent
            .get(format!("{}/{REVISION}/{name}", hub.trim_end_matches('/')))
            .call()
            .map_err(io::Error::other);
        response
            .and_then(|response| {
                progress.wrap_read(response.into_body().into_reader().take(size)).read_to_end(&mut bytes)
            })
            .with_context(|| {
                format!("Could not download {name}. Check the connection, or give --model a folder")
            })?;
        ensure!(
            sha256(&bytes) == checksum,
            "{name} arrived with the wrong checksum, and was not kept. Try again."
        );
        beckon_protocol::files::replace(&path, &bytes)
            .with_context(|| format!("Could not write {}", path.display()))?;
    }
    progress.finish_and_clear();
    Ok(())
}

/// People download the files into one folder, or keep the publisher's layout.
pub(super) fn find(folder: &Path, name: &str) -> Result<PathBuf> {
    let places = [folder.join(name), folder.join(name.trim_start_matches("onnx/"))];
    places.into_iter().find(|path| File::open(path).is_ok()).with_context(|| format!("{name} is missing"))
}

fn is_whole(path: &Path, checksum: &str) -> bool {
    fs::read(path).is_ok_and(|bytes| sha256(&bytes) == checksum)
}

fn sha256(bytes: &[u8]) -> String {
    digest(&SHA256, bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
