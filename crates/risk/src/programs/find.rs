//! `find` and `fd`, whose results are followed as globs.

use super::wrappers::run_for_each;
use super::{Call, Handler};
use crate::effect::{Access, Kind};
use crate::pattern::any_of;
use crate::place::SOME_FILES;
use crate::speak;
use crate::walk::{Stream, Walker};

pub const HANDLERS: &[(&str, Handler)] = &[("find", find), ("fd", fd)];

const NARROWING_TESTS: &str =
    "-*time|-*min|-newer*|-size|-user|-group|-perm|-*regex|-inum|-links|-samefile|-empty|-no*|-lname";

/// The names that the tests so far let through. Alternatives are joined by `-o`.
#[derive(Default)]
struct Matches<'a> {
    earlier: Vec<&'a str>,
    current: Option<&'a str>,
    /// Whether this alternative already has an action, so that what it matches goes no further.
    is_spent: bool,
}

impl<'a> Matches<'a> {
    fn next_alternative(&mut self) {
        let current = self.current.take().unwrap_or("*");
        if !std::mem::take(&mut self.is_spent) {
            self.earlier.push(current);
        }
    }

    fn paths(&self, walker: &mut Walker, roots: &[&str], depth: &str) -> Vec<String> {
        let names = || self.earlier.iter().copied().chain([self.current.unwrap_or("*")]);
        if !walker.spend(
            roots.iter().map(|root| root.len() + 8).sum::<usize>()
                * names().map(|name| name.len() + 1).sum::<usize>()
                / 8,
        ) {
            return Vec::new();
        }
        let below = |root: &str, name: &str| {
            format!("{root}{depth}/{}", name.trim_start_matches("./").trim_start_matches("*/"))
        };
        roots.iter().flat_map(|root| names().map(move |name| below(root, name))).collect()
    }
}

fn find(walker: &mut Walker, call: &Call) -> Stream {
    let words = &call.args.words
        [call.args.words.iter().take_while(|word| any_of("-H|-L|-P|-E|-x|-s", word)).count()..];
    let (roots, expression) = words.split_at(words.iter().take_while(|word| !any_of("-*|(|!", word)).count());
    let roots: Vec<&str> =
        if roots.is_empty() { vec!["."] } else { roots.iter().map(String::as_str).collect() };
    let is_shallow = expression.windows(2).any(|pair| pair[0] == "-maxdepth" && pair[1] == "1");
    let depth = if is_shallow { "" } else { "/**" };
    let only_files = expression.windows(2).any(|pair| pair[0] == "-type" && pair[1] == "f");
    let (mut matches, mut is_negated) = (Matches::default(), false);
    let mut rest = expression;
    while let Some((word, after)) = rest.split_first() {
        rest = after;
        match word.as_str() {
            "!" | "-not" => {
                is_negated = true;
                continue;
            }
            "-o" | "-or" => matches.next_alternative(),
            "-prune" => matches.is_spent = rest.first().is_some_and(|next| next == "-o"),
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" if !rest.is_empty() => {
                // A second test of the name only narrows what the first lets through.
                if matches.current.is_none_or(|name| name == SOME_FILES) {
                    matches.current = Some(if is_negated { SOME_FILES } else { &rest[0] });
                }
                rest = &rest[1..];
            }
            "-delete"
                if expression.iter().any(|test| test == "-empty")
                    && !expression.iter().any(|test| any_of("-o|-or|!|-not", test)) =>
            {
                roots.iter().for_each(|root| walker.file_or_aside(Access::Edit, root, true));
                walker.act(Kind::Clean, "deletes empty files or folders");
            }
            "-delete" => {
                let access = if only_files { Access::Delete } else { Access::DeleteTree };
                matches.paths(walker, &roots, depth).iter().for_each(|path| walker.file(access, path));
            }
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let (command, after) =
                    rest.split_at(rest.iter().take_while(|word| *word != ";" && *word != "+").count());
                let paths = matches.paths(walker, &roots, depth);
                run_for_each(walker, command, Some("{}"), &paths);
                rest = after;
            }
            "-fprint" | "-fprint0" | "-fprintf" | "-fls" if !rest.is_empty() => {
                walker.file(Access::Write, &rest[0])
            }
            test if any_of(NARROWING_TESTS, test) => matches.current = matches.current.or(Some(SOME_FILES)),
            _ => {}
        }
        is_negated &= word == "(";
    }
    // What is pruned or excluded inside parentheses is not followed.
    if expression.windows(2).any(|pair| any_of("!|-not", &pair[0]) && pair[1] == "(") {
        matches.earlier = vec![SOME_FILES];
    }
    look_in(walker, &roots);
    Stream::Names(matches.paths(walker, &roots, depth))
}

fn fd(walker: &mut Walker, call: &Call) -> Stream {
    let words = call.args.words;
    let (own, command) =
        words.split_at(words.iter().take_while(|word| !any_of("-x|-X|--exec|--exec-batch", word)).count());
    let valued =
        "-e|--extension|-t|--type|-E|--exclude|-d|--max-depth|-S|--size|--changed-within|--changed-before";
    let args = super::args::Args::parse(own, valued, super::args::Style::Clustered);
    let roots = args.operands.get(1..).filter(|roots| !roots.is_empty()).unwrap_or(&["."]);
    let pattern = args.operands.first().map(|pattern| pattern.replace(['\\', '^', '$'], ""));
    let name = match (args.value("-e|--extension"), pattern.as_deref()) {
        (Some(extension), _) => format!("*.{extension}"),
        (_, None | Some(".")) => SOME_FILES.into(),
        (_, Some(pattern)) if pattern.starts_with('.') && args.operands[0].ends_with('$') => {
            format!("*{pattern}")
        }
        (_, Some(pattern)) if crate::place::names::disposable(&pattern.to_lowercase()).is_some() => {
            pattern.into()
        }
        (_, Some(pattern)) => format!("*{pattern}*"),
    };
    let paths = Matches { current: Some(&name), ..Matches::default() }.paths(walker, roots, "/**");
    if let Some((_, command)) = command.split_first() {
        run_for_each(walker, command, command.iter().any(|word| word.contains("{}")).then_some("{}"), &paths);
    }
    look_in(walker, roots);
    Stream::Names(paths)
}

fn look_in(walker: &mut Walker, roots: &[&str]) {
    let shown: Vec<_> =
        roots.iter().take(3).map(|root| speak::path(walker.ground, &walker.resolve(root))).collect();
    walker.act(Kind::Look, format!("looks for files in {}", speak::list(&shown)));
}
