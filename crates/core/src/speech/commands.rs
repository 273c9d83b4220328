//! What a transcript means. It is a command only as a whole: "don't allow" and "yes, no wait" are nothing.

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Command {
    Allow,
    Deny,
    Repeat,
    Details,
    Open,
    /// Several only in "one and three".
    Numbers(Vec<usize>),
}

/// No near misses here: "yeah" and "okay" are also what a recogniser makes of noise.
const ALLOW: &[&str] = &["yes", "allow", "allow it", "yes please"];
const DENY: &[&str] =
    &["no", "know", "nope", "no thanks", "no thank you", "deny", "deny it", "denied", "reject", "cancel"];
const REPEAT: &[&str] = &["repeat", "repeat that", "repeat please", "again", "say again", "say that again"];
const DETAILS: &[&str] = &["details", "detail", "details please", "show details", "more details"];
const NUMBERS: [&[&str]; 9] = [
    &["1", "one", "won"],
    &["2", "two", "to", "too"],
    &["3", "three"],
    &["4", "four", "for", "fore"],
    &["5", "five"],
    &["6", "six"],
    &["7", "seven"],
    &["8", "eight", "ate"],
    &["9", "nine"],
];

pub fn understand(transcript: &str) -> Option<Command> {
    let lowered = transcript.to_lowercase();
    let words: Vec<&str> = lowered
        .split(|character: char| !character.is_alphanumeric() && character != '\'')
        .filter(|word| !word.is_empty())
        .collect();
    let is = |phrases| !words.is_empty() && is_made_of(&words, phrases);
    Some(match words[..] {
        // "Yes?" is how people answer a knock at the door.
        _ if is(ALLOW) && !transcript.contains('?') => Command::Allow,
        _ if is(DENY) => Command::Deny,
        _ if is(REPEAT) => Command::Repeat,
        _ if is(DETAILS) => Command::Details,
        // Agents' names arrive as "chord" or "loud", and opening a window can do no harm.
        ["open"] | ["open" | "opened", _] => Command::Open,
        _ => Command::Numbers(numbers(&words)?),
    })
}

fn is_made_of(mut words: &[&str], phrases: &[&str]) -> bool {
    while !words.is_empty() {
        let starts = |phrase: &&&str| words.starts_with(&phrase.split(' ').collect::<Vec<_>>());
        let longest = phrases.iter().filter(starts).map(|phrase| phrase.split(' ').count()).max();
        let Some(length) = longest else { return false };
        words = &words[length..];
    }
    true
}

fn numbers(words: &[&str]) -> Option<Vec<usize>> {
    let spoken = words.iter().filter(|word| !matches!(**word, "and" | "option" | "options" | "number"));
    let number = |word: &&str| Some(1 + NUMBERS.iter().position(|spellings| spellings.contains(word))?);
    let mut numbers = spoken.map(number).collect::<Option<Vec<_>>>()?;
    numbers.sort_unstable();
    numbers.dedup();
    (!numbers.is_empty()).then_some(numbers)
}

#[cfg(test)]
mod tests {
    use super::Command::*;
    use super::*;

    #[test]
    fn a_command_is_the_whole_transcript() {
        for (transcript, command) in [
            ("Yes.", Allow),
            (" yes, YES! ", Allow),
            ("Yes, please.", Allow),
            ("Yes, allow it.", Allow),
            ("No, no.", Deny),
            ("No, thank you.", Deny),
            ("Repeat that?", Repeat),
            ("Details", Details),
            ("Open Claude.", Open),
            ("Option 2.", Numbers(vec![2])),
            ("For", Numbers(vec![4])),
            ("Three and one.", Numbers(vec![1, 3])),
        ] {
            assert_eq!(understand(transcript), Some(command), "{transcript}");
        }
    }

    #[test]
    fn anything_else_is_nothing() {
        #[rustfmt::skip]
        let transcripts = [
            "", "♪", "Don't allow.", "Yes, no wait.", "No, not yes.", "Yes, no.", "Yesterday.", "I guess.", "Yeah.",
            "Okay.", "Yes?", "Say yes or no after the tone.", "Allow selected.", "1, Allow.", "Please.", "12", "and",
            "Open the door, yes.",
        ];
        for transcript in transcripts {
            assert_eq!(understand(transcript), None, "{transcript}");
        }
    }
}
