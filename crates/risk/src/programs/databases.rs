//! Database clients: which database they reach, and what they are told to do there.

use super::{Call, Handler, network};
use crate::code::sql::{self, Database, Deed};
use crate::code::{self, Language};
use crate::effect::{Access, Kind, Site};
use crate::pattern::{any_of, has_word};
use crate::place::file_name;
use crate::walk::{Stream, Walker};
use crate::{hole, speak};

pub const HANDLERS: &[(&str, Handler)] = &[
    ("sql", client),
    ("sqlite", embedded),
    ("redis", redis),
    ("mongo", mongo),
    ("drop-database", drop_database),
    ("migrate", migrate),
];

/// Where a client connects, going by its flags, its URL and the variables set for it.
fn database(walker: &Walker, call: &Call) -> Database {
    if let Site::Remote(_) = walker.shell.site {
        return Database::Remote(None);
    }
    let variables = walker
        .shell
        .variables
        .iter()
        .filter(|(name, variable)| variable.exported && any_of("PGHOST|MYSQL_HOST|*_URL", name));
    let from_variable =
        variables.filter_map(|(_, variable)| variable.values.first()).map(String::as_str).next();
    let in_words = call.args.words.iter().find_map(|word| match word.split_once("host=") {
        Some((_, rest)) => rest.split(' ').next(),
        None => Some(word.as_str())
            .filter(|word| (word.contains("://") && !word.contains(' ')) || hole::starts_unknown(word)),
    });
    let address = call.args.value("-h|--host|-S|--uri|--url").or(in_words).or(from_variable);
    match address {
        _ if any_of("bq|snowsql|snow|wrangler|turso", call.program) && !call.args.has("--local") => {
            Database::Remote(None)
        }
        Some(address)
            if hole::is_unknown(speak::bare_host(address)) && !has_word(address, "prod*|staging|live") =>
        {
            Database::Unknown
        }
        Some(address)
            if !network::is_local(address)
                && !any_of("/*|sqlite*|file:*", address)
                && !any_of("db|postgres|mysql|redis|mongo", speak::bare_host(address)) =>
        {
            Database::Remote(Some(speak::host(address)))
        }
        _ => Database::Local,
    }
}

fn client(walker: &mut Walker, call: &Call) -> Stream {
    let database = database(walker, call);
    let mut statements = call.args.values("-c|--command|-e|--execute|-Q|--query|--sql");
    statements.extend(
        call.args.operands.iter().filter(|operand| operand.contains(' ') && !operand.contains("host=")),
    );
    call.args.values("-o|--output").iter().for_each(|path| walker.file(Access::Write, path));
    run_statements(walker, &statements, &call.args.values("-f|--file"), call.input, &database);
    Stream::Unknown
}

fn embedded(walker: &mut Walker, call: &Call) -> Stream {
    let (file, statements) = call.args.operands.split_first().unwrap_or((&":memory:", &[]));
    let statements = [statements, &call.args.values("-cmd|-c|-s")].concat();
    let first_step = walker.steps.len();
    run_statements(
        walker,
        &statements,
        &call.args.values("-init"),
        call.input,
        &Database::File(speak::name(file)),
    );
    let changes = walker.steps[first_step..]
        .iter()
        .any(|step| matches!(step.effect, crate::effect::Effect::Act { kind: Kind::Local | Kind::Data, .. }));
    walker.file_or_aside(if changes { Access::Edit } else { Access::Read }, file, true);
    Stream::Unknown
}

fn run_statements(
    walker: &mut Walker,
    statements: &[&str],
    files: &[&str],
    input: &Stream,
    database: &Database,
) {
    statements.iter().for_each(|text| sql::read(walker, text, database));
    let mut sources: Vec<_> = files.iter().map(|file| walker.file_stream(file)).collect();
    if statements.is_empty() && files.is_empty() {
        sources.push(input.clone());
    }
    for source in sources {
        match source {
            Stream::Nothing => sql::note(walker, Deed::Read, "", database),
            Stream::Text(text) => sql::read(walker, &text, database),
            Stream::File(path) => {
                let is_routine =
                    has_word(&path, "schema|seed*|migration*|init|fixture*|quer*|report*|setup|create")
                        && super::tasks::danger(&path).is_none();
                let kind = if is_routine && !matches!(database, Database::Remote(_) | Database::Unknown) {
                    Kind::Local
                } else {
                    Kind::Data
                };
                walker.act(
                    kind,
                    format!("runs the SQL in {} on {}", speak::name(file_name(&path)), database.shown()),
                );
            }
            _ => walker.act(Kind::Data, format!("runs SQL that Beckon cannot see on {}", database.shown())),
        }
    }
}

fn redis(walker: &mut Walker, call: &Call) -> Stream {
    let database = database(walker, call);
    let piped = call.input.items();
    let mut words: Vec<&str> = call.args.operands.clone();
    if words.is_empty() && *call.input != Stream::Nothing {
        words = piped.iter().map(String::as_str).collect();
    }
    let command = words.iter().take(2).map(|word| word.to_lowercase()).collect::<Vec<_>>();
    let reads = "ping|info|get|mget|keys|scan|*scan|ttl|pttl|type|exists|dbsize|monitor|h*get*|hkeys|hvals|*len|*range*|smembers|*card|\
        sismember|zscore|lindex|memory|slowlog|subscribe|psubscribe|object|xinfo|xread|time|role|latency";
    let deed = match command.first().map_or("ping", String::as_str) {
        _ if words.iter().any(|word| any_of("flushall|flushdb", &word.to_lowercase())) => Deed::EmptyDatabase,
        "config" | "client" | "cluster"
            if command.get(1).is_some_and(|verb| any_of("get|list|info|nodes", verb)) =>
        {
            Deed::Read
        }
        first if any_of(reads, first) => Deed::Read,
        "del" | "unlink" if words.len() == 2 && !hole::is_unknown(words[1]) => Deed::Write,
        "del" | "unlink" => Deed::DeleteRows,
        first if any_of("set*|?set*|incr*|decr*|*push|*add|expire|publish|*pop|*save", first) => Deed::Write,
        _ => Deed::Administer,
    };
    sql::note(walker, deed, "", &database);
    Stream::Unknown
}

fn mongo(walker: &mut Walker, call: &Call) -> Stream {
    let database = database(walker, call);
    let piped = if let Stream::Text(text) = call.input { Some(text.as_str()) } else { None };
    match call.args.value("--eval").or(piped) {
        Some(text) => code::read_against(walker, text, Language::JavaScript, &database),
        None if call.args.words.iter().any(|word| word.ends_with(".js"))
            || *call.input != Stream::Nothing =>
        {
            walker.act(Kind::Data, format!("runs a script on {}", database.shown()));
        }
        None => {}
    }
    let kind = if database == Database::Local { Kind::Local } else { Kind::Fetch };
    walker.aside(kind, format!("queries {}", database.shown()));
    Stream::Unknown
}

fn drop_database(walker: &mut Walker, call: &Call) -> Stream {
    let name = call.args.operands.last().map(|name| speak::name(name)).unwrap_or_default();
    sql::note(walker, Deed::DropDatabase, &name, &database(walker, call));
    Stream::Unknown
}

/// Applying migrations is routine on a development database, and not on any other.
fn migrate(walker: &mut Walker, call: &Call) -> Stream {
    match database(walker, call) {
        _ if super::tasks::targets_production(walker, call.args.words) => {
            walker.act(Kind::Data, "migrates the production database")
        }
        database @ Database::Remote(_) => walker.act(Kind::Data, format!("migrates {}", database.shown())),
        _ => walker.act(Kind::Local, "applies database migrations"),
    }
    Stream::Unknown
}
