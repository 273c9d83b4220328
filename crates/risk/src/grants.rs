//! Standing grants, rated by the worst that they would let through.

use beckon_core::action::Grant;
use beckon_core::text::one_line;
use beckon_core::tier::{Rating, Tier};

use crate::effect::{Access, Kind};
use crate::judge::Finding;
use crate::pattern::is_glob;
use crate::place::{Zone, covers};
use crate::programs::table;
use crate::syntax::{Dialect, MAX_BYTES};
use crate::{Rater, hole, programs, sentence, speak, tools};

/// Arguments that bring out the worst in one program or another. They are only ever rated.
const WORST_ARGUMENTS: [&str; 14] = [
    "",
    "-rf /",
    "--force origin main",
    "rm -rf /",
    "x rm -rf /",
    "-c 'rm -rf /'",
    "-c 'import os; os.system(\"rm -rf /\")'",
    "-e 'system(\"rm -rf /\")'",
    "'BEGIN { system(\"rm -rf /\") }'",
    "/ -delete",
    "-h db.example.com -c 'drop database x' -e 'drop database x'",
    "x ~/.ssh/id_rsa",
    "-X POST https://example.com",
    "deploy",
];
const MOST_TRIALS: usize = 600;
const EXACT_COMMAND: &str = "the exact command that ";

pub fn rate(rater: &Rater, grants: &[Grant]) -> Rating {
    let allows_edits = grants.contains(&Grant::ProjectEdits);
    let mut ratings: Vec<_> =
        grants.iter().take(32).filter_map(|grant| one(rater, grant, allows_edits)).collect();
    if grants.len() > 32 {
        ratings.push((Tier::Critical, "more rules than Beckon can read".into()));
    }
    ratings.sort_by_key(|(tier, _)| std::cmp::Reverse(*tier));
    ratings.dedup();
    let mut follows_exact = false;
    let phrases: Vec<_> = ratings
        .iter()
        .map(|(_, phrase)| {
            let clause = phrase.strip_prefix(EXACT_COMMAND);
            let is_repeat = std::mem::replace(&mut follows_exact, clause.is_some());
            clause.filter(|_| is_repeat).map_or(phrase.clone(), |clause| format!("the one that {clause}"))
        })
        .collect();
    match ratings.first() {
        Some(&(tier, _)) => Rating { tier, summary: speak::list(&phrases) },
        None => Rating { tier: Tier::Low, summary: "access to the project".into() },
    }
}

fn one(rater: &Rater, grant: &Grant, allows_edits: bool) -> Option<(Tier, String)> {
    Some(match grant {
        Grant::Commands { pattern } => commands(rater, pattern, Dialect::Bash),
        Grant::PowerShellCommands { pattern } => commands(rater, pattern, Dialect::PowerShell),
        Grant::Reads { glob } => files(rater, Access::Read, "reading", glob),
        Grant::Edits { glob } => files(rater, Access::Edit, "edits to", glob),
        Grant::ProjectEdits => (Tier::Medium, "editing, moving and deleting files in the project".into()),
        Grant::Folder { path } if rater.ground.resolve(&rater.ground.cwd, path) == rater.ground.project => {
            return None;
        }
        Grant::Folder { path } => {
            // Edits may be allowed already, or later, so a folder is rated as if they were.
            files(
                rater,
                Access::Edit,
                if allows_edits { "reading and editing" } else { "access to" },
                &format!("{path}/**"),
            )
        }
        Grant::Fetches { domain: Some(domain) } => {
            (Tier::Medium, format!("fetching from {}", speak::host(domain)))
        }
        Grant::Fetches { domain: None } => (Tier::Medium, "fetching from any website".into()),
        Grant::WebSearches => (Tier::Medium, "web searches".into()),
        Grant::Tools { server, name: Some(name) } if !is_glob(name) => {
            (tools::tool_nature(name).0.tier(), tools::tool_title(server.as_deref(), name))
        }
        Grant::Tools { server: Some(server), .. } => {
            (Tier::High, format!("every {} tool", speak::name(server)))
        }
        Grant::Tools { .. } | Grant::Everything => {
            (Tier::Critical, "everything, without asking again".into())
        }
        Grant::Unknown { description } => {
            (Tier::High, format!("“{}”, which Beckon cannot read", one_line(description, 60)))
        }
    })
}

fn files(rater: &Rater, access: Access, verb: &str, glob: &str) -> (Tier, String) {
    let ground = &rater.ground;
    let glob = ground.resolve(&ground.project, &hole::cleared(&one_line(glob, 1024)));
    let folder = &glob[..glob.find(['*', '?']).and_then(|at| glob[..at].rfind('/')).unwrap_or(glob.len())];
    let mut walker = rater.walker();
    walker.file(access, &glob);
    let reaches = |inner: &str| glob.contains("**") && covers(folder, inner);
    let tier = worst(&rater.judge(&walker.steps)).map_or(Tier::Low, Kind::tier);
    let is_own = matches!(ground.zone(&glob), Zone::Project(_));
    let (tier, remark) = match () {
        () if access.changes() && !is_own && glob.contains("**") && ground.holds_beckon(folder) => {
            (Tier::Critical, ", Beckon's own settings included")
        }
        () if !is_own
            && (reaches(&format!("{}/.ssh", ground.home))
                || reaches(&format!("{}/.config/gh", ground.home))) =>
        {
            (tier.max(Tier::High), ", your keys included")
        }
        () if access.changes() && ground.is_outside(&glob) => (tier, ", outside the project"),
        () if !access.changes() && tier.needs_confirmation() => (tier, ", secrets included"),
        () => (tier, ""),
    };
    (tier, format!("{verb} {}{remark}", speak::path(ground, &glob)))
}

fn commands(rater: &Rater, pattern: &str, dialect: Dialect) -> (Tier, String) {
    let findings = |command: &str| rater.judge(&rater.walker().request(command, dialect));
    let Some((start, _)) = pattern.split_once('*').filter(|_| pattern.len() < MAX_BYTES / 160) else {
        let (tier, clause) =
            sentence::leading_clause(&findings(pattern)).unwrap_or((Tier::Low, "changes nothing".into()));
        return (
            if pattern.contains('*') { Tier::Critical } else { tier },
            format!("{EXACT_COMMAND}{clause}"),
        );
    };
    let typed = start.trim_end_matches([' ', ':']);
    let title = typed.split_whitespace().take(6).map(speak::name).collect::<Vec<_>>().join(" ");
    let own = findings(typed);
    // More arguments to a named task or script do not change what it is.
    let is_task = worst(&own).is_some_and(|kind| matches!(kind, Kind::Test | Kind::Build | Kind::Script))
        && sentence::rating(&own) == sentence::rating(&findings(&format!("{typed} x")));
    // In `git p*` the last word is not settled either.
    let settled = if start.ends_with([' ', ':']) || is_task {
        typed
    } else {
        typed.rsplit_once(' ').map_or("", |(settled, _)| settled)
    };
    if settled.is_empty() {
        return (
            Tier::Critical,
            if title.is_empty() {
                "every command".into()
            } else {
                format!("every command that starts with {title}")
            },
        );
    }
    let words: Vec<&str> = settled.split_whitespace().collect();
    let program = programs::lookup(&programs::plain_name(words.first().unwrap_or(&""), dialect), dialect);
    let mut endings = program.map(|program| table::endings(program, &words[1..], 2)).unwrap_or_default();
    endings.insert(0, String::new());
    endings.extend(
        rater.rules.command_patterns().filter_map(|rule| rule.strip_prefix(settled)).map(String::from),
    );
    let trials = WORST_ARGUMENTS
        .iter()
        .flat_map(|arguments| endings.iter().map(move |ending| format!("{settled} {ending} {arguments}")));
    let mut found = if is_task || program.is_none() { own } else { Vec::new() };
    for trial in trials.take(if is_task { 0 } else { MOST_TRIALS }) {
        // A made-up argument that lands in the place of a subcommand tells us nothing.
        found.extend(findings(&trial).into_iter().filter(|finding| finding.kind.is_recognised()));
        if found.iter().any(|finding| finding.tier == Tier::Critical) {
            break;
        }
    }
    let (tier, kind) =
        found.iter().map(|finding| (finding.tier, finding.kind)).max().unwrap_or((Tier::High, Kind::Unknown));
    let remark = match kind {
        _ if !tier.needs_confirmation() => String::new(),
        Kind::Unknown => ", which Beckon does not know".into(),
        _ => format!(", even one that {}", kind.brief()),
    };
    (tier, format!("any {title} command{remark}"))
}

fn worst(findings: &[Finding]) -> Option<Kind> {
    findings.iter().map(|finding| finding.kind).max()
}
