//! Where everything goes, in points. One layout serves every platform.

mod buttons;
mod content;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use accesskit::{NodeId, Role};
use beckon_core::alert::Alert;
use beckon_core::ids::{AlertId, DecisionId};

pub use self::content::{DETAIL_LINES, last_scroll};
use super::canvas::{Area, Canvas, Face, Font};
use super::state::{Card, View};
use super::theme::{Colour, Theme, WHITE};

pub const WINDOW_WIDTH: f32 = CARD_WIDTH + 2.0 * MARGIN;
const CARD_WIDTH: f32 = 396.0;
const MARGIN: f32 = 14.0;
const PADDING: f32 = 16.0;
const RADIUS: f32 = 14.0;
const GAP: f32 = 10.0;
const LEFT: f32 = MARGIN + PADDING;
const WIDTH: f32 = CARD_WIDTH - 2.0 * PADDING;
const PILL_HEIGHT: f32 = 32.0;
const MOST_CARDS: usize = 4;

const BODY: Font = Font { size: 14.5, line: 21.0, face: Face::Regular };
const STRONG: Font = Font { size: 13.5, line: 19.0, face: Face::Bold };
const SMALL: Font = Font { size: 12.0, line: 17.0, face: Face::Regular };
const CODE: Font = Font { size: 12.0, line: 17.0, face: Face::Mono };

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Target {
    Body(AlertId),
    Close(AlertId),
    Button(DecisionId, Button),
    /// The first decision that has no room.
    More(Option<DecisionId>),
}

/// `step` makes the next question's buttons new ones, even in the same place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Button {
    Choice { step: usize, index: usize },
    Commit { step: usize },
    Confirm,
    Back,
    Details,
}

/// Something to click, or for a screen reader to read.
pub struct Region {
    pub area: Area,
    pub target: Option<Target>,
    pub role: Role,
    pub label: String,
    pub is_focused: bool,
    /// A reader speaks a node when focus moves to it, so each new remark is a new node.
    pub serial: usize,
}

pub struct Look<'a> {
    pub theme: &'a Theme,
    pub has_shadow: bool,
    pub hovered: Option<&'a Target>,
    pub height_limit: f32,
}

/// Lays things out down the window.
struct Column<'a, 'f> {
    canvas: &'a mut Canvas<'f>,
    look: &'a Look<'a>,
    theme: &'a Theme,
    regions: Vec<Region>,
    y: f32,
}

/// Returns the regions, and the window's height.
pub fn stack(canvas: &mut Canvas, look: &Look, view: &View) -> (Vec<Region>, f32) {
    let mut column = Column { canvas, look, theme: look.theme, regions: Vec::new(), y: MARGIN };
    let mut shown = 0;
    for (alert, card) in view.items.iter().take(MOST_CARDS) {
        let before = (column.canvas.mark(), column.regions.len(), column.y);
        column.card(alert, *card, view.has_keyboard);
        if shown > 0 && column.y + 2.0 * (PILL_HEIGHT + GAP) > look.height_limit {
            column.canvas.cut(before.0);
            column.regions.truncate(before.1);
            column.y = before.2;
            break;
        }
        shown += 1;
    }
    if let Some((next, _)) = view.items.get(shown) {
        let words = format!("{} more waiting", view.items.len() - shown);
        column.pill(&words, (look.theme.text, look.theme.card), Some(Target::More(next.decision.clone())));
    }
    if let Some(words) = view.listening {
        column.pill(words, (WHITE, look.theme.red.solid), None);
    }
    (column.regions, column.y - GAP + MARGIN)
}

impl Region {
    fn new(area: Area, role: Role, label: impl Into<String>, target: Option<Target>) -> Region {
        Region { area, target, role, label: label.into(), is_focused: false, serial: 0 }
    }

    pub fn id(&self) -> NodeId {
        NodeId(BuildHasherDefault::<DefaultHasher>::default().hash_one((
            &self.target,
            &self.label,
            self.serial,
        )))
    }
}

impl Column<'_, '_> {
    fn card(&mut self, alert: &Alert, card: Option<&Card>, has_keyboard: bool) {
        let (top, mark, first_region) = (self.y, self.canvas.mark(), self.regions.len());
        let prompt = card.map(|card| card.menu.prompt());
        let words = prompt.as_ref().map_or(&alert.words, |prompt| &prompt.words);
        self.y += PADDING - 2.0;
        self.header(alert, words);
        if !words.sentence.is_empty() {
            self.paragraph(&words.sentence, BODY, 8, self.theme.text);
        }
        if let Some(card) = card {
            self.evidence(card);
            if has_keyboard { self.keyboard_controls(card) } else { self.pointer_controls(card) }
        }
        self.y += PADDING;
        let area = Area { x: MARGIN, y: top, width: CARD_WIDTH, height: self.y - top };
        let edge = if has_keyboard { (2.0, self.theme.blue.solid) } else { (1.0, self.theme.edge) };
        self.ground(mark, area, self.theme.card, edge);
        let label = match prompt.as_ref().filter(|_| has_keyboard) {
            Some(prompt) => prompt.in_one_breath(),
            None => words.line(),
        };
        self.regions.insert(
            first_region,
            Region::new(area, Role::Group, label, Some(Target::Body(alert.id.clone()))),
        );
        self.y += GAP;
    }

    fn pill(&mut self, words: &str, (ink, ground): (Colour, Colour), target: Option<Target>) {
        let (mark, text) = (self.canvas.mark(), self.canvas.text(words, STRONG, WIDTH, 1));
        let width = text.width + 2.0 * PADDING;
        let area = Area { x: MARGIN + CARD_WIDTH - width, y: self.y, width, height: PILL_HEIGHT };
        self.canvas.put_centred(text, area, ink);
        self.ground(mark, area, ground, (1.0, self.theme.edge));
        self.regions.push(Region::new(
            area,
            if target.is_some() { Role::Button } else { Role::Status },
            words,
            target,
        ));
        self.y += PILL_HEIGHT + GAP;
    }

    fn ground(&mut self, mark: usize, area: Area, colour: Colour, (edge_width, edge): (f32, Colour)) {
        let spreads: &[f32] = if self.look.has_shadow { &[7.0, 5.0, 3.0, 1.0] } else { &[] };
        self.canvas.underlay(mark, |canvas| {
            for spread in spreads {
                canvas.fill(Area { y: area.y + 2.0, ..area }.grown(*spread), RADIUS + spread, 0x00000007);
            }
            canvas.fill(area, RADIUS, colour);
            canvas.outline(area, RADIUS, edge_width, edge);
        });
    }

    /// Returns where it went.
    fn paragraph(&mut self, words: &str, font: Font, lines: usize, colour: Colour) -> Area {
        let text = self.canvas.text(words, font, WIDTH, lines);
        let area = Area { x: LEFT, y: self.y + GAP, width: WIDTH, height: text.height };
        self.canvas.put(text, area.x, area.y, colour);
        self.y = area.y + area.height;
        area
    }

    fn clickable(&mut self, area: Area, radius: f32, label: &str, target: Target) {
        if self.look.hovered == Some(&target) {
            self.canvas.fill(area, radius, self.theme.hover);
        }
        self.regions.push(Region::new(area, Role::Button, label, Some(target)));
    }
}
