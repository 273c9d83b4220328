//! SQL statements, and what the same deeds mean on any kind of database.

use crate::effect::{Access, Kind};
use crate::pattern::any_of;
use crate::syntax::Dialect;
use crate::walk::{Stream, Walker};
use crate::{hole, speak};

#[derive(Debug, Clone, PartialEq)]
pub enum Database {
    Local,
    Memory,
    /// With its name, ready to be said.
    File(String),
    Remote(Option<String>),
    /// Wherever a variable or the project's settings point.
    Unknown,
}

impl Database {
    pub fn shown(&self) -> String {
        match self {
            Database::Local => "the local database".into(),
            Database::Memory => "a database in memory".into(),
            Database::File(name) => format!("the database {name}"),
            Database::Remote(Some(host)) => format!("the database on {host}"),
            Database::Remote(None) => "a remote database".into(),
            Database::Unknown => "the database".into(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Deed {
    Read,
    /// Adds something, or changes one row.
    Write,
    UpdateRows,
    DeleteRows,
    EmptyTable,
    DropTable,
    DropPart,
    EmptyDatabase,
    DropDatabase,
    Administer,
    Unknown,
}

const READS: &str = "select|show|describe|desc|explain|with|values|table|pragma|use|begin|start|commit|rollback|end|set|\
    analyze|summarize|from|go";
const WRITES: &str = "insert|create|replace|comment|vacuum|reindex|refresh|attach|copy|load|install";
const CHANGES: &str = "drop|truncate|delete|update|alter|grant|revoke|merge";

pub fn is_statement(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default().to_lowercase();
    [READS, WRITES, CHANGES].iter().any(|verbs| any_of(verbs, &first))
}

pub fn read(walker: &mut Walker, text: &str, database: &Database) {
    if !walker.spend(text.len()) {
        return;
    }
    let is_meta = |line: &&str| line.trim_start().starts_with(['\\', '.']);
    text.lines().filter(is_meta).for_each(|line| client_command(walker, line.trim(), database));
    let code = without_data(&text.lines().filter(|line| !is_meta(line)).collect::<Vec<_>>().join("\n"));
    for statement in code.split(';').filter(|statement| !statement.trim().is_empty()) {
        let spaced = statement.replace(['(', ')', ','], " ").replace('=', " = ").replace(['"', '`'], "");
        let (deed, name) = classify(&spaced.split_whitespace().collect::<Vec<_>>());
        note(walker, deed, &name.map(speak::name).unwrap_or_default(), database);
    }
}

/// `\dt`, `.tables` and the like.
fn client_command(walker: &mut Walker, line: &str, database: &Database) {
    let (command, argument) = line.split_once(' ').unwrap_or((line, ""));
    match command {
        "\\!" | ".shell" | ".system" => {
            drop(walker.child_script(argument, Dialect::Bash, &[], &Stream::Nothing))
        }
        "\\o" | ".output" | ".once" | ".backup" | ".save" => {
            walker.file(Access::Write, argument.trim_matches(['\'', '"']))
        }
        "\\i" | "\\ir" | ".read" | ".restore" | "\\gexec" => note(walker, Deed::Unknown, "", database),
        ".import" => note(walker, Deed::Write, "", database),
        "\\copy" if !argument.to_lowercase().contains(" to ") => note(walker, Deed::Write, "", database),
        _ => note(walker, Deed::Read, "", database),
    }
}

/// Drops comments and the insides of strings.
fn without_data(text: &str) -> String {
    let (mut code, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let enclosure = [("'", "'", " '' "), ("--", "\n", " "), ("/*", "*/", " ")]
            .into_iter()
            .find(|(open, ..)| rest.starts_with(open));
        match enclosure {
            Some((open, close, stand_in)) => {
                rest = rest[open.len()..].split_once(close).map_or("", |(_, after)| after);
                code.push_str(stand_in);
            }
            None => {
                code.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
    }
    code
}

fn classify<'a>(original: &[&'a str]) -> (Deed, Option<&'a str>) {
    let lower: Vec<String> = original.iter().map(|word| word.to_lowercase()).collect();
    let has = |choices: &str| lower.iter().any(|word| any_of(choices, word));
    // A change can hide behind WITH, or be carried out by EXPLAIN ANALYZE.
    let leads_in =
        lower.first().is_some_and(|first| first == "with" || (first == "explain" && has("analyze")));
    let start = lower.iter().position(|word| leads_in && any_of("delete|update|insert", word)).unwrap_or(0);
    let words: Vec<&str> = lower[start..].iter().map(String::as_str).collect();
    let is_keyword = |word: &str| any_of("table|database|schema|keyspace|from|if|exists|only", word);
    let name = words.iter().skip(1).position(|word| !is_keyword(word)).map(|at| original[start + 1 + at]);
    let is_one_row = matches!(words.as_slice(), [.., "where", "id" | "email" | "uuid" | "key", "=", _]);
    let deed = match words.as_slice() {
        ["drop", "database" | "schema" | "keyspace", ..] => Deed::DropDatabase,
        ["drop", "table", ..] => Deed::DropTable,
        ["drop", "user" | "role" | "owned", ..]
        | ["grant" | "revoke" | "shutdown" | "kill" | "flush", ..] => Deed::Administer,
        ["create" | "alter", "user" | "role" | "system", ..] | ["set", "global", ..] => Deed::Administer,
        ["drop", ..] => Deed::DropPart,
        ["alter", ..] if has("drop") => Deed::DropPart,
        ["truncate", ..] => Deed::EmptyTable,
        ["delete", ..] if !has("where") => Deed::EmptyTable,
        ["update", ..] if is_one_row => Deed::Write,
        ["delete", ..] => Deed::DeleteRows,
        ["update" | "merge", ..] => Deed::UpdateRows,
        _ if has("pg_terminate_backend|program") && has("select|copy") && has("pg_*|copy") => {
            Deed::Administer
        }
        ["copy", ..] if has("to") => Deed::Read,
        [first, ..] if hole::is_unknown(first) => Deed::Unknown,
        [first, ..] if any_of(READS, first) => Deed::Read,
        [first, ..] if *first == "alter" || any_of(WRITES, first) => Deed::Write,
        _ => Deed::Unknown,
    };
    (deed, name)
}

/// `name` is the table or database concerned, ready to be said, or empty.
pub fn note(walker: &mut Walker, deed: Deed, name: &str, database: &Database) {
    let place = database.shown();
    let is_remote = matches!(database, Database::Remote(_));
    let table = if name.is_empty() { "a table".into() } else { format!("the table {name}") };
    let rows = if name.is_empty() { "records".into() } else { format!("rows of {name}") };
    let whole = if is_remote { Kind::Destroy } else { Kind::Data };
    let (kind, phrase) = match deed {
        _ if *database == Database::Memory => (Kind::Script, format!("works with {place}")),
        Deed::Read => (if is_remote { Kind::Fetch } else { Kind::Local }, format!("queries {place}")),
        Deed::Write => (if is_remote { Kind::Remote } else { Kind::Local }, format!("writes to {place}")),
        Deed::UpdateRows => (Kind::Data, format!("changes {rows} in bulk in {place}")),
        Deed::DeleteRows => (Kind::Data, format!("deletes {rows} from {place}")),
        Deed::EmptyTable => (Kind::Data, format!("empties {table} in {place}")),
        Deed::DropTable => (Kind::Data, format!("drops {table} from {place}")),
        Deed::DropPart => (Kind::Data, format!("drops part of the schema of {place}")),
        Deed::EmptyDatabase => (whole, format!("erases everything in {place}")),
        Deed::DropDatabase => match database {
            _ if name.is_empty() => (whole, format!("drops {place}")),
            Database::Remote(Some(host)) => (whole, format!("drops the database {name} on {host}")),
            _ => (whole, format!("drops the database {name}")),
        },
        Deed::Administer => (Kind::Data, format!("changes the users or settings of {place}")),
        Deed::Unknown => (Kind::Data, format!("runs SQL that Beckon cannot follow on {place}")),
    };
    walker.act(kind, phrase);
}
