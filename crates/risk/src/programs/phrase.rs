//! Picks arguments by a table's selectors, and fills them into its phrases.

use super::Call;
use crate::speak;

/// `*`, `1`, `2..`, `last`, `..last`, `-o|--output` or `=literal`; after a comma, what to take if that gives nothing.
pub fn select<'a>(selectors: &'a str, call: &Call<'a>) -> Vec<&'a str> {
    let operands = call.args.operands.as_slice();
    let pick = |selector: &'a str| match selector {
        "*" => operands.to_vec(),
        "last" => operands.last().copied().into_iter().collect(),
        "..last" => operands[..operands.len().saturating_sub(1)].to_vec(),
        _ if selector.starts_with('-') => call.args.values(selector),
        _ if selector.starts_with('=') => vec![&selector[1..]],
        _ => {
            let first = selector
                .trim_end_matches('.')
                .parse::<usize>()
                .map_or(usize::MAX, |number| number.saturating_sub(1));
            operands
                .iter()
                .copied()
                .skip(first)
                .take(if selector.ends_with("..") { usize::MAX } else { 1 })
                .collect()
        }
    };
    selectors.split(',').map(pick).find(|picked| !picked.is_empty()).unwrap_or_default()
}

/// Fills `{selector}` and `{selector/fallback}`, and keeps a `[part]` only if all that it names is there.
pub fn fill(template: &str, call: &Call) -> String {
    let mut phrase = String::new();
    for (index, part) in template.split(['[', ']']).enumerate() {
        let (text, is_whole) = fill_part(part, call);
        if is_whole || index % 2 == 0 {
            phrase.push_str(&text);
        }
    }
    phrase
}

fn fill_part(part: &str, call: &Call) -> (String, bool) {
    let (mut text, mut is_whole) = (String::new(), true);
    for (index, piece) in part.split(['{', '}']).enumerate() {
        if index % 2 == 0 {
            text.push_str(piece);
            continue;
        }
        let (selector, fallback) = piece.split_once('/').unwrap_or((piece, "something"));
        let value = match selector.split_once(':') {
            Some(("path", selector)) => {
                let paths = select(selector, call);
                let shown = |path: &&str| if *path == "." { "the project".into() } else { speak::name(path) };
                if paths.len() == 1 { shown(&paths[0]) } else { speak::names(&paths) }
            }
            Some((_, selector)) => {
                select(selector, call).first().map(|address| speak::host(address)).unwrap_or_default()
            }
            None if selector == "0" => super::spoken(call.program),
            None if selector == "words" => {
                call.subcommand.iter().map(|word| speak::name(word)).collect::<Vec<_>>().join(" ")
            }
            None => speak::names(&select(selector, call)),
        };
        is_whole &= !value.is_empty();
        text.push_str(if value.is_empty() { fallback } else { &value });
    }
    (text, is_whole)
}
