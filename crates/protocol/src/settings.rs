//! The settings file.

use std::path::{Path, PathBuf};
use std::{fs, io};

use beckon_core::settings::Settings;
use beckon_core::text::one_line;
use toml_edit::{DocumentMut, Item, Table, Value};

use crate::files;
use crate::paths::Paths;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Could not use {}: {cause}. Check the file, and that it is saved as UTF-8.", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("{}, line {line}: {problem}. Mend or delete that line.", path.display())]
    Invalid { path: PathBuf, line: usize, problem: String },
    #[error("There is no setting \"{0}\". `beckon config get` lists them all.")]
    UnknownKey(String),
    #[error("That value does not fit {key}: {problem}. Nothing was changed.")]
    BadValue { key: String, problem: String },
}

/// A missing file means the defaults.
pub fn load(path: &Path) -> Result<Settings, Error> {
    parse(path, &read(path)?)
}

/// While the file is broken, its last good version, so that a typo cannot end private mode or drop a risk rule.
pub fn in_force(paths: &Paths) -> Settings {
    load(&paths.settings_file()).or_else(|_| load(&last_good_file(paths))).unwrap_or_default()
}

/// Keeps a copy for [`in_force`], unless the file is broken.
pub fn keep_as_last_good(paths: &Paths) -> Result<(), Error> {
    let (file, copy) = (paths.settings_file(), last_good_file(paths));
    let text = read(&file)?;
    parse(&file, &text)?;
    if read(&copy).is_ok_and(|kept| kept == text) {
        return Ok(());
    }
    files::replace(&copy, text.as_bytes()).map_err(|cause| Error::File { path: copy, cause })
}

/// Every setting by its dotted name, in order.
pub fn list(settings: &Settings) -> Vec<(String, Value)> {
    let document = toml_edit::ser::to_document(settings).expect("settings are plain tables");
    let sections = document.iter().filter_map(|(name, section)| Some((name, section.as_table_like()?)));
    let entries =
        sections.flat_map(|(section, table)| table.iter().map(move |(name, item)| (section, name, item)));
    entries
        .filter_map(|(section, name, item)| Some((format!("{section}.{name}"), item.as_value()?.clone())))
        .collect()
}

/// The setting's proper name and its value. Letter case does not matter, and `-` is as good as `_`.
pub fn get(settings: &Settings, key: &str) -> Result<(String, Value), Error> {
    let wanted = key.trim().to_lowercase().replace('-', "_");
    list(settings)
        .into_iter()
        .find(|(name, _)| *name == wanted)
        .ok_or_else(|| Error::UnknownKey(one_line(key, 80)))
}

/// Changes one value, and keeps the rest of the file as the user wrote it.
pub fn set(path: &Path, key: &str, typed: &str) -> Result<(), Error> {
    let (key, default) = get(&Settings::default(), key)?;
    let bad_value = |problem: &str| Error::BadValue { key: key.clone(), problem: one_line(problem, 200) };
    let mut value = parse_like(&default, typed).map_err(bad_value)?;

    let text = read(path)?;
    let mut document: DocumentMut = text
        .parse()
        .map_err(|error: toml_edit::TomlError| invalid(path, &text, error.span(), error.message()))?;
    let (section, name) = key.split_once('.').unwrap_or_default();
    let table = document.entry(section).or_insert(Item::Table(Table::new())).as_table_like_mut();
    let slot =
        table.ok_or_else(|| bad_value("its section is not a table"))?.entry(name).or_insert(Item::None);
    if let Some(old) = slot.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *slot = Item::Value(value);

    // The library drops a byte order mark and writes plain line ends.
    let mark = if text.starts_with('\u{FEFF}') { "\u{FEFF}" } else { "" };
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let changed = format!("{mark}{document}").replace("\r\n", "\n").replace('\n', line_end);
    if let Err(error) = toml_edit::de::from_str::<Settings>(&changed) {
        // Blame the file if it was already wrong.
        load(path)?;
        return Err(bad_value(error.message()));
    }
    files::replace(path, changed.as_bytes()).map_err(|cause| Error::File { path: path.to_owned(), cause })
}

fn parse_like(default: &Value, typed: &str) -> Result<Value, &'static str> {
    match default {
        Value::String(_) => Ok(typed.into()),
        Value::Boolean(_) => match typed.trim().to_lowercase().as_str() {
            "true" | "on" | "yes" => Ok(true.into()),
            "false" | "off" | "no" => Ok(false.into()),
            _ => Err("expected true or false"),
        },
        Value::Integer(_) => typed
            .trim()
            .parse::<u32>()
            .map(|number| i64::from(number).into())
            .or(Err("expected a whole number")),
        _ => typed.trim().parse().or(Err("expected a TOML value, such as [\"a\", \"b\"]")),
    }
}

fn last_good_file(paths: &Paths) -> PathBuf {
    paths.data.join("last-good-settings.toml")
}

fn parse(path: &Path, text: &str) -> Result<Settings, Error> {
    toml_edit::de::from_str(text).map_err(|error| invalid(path, text, error.span(), error.message()))
}

fn read(path: &Path) -> Result<String, Error> {
    match fs::read_to_string(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        read => read.map_err(|cause| Error::File { path: path.to_owned(), cause }),
    }
}

fn invalid(path: &Path, text: &str, span: Option<std::ops::Range<usize>>, problem: &str) -> Error {
    let before = span.and_then(|span| text.get(..span.start)).unwrap_or_default();
    Error::Invalid {
        path: path.to_owned(),
        line: before.matches('\n').count() + 1,
        problem: one_line(problem, 300),
    }
}
