//! Names, paths and addresses from a request, in a form that can be said aloud and gives away no secret.

use beckon_core::text::one_line;
pub use beckon_core::text::{capitalised, list};

use crate::hole;
use crate::pattern::{any_of, is_glob};
use crate::place::{Ground, SOME_FILES, Zone, components, file_name};

const LONGEST_NAME: usize = 48;

/// One word of a request, such as a branch, package or program.
pub fn name(word: &str) -> String {
    if let Some((scheme, _)) = word.split_once("://") {
        let host = host(word);
        return if any_of("s3|gs", scheme) { format!("the bucket {host}") } else { host };
    }
    // What follows an equals sign is a value, and values may be secret.
    let word = word.split_once('=').map_or(word, |(name, _)| name.trim_end_matches(['<', '>', '~', '!']));
    if word.split(['/', ':', '@']).any(looks_like_credential) {
        return "a hidden value".into();
    }
    let shown = one_line(&hole::shown(word), LONGEST_NAME);
    match shown.as_str() {
        "…" => "(chosen as it runs)".into(),
        _ if shown.starts_with("/dev/fd/") => "a command's output".into(),
        // Quotes keep a name from passing for a part of our own sentence.
        _ if shown.is_empty() || shown.contains(' ') => format!("“{shown}”"),
        _ => shown,
    }
}

fn looks_like_credential(word: &str) -> bool {
    let has = |test: fn(&u8) -> bool| word.as_bytes().iter().any(test);
    let longest_run = || word.split(|character: char| !character.is_ascii_alphanumeric()).map(str::len).max();
    word.len() >= 16
        && (any_of("sk-*|sk_*|ghp_*|gho_*|ghs_*|github_pat_*|glpat-*|xox?-*|AKIA*|AIza*|eyJ*|npm_*", word)
            || (has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic) && longest_run() >= Some(24)))
}

/// The machine in a URL or in `user@host:path`, without any password.
pub fn host(address: &str) -> String {
    match bare_host(address) {
        "" => "a server".into(),
        host if hole::is_unknown(host) => match hole::variables(host).next() {
            Some(variable) => format!("the address in {}", name(variable)),
            None => "a computed address".into(),
        },
        host => name(host),
    }
}

pub fn bare_host(address: &str) -> &str {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#', '\\']).next().unwrap_or(rest);
    let host = authority.rsplit('@').next().unwrap_or(authority);
    match host.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next().unwrap_or(bracketed),
        None => host.split(':').next().unwrap_or(host),
    }
}

/// A resolved path: relative to the project or home where it can be, with globs put into words.
pub fn path(ground: &Ground, path: &str) -> String {
    let Some(first_glob) = components(path).find(|name| is_glob(name)) else {
        return plain_path(ground, path);
    };
    let folder = path[..path.find(first_glob).unwrap_or(0)].trim_end_matches('/');
    let folder = plain_path(ground, if folder.is_empty() { "/" } else { folder });
    let last = file_name(path);
    let files = match (last.trim_matches('*'), last.starts_with('*'), last.ends_with('*')) {
        _ if last == SOME_FILES => "some files".into(),
        ("" | ".", true, _) => "everything".into(),
        (".", ..) => "the hidden files".into(),
        (text, ..) if is_glob(text) || text.contains('[') => "matching files".into(),
        (text, true, false) if text.starts_with('.') => format!("the {} files", name(text)),
        (text, true, false) => format!("files ending in {}", name(text)),
        (text, false, true) => {
            format!("files starting with {}", name(text.trim_end_matches(['.', '-', '_'])))
        }
        (text, true, true) => format!("files named like {}", name(text)),
        (text, false, false) => format!("every {}", name(text)),
    };
    format!("{files} in {folder}")
}

fn plain_path(ground: &Ground, path: &str) -> String {
    let shown = match ground.zone(path) {
        Zone::Project("") => return "the project".into(),
        Zone::Home("") => return "your home folder".into(),
        Zone::Elsewhere if path == "/" => return "the root folder".into(),
        Zone::Temp(inside) if hole::Hole::Label.text() == inside => return "a temporary location".into(),
        Zone::Unknown => {
            return match hole::variables(path).next() {
                Some(variable) => format!("a path given by {}", name(variable)),
                None => "files chosen as it runs".into(),
            };
        }
        Zone::Project(inside) => inside.to_owned(),
        Zone::Home(inside) => format!("~/{inside}"),
        Zone::Temp(_) | Zone::Elsewhere => ground.on_disk(path).to_string_lossy().into_owned(),
    };
    let shown = shown.replace('=', " ");
    match shown.split_once('/') {
        // The start tells where it lies and the end what it is.
        Some((start, _)) if shown.len() > LONGEST_NAME => name(&format!("{start}/…/{}", file_name(&shown))),
        _ => name(&shown),
    }
}

/// Up to three names, and a count of the others.
pub fn names(words: &[&str]) -> String {
    let shown = if words.len() > 3 { 2 } else { 3 };
    let mut names: Vec<_> = words.iter().take(shown).map(|word| name(word)).collect();
    if words.len() > shown {
        names.push(format!("{} others", words.len() - shown));
    }
    list(&names)
}

pub fn uncapitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect()
}
