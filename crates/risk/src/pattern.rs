//! The small matching that tables, rules and names share.

/// Whether `text` matches any of the `|`-separated wildcard patterns in `choices`.
pub fn any_of(choices: &str, text: &str) -> bool {
    choices.split('|').any(|choice| wildcard(choice, text))
}

/// `*` stands for any text and `?` for one byte. Allocates nothing, as it runs for every table row.
pub fn wildcard(pattern: &str, text: &str) -> bool {
    sequence(pattern.as_bytes(), text.as_bytes(), |&p| p == b'*', |&p, &t| p == b'?' || p == t)
}

/// Matches `items` against `pattern`, in which a star stands for any run of items.
pub fn sequence<P, T>(
    pattern: &[P],
    items: &[T],
    is_star: impl Fn(&P) -> bool,
    fits: impl Fn(&P, &T) -> bool,
) -> bool {
    let (mut at, mut item, mut retry) = (0, 0, None);
    while item < items.len() {
        match (pattern.get(at), retry) {
            (Some(next), _) if is_star(next) => {
                at += 1;
                retry = Some((at, item));
            }
            (Some(next), _) if fits(next, &items[item]) => (at, item) = (at + 1, item + 1),
            (_, Some((after_star, from))) => {
                (at, item) = (after_star, from + 1);
                retry = Some((at, item));
            }
            _ => return false,
        }
    }
    pattern[at..].iter().all(is_star)
}

pub fn is_glob(text: &str) -> bool {
    text.contains(['*', '?'])
}

/// The lower-case words of an identifier: `db:resetAll` gives "db", "reset" and "all".
pub fn words_of(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for character in name.chars() {
        if character.is_alphanumeric() {
            let continues =
                previous.is_alphanumeric() && !(character.is_uppercase() && previous.is_lowercase());
            match words.last_mut() {
                Some(word) if continues => word.push(character.to_ascii_lowercase()),
                _ => words.push(character.to_ascii_lowercase().into()),
            }
        }
        previous = character;
    }
    words
}

/// Whether any word of the identifier `name` is among `choices`.
pub fn has_word(name: &str, choices: &str) -> bool {
    words_of(name).iter().any(|word| any_of(choices, word))
}
