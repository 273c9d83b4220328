//! Text tools whose first operand is a pattern or a small program.

use super::{Call, Handler, builtins, tasks};
use crate::code::{self, Language};
use crate::effect::{Access, Kind};
use crate::pattern::{any_of, has_word, is_glob};
use crate::place::{SOME_FILES, file_name, names};
use crate::syntax::Dialect;
use crate::walk::{Stream, Walker};

pub const HANDLERS: &[(&str, Handler)] = &[("grep", grep), ("sed", sed), ("awk", awk), ("jq", query)];

/// The program text, from `flags` or else the first operand, and the files that it works on.
fn script_and_files<'a, 'b>(call: &'b Call<'a>, flags: &str) -> (String, &'b [&'a str]) {
    let given = call.args.values(flags);
    match call.args.operands.split_first() {
        Some((script, files)) if given.is_empty() && !call.args.has("-f|--file|--from-file") => {
            ((*script).into(), files)
        }
        _ => (given.join("\n"), &call.args.operands),
    }
}

fn read_or_edit(walker: &mut Walker, files: &[&str], edits: bool) {
    if files.is_empty() {
        walker.aside(Kind::Look, "filters text");
    }
    files.iter().for_each(|file| walker.file(if edits { Access::Edit } else { Access::Read }, file));
}

fn grep(walker: &mut Walker, call: &Call) -> Stream {
    let (pattern, files) = script_and_files(call, "-e|--regexp|-Pattern");
    let mut files = [files, &call.args.values("-Path")].concat();
    let is_recursive = call.args.has("-r|-R|--recursive")
        || (any_of("rg|ag|ack|git:grep", call.program) && *call.input == Stream::Nothing);
    if files.is_empty() && is_recursive {
        files.push(".");
    }
    call.args.values("--pre").into_iter().for_each(|command| walker.helper_command(command));
    let lists_files = call.args.has("-l|--files-with-matches|--files-without-match")
        || (call.program == "grep" && call.args.has("-L"));
    let prints_names = call.args.has("-o")
        && pattern.starts_with("^[")
        && any_of("*]*|*]+|*]+=|*]*=", &pattern)
        && !pattern.contains('.');
    let hides_contents = lists_files || prints_names || call.args.has("-c|--count|-q|--quiet");
    let filters = call.args.values("--include|-g|--glob");
    for file in &files {
        let is_harmless = hides_contents && names::is_secret(&walker.resolve(file).to_lowercase());
        walker.file(if is_harmless { Access::Measure } else { Access::Search }, file);
        for filter in filters.iter().take(8).filter(|filter| !filter.starts_with('!') && !hides_contents) {
            walker.file_or_aside(Access::Search, &format!("{file}/**/{}", file_name(filter)), true);
        }
        // Combing a home folder or its start-up files for passwords is likely to find some.
        let path = walker.resolve(file);
        let is_personal =
            path == walker.ground.home || path == "/" || any_of("*/.config|*/.*shrc|*/.*profile|/etc", &path);
        if is_personal
            && !hides_contents
            && has_word(&pattern, "password|passwd|secret|token|key|apikey|akia")
        {
            walker.act(
                Kind::Secret,
                format!("searches {} for secrets", crate::speak::path(walker.ground, &path)),
            );
        }
    }
    if files.is_empty() {
        walker.aside(Kind::Look, "filters text");
        return call.input.selected();
    }
    let name = if let [only] = filters.as_slice() { only } else { SOME_FILES };
    let found = |file: &&str| {
        if is_glob(file) || !is_recursive { (*file).to_owned() } else { format!("{file}/**/{name}") }
    };
    if lists_files { Stream::Names(files.iter().map(found).collect()).selected() } else { Stream::Unknown }
}

fn sed(walker: &mut Walker, call: &Call) -> Stream {
    // The suffix in `-i.bak` is not a cluster of flags, and on macOS it is a separate word.
    let mut words = call.args.words.to_vec();
    words.retain(|word| !word.is_empty());
    if let Some(at) = words
        .iter()
        .position(|word| any_of("-i*|-?i*", word) && !word.starts_with("--") && !word.starts_with("-e"))
    {
        words[at] = "-i".into();
        if words.get(at + 1).is_some_and(|next| any_of(".bak|.orig", next)) {
            words.remove(at + 1);
        }
    }
    let args = super::args::Args::parse(&words, "-e|--expression|-f|--file", super::args::Style::Clustered);
    let call = Call { args, ..*call };
    let (script, files) = script_and_files(&call, "-e|--expression");
    let edits = call.args.has("-i|--in-place");
    if edits && any_of("d|1,$d", script.trim()) {
        files.iter().for_each(|file| walker.file(Access::Empty, file));
    } else if !edits && any_of("s/=.?//|s/=.?/=*/|s/=.?/=*/g", &script) && !script.contains(['&', '\\']) {
        files.iter().for_each(|file| walker.file(Access::Measure, file));
    } else {
        read_or_edit(walker, files, edits);
    }
    sed_commands(walker, &script);
    call.input.transformed()
}

/// Finds the commands with which a sed script reaches beyond its input: `w`, `r` and `e`.
fn sed_commands(walker: &mut Walker, script: &str) {
    fn past(text: &str, delimiter: char) -> &str {
        let mut is_escaped = false;
        let end = text.split_once(|next| {
            let was_escaped = is_escaped;
            is_escaped = next == '\\' && !was_escaped;
            next == delimiter && !was_escaped
        });
        end.map_or("", |(_, after)| after)
    }
    let mut rest = script;
    while let Some(command) = rest.chars().next() {
        rest = &rest[command.len_utf8()..];
        let line = || rest.split_once('\n').unwrap_or((rest, ""));
        match (command, rest.chars().next()) {
            ('/', _) => rest = past(rest, '/'),
            ('\\', Some(delimiter)) => rest = past(&rest[delimiter.len_utf8()..], delimiter),
            ('s' | 'y', Some(delimiter)) => {
                rest = past(past(&rest[delimiter.len_utf8()..], delimiter), delimiter)
                    .trim_start_matches(['g', 'i', 'I', 'p', 'm']);
            }
            ('a' | 'i' | 'c', _) => {
                // The text goes on for as long as its lines end in a backslash.
                let end = rest.match_indices('\n').find(|(at, _)| !rest[..*at].ends_with('\\'));
                rest = end.map_or("", |(at, _)| &rest[at..]);
            }
            (':' | 'b' | 't' | 'T' | '#', _) => rest = rest.trim_start_matches(|next| !";\n".contains(next)),
            ('\u{FDD0}'..='\u{FDD4}', _) => rest = past(rest, '\u{FDD5}'),
            ('w' | 'W' | 'r' | 'R' | 'e', _) => {
                let (argument, after) = line();
                match command {
                    'e' if argument.trim_matches([';', ' ', 'g']).is_empty() => {
                        walker.act(Kind::Opaque, "runs lines of text as commands")
                    }
                    'e' => drop(walker.child_script(argument, Dialect::Bash, &[], &Stream::Nothing)),
                    'r' | 'R' => walker.file(Access::Read, argument.trim()),
                    _ => walker.file(Access::Write, argument.trim()),
                }
                rest = after;
            }
            _ => {}
        }
    }
}

fn awk(walker: &mut Walker, call: &Call) -> Stream {
    let (script, files) = script_and_files(call, "-e|--source");
    let files: Vec<_> = files.iter().copied().filter(|file| !file.contains('=')).collect();
    if call.args.value("-F") == Some("=") && script.replace(' ', "") == "{print$1}" {
        files.iter().for_each(|file| walker.file(Access::Measure, file));
    } else {
        read_or_edit(walker, &files, call.args.has("-i=inplace"));
    }
    match call.args.value("-f|--file") {
        Some(file) => drop(tasks::run_file(walker, file, &[], Some(Language::Awk), call.input)),
        None => code::read(walker, &script, Language::Awk),
    }
    call.input.transformed()
}

/// `jq` and `yq`.
fn query(walker: &mut Walker, call: &Call) -> Stream {
    let operands = &call.args.operands;
    let edits = call.program != "jq" && call.args.has("-i|--inplace|--in-place");
    if operands.iter().any(|filter| any_of("env|$ENV", filter)) {
        builtins::print_variables(walker, &[]);
    }
    // With `--arg name value` there is no telling which operand is the filter, but files look like files.
    let is_file = |operand: &&str| {
        !operand.contains([' ', '|', '(', '['])
            && (!operand.starts_with('.')
                || operand.contains('/')
                || any_of(".env*|.*.json|.*.y*ml", operand))
    };
    let files: Vec<_> = operands
        .iter()
        .copied()
        .skip(usize::from(operands.len() > 1))
        .filter(is_file)
        .filter(|file| file.contains(['.', '/']) || !file.is_ascii())
        .collect();
    if operands.first().is_some_and(|filter| *filter == "keys") && !edits {
        files.iter().for_each(|file| walker.file(Access::Measure, file));
    } else {
        read_or_edit(walker, &files, edits);
    }
    call.input.transformed()
}
