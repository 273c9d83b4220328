//! An agent's Markdown as HTML in which nothing can run, load or hide.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

use crate::text::visible;

/// Only links to the web are ever kept.
pub fn render(markdown: &str, keeps_links: bool) -> String {
    let text = markdown.replace("\r\n", "\n");
    let mut is_link_kept = Vec::new();
    // An entity can spell a direction character, so text is made visible after parsing.
    let safe =
        Parser::new_ext(&text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).filter_map(|event| {
            Some(match event {
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                    Event::Text(visible(&text).into())
                }
                Event::Code(text) => Event::Code(visible(&text).into()),
                Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
                Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
                Event::Start(Tag::CodeBlock(_)) => Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)),
                Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => return None,
                Event::Start(Tag::Link { link_type, dest_url, id, .. }) => {
                    let is_web = dest_url.starts_with("https://") || dest_url.starts_with("http://");
                    is_link_kept.push(keeps_links && is_web);
                    is_link_kept.last().filter(|is_kept| **is_kept)?;
                    Event::Start(Tag::Link { link_type, dest_url, title: "".into(), id })
                }
                Event::End(TagEnd::Link) => is_link_kept.pop().filter(|is_kept| *is_kept).map(|_| event)?,
                // Each message has a heading of level 3, to jump between.
                Event::Start(Tag::Heading { .. }) => Event::Start(Tag::Heading {
                    level: HeadingLevel::H4,
                    id: None,
                    classes: Vec::new(),
                    attrs: Vec::new(),
                }),
                Event::End(TagEnd::Heading(_)) => Event::End(TagEnd::Heading(HeadingLevel::H4)),
                // The content security policy would refuse the style that aligns a column.
                Event::Start(Tag::Table(_)) => Event::Start(Tag::Table(Vec::new())),
                other => other,
            })
        });
    let mut rendered = String::new();
    html::push_html(&mut rendered, safe);
    rendered
}

#[cfg(test)]
mod tests {
    use super::render;

    #[test]
    fn markup_stays_text() {
        for (markdown, html) in [
            ("# A `<b>`\r\n", "<h4>A <code>&lt;b&gt;</code></h4>"),
            ("<script>alert(1)</script>", "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>"),
            ("[a](javascript:alert(1)) [b](https://x.test)", "<p>a <a href=\"https://x.test\">b</a></p>"),
            ("![secret](https://x.test/?q) &#x202E;", "<p>secret &lt;U+202E&gt;</p>"),
        ] {
            assert_eq!(render(markdown, true).trim(), html);
        }
    }
}
