//! What the user says to an agent.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use beckon_protocol::files;

/// Models refuse a larger one. The agent can still open it by its name, and shrinks it then.
const IMAGE_LIMIT_BYTES: u64 = 3_500_000;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Prompt {
    pub text: String,
    pub images: Vec<Image>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Image {
    pub media_type: &'static str,
    pub base64: String,
}

impl From<&str> for Prompt {
    fn from(text: &str) -> Prompt {
        Prompt { text: text.to_owned(), images: Vec::new() }
    }
}

impl Prompt {
    /// Names each file, which is relative to `folder`, and shows the agent those that are images.
    pub fn with_files(text: &str, files: &[PathBuf], folder: &str) -> Prompt {
        let named: String = files.iter().map(|file| format!("\nAttached: {}", file.display())).collect();
        let images = files.iter().filter_map(|file| Image::read(&Path::new(folder).join(file))).collect();
        Prompt { text: format!("{text}{named}").trim().to_owned(), images }
    }
}

impl Image {
    fn read(path: &Path) -> Option<Image> {
        let bytes = files::read_part(path, 0, IMAGE_LIMIT_BYTES).ok()?;
        Image::from_bytes(&bytes).filter(|_| (bytes.len() as u64) < IMAGE_LIMIT_BYTES)
    }

    /// None unless the contents are of a kind that models read: PNG, JPEG, GIF or WebP.
    pub fn from_bytes(bytes: &[u8]) -> Option<Image> {
        let media_type = match bytes {
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xFF, 0xD8, 0xFF, ..] => "image/jpeg",
            [b'G', b'I', b'F', b'8', ..] => "image/gif",
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
            _ => return None,
        };
        Some(Image { media_type, base64: BASE64_STANDARD.encode(bytes) })
    }
}
