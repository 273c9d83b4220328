//! What a card says: its header, and the command or diff.

use beckon_core::action::{Details, DetailsFormat};
use beckon_core::alert::AlertKind;
use beckon_core::tier::Tier;
use beckon_core::wording::Words;
use unicode_width::UnicodeWidthChar;

use super::*;

pub const DETAIL_LINES: usize = 12;
/// As many as fit the well in the fixed-width font.
const DETAIL_COLUMNS: usize = 46;
const ICON: f32 = 34.0;
const WELL_PADDING: f32 = 9.0;
/// Keeps a command in its own order even if it starts in Arabic or Hebrew.
const LEFT_TO_RIGHT: char = '\u{200E}';
const CROSS: &[&[(f32, f32)]] = &[&[(-4.0, -4.0), (4.0, 4.0)], &[(4.0, -4.0), (-4.0, 4.0)]];
pub(super) const TICK: &[&[(f32, f32)]] = &[&[(-5.0, 0.5), (-1.5, 4.0), (5.0, -3.5)]];

pub fn last_scroll(details: &Details) -> usize {
    rows(details).count().saturating_sub(DETAIL_LINES)
}

impl Column<'_, '_> {
    pub(super) fn header(&mut self, alert: &Alert, words: &Words) {
        self.icon(alert, Area { x: LEFT, y: self.y + 1.0, width: ICON, height: ICON });
        let close = Area { x: LEFT + WIDTH - 18.0, y: self.y - 2.0, width: 24.0, height: 24.0 };
        self.clickable(close, 12.0, "Dismiss", Target::Close(alert.id.clone()));
        self.canvas.strokes(close, CROSS, 1.5, self.theme.muted);
        let (left, mut right) = (LEFT + ICON + GAP, close.x - 4.0);
        if let Some((tier, risk)) = alert.tier.zip(words.risk.as_ref()) {
            let (tone, text) = (
                self.theme.of_tier(tier),
                self.canvas.text(risk, Font { face: Face::Bold, ..SMALL }, WIDTH, 1),
            );
            right -= text.width + 18.0;
            let badge = Area { x: right, y: self.y, width: text.width + 18.0, height: 20.0 };
            let (ink, ground) =
                if tier == Tier::Critical { (WHITE, tone.solid) } else { (tone.ink, tone.wash) };
            self.canvas.fill(badge, 10.0, ground);
            self.canvas.put_centred(text, badge, ink);
        }
        let heading = self.canvas.text(&words.heading, STRONG, right - left - 4.0, 1);
        self.canvas.put(heading, left, self.y, self.theme.text);
        let origin = self.canvas.text(&words.origin(), SMALL, LEFT + WIDTH - left, 1);
        self.canvas.put(origin, left, self.y + STRONG.line + 1.0, self.theme.muted);
        self.y += ICON + 2.0;
    }

    /// The start of the command, or else a page of all of it.
    pub(super) fn evidence(&mut self, card: &Card) {
        let Some(details) = &card.details else {
            if let Some(preview) = &card.menu.decision().preview {
                self.well(&[(preview, self.theme.text)], 3);
            }
            return;
        };
        let colour = |line: &str| match line.chars().next().filter(|_| details.format == DetailsFormat::Diff)
        {
            Some('+') => self.theme.green.ink,
            Some('-') => self.theme.red.ink,
            _ => self.theme.text,
        };
        let page: Vec<_> = rows(details)
            .skip(card.scroll)
            .take(DETAIL_LINES)
            .map(|(row, line)| (row, colour(line)))
            .collect();
        let area = self.well(&page, 2);
        let read_out = format!("Details: {}", beckon_core::speech::details(details));
        self.regions.push(Region {
            is_focused: card.remark.is_none(),
            ..Region::new(area, Role::Label, read_out, None)
        });
        if let hidden @ 1.. = last_scroll(details) {
            let place = format!(
                "Lines {} to {} of {}. Scroll, or press Page Down.",
                card.scroll + 1,
                card.scroll + DETAIL_LINES,
                hidden + DETAIL_LINES
            );
            self.paragraph(&place, SMALL, 1, self.theme.muted);
        }
        if !details.stakes.is_empty() {
            self.paragraph(&details.stakes.join(" "), SMALL, 6, self.theme.text);
        }
    }

    pub(super) fn well(&mut self, rows: &[(&str, Colour)], lines_each: usize) -> Area {
        let (top, mark) = (self.y + GAP, self.canvas.mark());
        self.y = top + WELL_PADDING;
        for (row, colour) in rows {
            let row = format!("{LEFT_TO_RIGHT}{}", row.replace('\t', " "));
            let text = self.canvas.text(&row, CODE, WIDTH - 2.0 * WELL_PADDING, lines_each);
            let height = text.height;
            self.canvas.put(text, LEFT + WELL_PADDING, self.y, *colour);
            self.y += height;
        }
        self.y += WELL_PADDING;
        let area = Area { x: LEFT, y: top, width: WIDTH, height: self.y - top };
        self.canvas.underlay(mark, |canvas| canvas.fill(area, 8.0, self.theme.well));
        area
    }

    fn icon(&mut self, alert: &Alert, area: Area) {
        let tone = self.theme.of_kind(alert.kind, alert.tier);
        self.canvas.fill(area, GAP, tone.wash);
        let lines: &[&[(f32, f32)]] = match alert.kind {
            AlertKind::Permission => &[&[(-7.0, -5.0), (-2.0, 0.0), (-7.0, 5.0)], &[(1.0, 5.0), (7.0, 5.0)]],
            AlertKind::Plan => {
                &[&[(-6.0, -5.0), (6.0, -5.0)], &[(-6.0, 0.0), (6.0, 0.0)], &[(-6.0, 5.0), (1.0, 5.0)]]
            }
            AlertKind::Stuck => &[&[(-3.0, -5.0), (-3.0, 5.0)], &[(3.0, -5.0), (3.0, 5.0)]],
            AlertKind::Failed | AlertKind::Unasked => {
                &[&[(0.0, -6.0), (0.0, 1.5)], &[(0.0, 6.0), (0.0, 6.1)]]
            }
            AlertKind::Paired => &[&[(-4.5, -7.5), (4.5, -7.5), (4.5, 7.5), (-4.5, 7.5), (-4.5, -7.5)]],
            AlertKind::Finished => TICK,
            AlertKind::Question => {
                let mark = self.canvas.text("?", Font { size: 19.0, line: 26.0, face: Face::Bold }, ICON, 1);
                return self.canvas.put_centred(mark, area, tone.ink);
            }
        };
        self.canvas.strokes(area, lines, 2.2, tone.ink);
    }
}

/// Each row, with the line that it is a part of. Nothing is ever cut off the end of a line.
fn rows(details: &Details) -> impl Iterator<Item = (&str, &str)> {
    details.text.lines().flat_map(|line| {
        let mut rest = Some(line);
        std::iter::from_fn(move || {
            let (text, mut columns) = (rest.take()?, 0);
            let overflow = text.char_indices().find(|(_, character)| {
                columns += character.width().unwrap_or(1).max(1);
                columns > DETAIL_COLUMNS
            });
            let Some((limit, _)) = overflow else { return Some((text, line)) };
            let end =
                text[..limit].rfind(' ').filter(|space| *space > limit / 2).map_or(limit, |space| space + 1);
            rest = Some(&text[end..]);
            Some((&text[..end], line))
        })
    })
}
