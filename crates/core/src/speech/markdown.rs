//! An agent's reply as it is spoken: the words, without the marks or the code.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::text::{counted, one_line, sentence};

/// About twenty minutes of speech.
const LIMIT_BYTES: usize = 20_000;

/// One line for each paragraph, heading, item or row.
pub fn reply(markdown: &str) -> String {
    let start = &markdown[..markdown.floor_char_boundary(LIMIT_BYTES)];
    let mut lines = Lines::default();
    let mut code_lines = None;
    let mut numbers = Vec::new();
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    for event in Parser::new_ext(start, options) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => {
                lines.end();
                code_lines = Some(0);
            }
            Event::End(TagEnd::CodeBlock) => {
                lines.push(&format!("Code, {}, not read", counted(code_lines.take().unwrap_or(0), "line")));
                lines.end();
            }
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                match &mut code_lines {
                    Some(count) => *count += text.lines().count(),
                    None => lines.push(&text),
                }
            }
            Event::Start(Tag::List(first)) => {
                lines.end();
                numbers.push(first);
            }
            Event::End(TagEnd::List(_)) => drop(numbers.pop()),
            Event::Start(Tag::Item) => {
                if let Some(Some(number)) = numbers.last_mut() {
                    lines.push(&format!("{number}, "));
                    *number += 1;
                }
            }
            Event::TaskListMarker(is_done) => lines.push(if is_done { "Done: " } else { "To do: " }),
            Event::SoftBreak | Event::HardBreak => lines.push(" "),
            Event::End(TagEnd::TableCell) => lines.push(", "),
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item | TagEnd::HtmlBlock)
            | Event::End(TagEnd::TableHead | TagEnd::TableRow) => lines.end(),
            _ => {}
        }
    }
    if start.len() < markdown.len() {
        lines.done.push("The rest is too long to read aloud.".to_owned());
    }
    lines.done.join("\n")
}

#[derive(Default)]
struct Lines {
    done: Vec<String>,
    current: String,
}

impl Lines {
    fn push(&mut self, text: &str) {
        self.current.push_str(text);
    }

    fn end(&mut self) {
        let line = one_line(&std::mem::take(&mut self.current), LIMIT_BYTES);
        if line.chars().any(char::is_alphanumeric) {
            self.done.push(sentence(line.trim_end_matches([',', ':', ' '])));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::reply;

    #[test]
    fn no_markdown_is_read_out() {
        for (markdown, spoken) in [
            (
                "## Fixed **two** bugs\r\n\r\nIn `api`, see\n[the notes](http://x.test).",
                "Fixed two bugs.\nIn api, see the notes.",
            ),
            ("Run:\n```sh\nmake\nmake test\n```\nDone!", "Run.\nCode, 2 lines, not read.\nDone!"),
            ("1. one\n   - inner\n2. two\n\n---\n- [x] tests", "1, one.\ninner.\n2, two.\nDone: tests."),
            ("| a | b |\n|---|---|\n| 1 | 2 |", "a, b.\n1, 2."),
            ("> a Vec<u8>\x1b[2J", "a Vec<u8><U+001B>[2J."),
            ("", ""),
        ] {
            assert_eq!(reply(markdown), spoken);
        }
    }

    #[test]
    fn a_very_long_reply_says_that_it_was_cut() {
        assert!(reply(&"é ".repeat(50_000)).ends_with("too long to read aloud."));
    }
}
