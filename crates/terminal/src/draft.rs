//! Draws the line that is being typed, the one thing in a terminal that is ever redrawn.

use beckon_core::text::visible;
use unicode_width::UnicodeWidthChar;

/// The line as it is on screen.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Drawn {
    before_cursor: String,
    after_cursor: String,
    columns: usize,
}

impl Drawn {
    /// Of a text too long for the screen, only the part around the cursor is shown.
    pub fn new(prompt: &str, (before, after): (&str, &str), (columns, rows): (u16, u16)) -> Drawn {
        let (columns, shown) =
            (usize::from(columns.max(8)), |text: &str| visible(text).replace('\n', "↵").replace('\t', " "));
        let room = columns * usize::from(rows.max(4)) / 4;
        let start = before.char_indices().rev().nth(room).map_or(0, |(at, _)| at);
        let end = after.char_indices().nth(room).map_or(after.len(), |(at, _)| at);
        let cut = |is_cut: bool| if is_cut { "…" } else { "" };
        Drawn {
            before_cursor: format!("{prompt}{}{}", cut(start > 0), shown(&before[start..])),
            after_cursor: format!("{}{}", shown(&after[..end]), cut(end < after.len())),
            columns,
        }
    }

    /// What to write to get here from `old`. Typing at the end only adds, which a screen reader follows best.
    pub fn after(&self, old: Option<&Drawn>) -> String {
        let is_at_end = |drawn: &Drawn| drawn.after_cursor.is_empty();
        match old {
            Some(old) if old == self => String::new(),
            Some(old)
                if is_at_end(old)
                    && is_at_end(self)
                    && self.before_cursor.starts_with(&old.before_cursor) =>
            {
                format!("{}{}", &self.before_cursor[old.before_cursor.len()..], self.wrap())
            }
            Some(old) if old.whole() == self.whole() => self.move_from(old.cursor()),
            Some(old) if is_at_end(self) && old.before_cursor.starts_with(&self.before_cursor) => {
                format!("{}\x1b[J", self.move_from(old.cursor()))
            }
            _ => {
                let back = self.move_from(self.place(&self.whole()));
                format!("{}{}{}{back}", old.map(Drawn::erase).unwrap_or_default(), self.whole(), self.wrap())
            }
        }
    }

    pub fn erase(&self) -> String {
        format!("{}\x1b[J", travel(self.cursor(), (0, 0)))
    }

    /// Leaves the line on screen, with the cursor at its end.
    pub fn leave(&self) -> String {
        travel(self.cursor(), self.place(&self.whole()))
    }

    fn whole(&self) -> String {
        format!("{}{}", self.before_cursor, self.after_cursor)
    }

    /// At the right edge a terminal holds its cursor back until the next character.
    fn wrap(&self) -> &'static str {
        if self.place(&self.whole()).1 == 0 { " \r" } else { "" }
    }

    fn move_from(&self, from: (usize, usize)) -> String {
        travel(from, self.cursor())
    }

    fn cursor(&self) -> (usize, usize) {
        self.place(&self.before_cursor)
    }

    /// The row and column after this much text. A wide character is never split over two rows.
    fn place(&self, text: &str) -> (usize, usize) {
        text.chars().fold((0, 0), |(row, column), character| match column + character.width().unwrap_or(0) {
            end if end < self.columns => (row, end),
            end if end == self.columns => (row + 1, 0),
            end => (row + 1, end - column),
        })
    }
}

fn travel(from: (usize, usize), to: (usize, usize)) -> String {
    let step = |count: usize, direction: char| {
        if count == 0 { String::new() } else { format!("\x1b[{count}{direction}") }
    };
    [(from.0, to.0, 'A'), (to.0, from.0, 'B'), (to.1, from.1, 'C'), (from.1, to.1, 'D')]
        .map(|(greater, lesser, direction)| step(greater.saturating_sub(lesser), direction))
        .concat()
}
