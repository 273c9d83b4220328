//! Shapes and text, in points, gathered first and painted once the height is known.

use std::sync::Arc;

use cosmic_text::fontdb::{Database, Source};
use cosmic_text::{
    Align, Attrs, Buffer, Ellipsize, EllipsizeHeightLimit, Family, FontSystem, Metrics, Shaping, SwashCache,
    Weight, Wrap,
};
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use super::theme::Colour;

/// How far a Bézier handle sits along a quarter circle's side.
const ROUNDNESS: f32 = 0.4477;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Area {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

#[derive(Clone, Copy)]
pub struct Font {
    pub size: f32,
    pub line: f32,
    pub face: Face,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Face {
    Regular,
    Bold,
    Mono,
}

/// Our own fonts cover Latin, Greek and Cyrillic. Listing the system's is slow, so it waits for other text.
pub struct Fonts {
    system: FontSystem,
    glyphs: SwashCache,
    has_system_fonts: bool,
}

pub struct Text {
    buffer: Buffer,
    pub width: f32,
    pub height: f32,
}

pub struct Canvas<'a> {
    fonts: &'a mut Fonts,
    scale: f32,
    shapes: Vec<Shape>,
}

enum Shape {
    Filled(Path, Colour),
    Stroked(Path, Colour, f32),
    Text(Box<Buffer>, (f32, f32), Colour),
}

impl Area {
    pub fn contains(self, (x, y): (f32, f32)) -> bool {
        (self.x..self.x + self.width).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }

    pub fn grown(self, by: f32) -> Area {
        Area { x: self.x - by, y: self.y - by, width: self.width + 2.0 * by, height: self.height + 2.0 * by }
    }

    /// On whole pixels, so that edges are sharp.
    pub fn scaled(self, scale: f32) -> Area {
        let [x, y, width, height] =
            [self.x, self.y, self.width, self.height].map(|length| (length * scale).round());
        Area { x, y, width, height }
    }
}

impl Fonts {
    pub fn new() -> Fonts {
        Fonts::with(false)
    }

    fn with(has_system_fonts: bool) -> Fonts {
        let mut database = Database::new();
        for font in [notosans::REGULAR_TTF, notosans::BOLD_TTF, epaint_default_fonts::HACK_REGULAR] {
            database.load_font_source(Source::Binary(Arc::new(font)));
        }
        if has_system_fonts {
            database.load_system_fonts();
        }
        // The language picks between Chinese, Japanese and Korean forms of one character.
        let locale = sys_locale::get_locale().unwrap_or_default();
        Fonts {
            system: FontSystem::new_with_locale_and_db(locale, database),
            glyphs: SwashCache::new(),
            has_system_fonts,
        }
    }
}

impl Canvas<'_> {
    pub fn new(fonts: &mut Fonts, scale: f32) -> Canvas<'_> {
        Canvas { fonts, scale, shapes: Vec::new() }
    }

    /// Wraps at `width`, and ends in an ellipsis after `lines`.
    pub fn text(&mut self, text: &str, font: Font, width: f32, lines: usize) -> Text {
        let mut buffer = self.shape(text, font, width, lines);
        let lacks_glyphs = buffer.layout_runs().flat_map(|run| run.glyphs).any(|glyph| glyph.glyph_id == 0);
        if lacks_glyphs && !self.fonts.has_system_fonts {
            // Text that is already shaped stays valid: our own fonts load first, and so keep their ids.
            *self.fonts = Fonts::with(true);
            buffer = self.shape(text, font, width, lines);
        }
        let widest = buffer.layout_runs().map(|run| run.line_w).fold(0.0, f32::max);
        let height = buffer.layout_runs().count().max(1) as f32 * font.line;
        Text { buffer, width: (widest / self.scale).ceil(), height }
    }

    pub fn put(&mut self, text: Text, x: f32, y: f32, colour: Colour) {
        self.shapes.push(Shape::Text(Box::new(text.buffer), (x * self.scale, y * self.scale), colour));
    }

    pub fn put_centred(&mut self, text: Text, area: Area, colour: Colour) {
        let (x, y) = (area.x + (area.width - text.width) / 2.0, area.y + (area.height - text.height) / 2.0);
        self.put(text, x, y, colour);
    }

    pub fn fill(&mut self, area: Area, radius: f32, colour: Colour) {
        self.shapes.extend(
            rounded(area.scaled(self.scale), radius * self.scale).map(|path| Shape::Filled(path, colour)),
        );
    }

    pub fn outline(&mut self, area: Area, radius: f32, width: f32, colour: Colour) {
        let width = (width * self.scale).round().max(1.0);
        let path = rounded(area.scaled(self.scale).grown(-width / 2.0), radius * self.scale - width / 2.0);
        self.shapes.extend(path.map(|path| Shape::Stroked(path, colour, width)));
    }

    /// Lines through points that are given as distances from the middle of `area`.
    pub fn strokes(&mut self, area: Area, lines: &[&[(f32, f32)]], width: f32, colour: Colour) {
        let area = area.scaled(self.scale);
        let mut path = PathBuilder::new();
        for (index, (x, y)) in lines.iter().flat_map(|line| line.iter().enumerate()) {
            let (x, y) =
                (area.x + area.width / 2.0 + x * self.scale, area.y + area.height / 2.0 + y * self.scale);
            if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
        }
        self.shapes.extend(path.finish().map(|path| Shape::Stroked(path, colour, width * self.scale)));
    }

    /// For [`Canvas::cut`] and [`Canvas::underlay`].
    pub fn mark(&self) -> usize {
        self.shapes.len()
    }

    pub fn cut(&mut self, mark: usize) {
        self.shapes.truncate(mark);
    }

    /// Draws under all that came after `mark`: a ground's size is known only after its contents.
    pub fn underlay(&mut self, mark: usize, draw: impl FnOnce(&mut Self)) {
        let above = self.shapes.split_off(mark);
        draw(self);
        self.shapes.extend(above);
    }

    pub fn paint(self, width: f32, height: f32) -> Option<Pixmap> {
        let mut picture = Pixmap::new((width * self.scale) as u32, (height * self.scale) as u32)?;
        let paint = |colour: Colour| {
            let (mut paint, [red, green, blue, alpha]) = (Paint::default(), colour.to_be_bytes());
            paint.set_color_rgba8(red, green, blue, alpha);
            paint
        };
        for shape in self.shapes {
            match shape {
                Shape::Filled(path, colour) => {
                    picture.fill_path(&path, &paint(colour), FillRule::Winding, Transform::identity(), None)
                }
                Shape::Stroked(path, colour, width) => {
                    let stroke = Stroke {
                        width,
                        line_cap: LineCap::Round,
                        line_join: LineJoin::Round,
                        ..Stroke::default()
                    };
                    picture.stroke_path(&path, &paint(colour), &stroke, Transform::identity(), None);
                }
                Shape::Text(mut buffer, (left, top), colour) => {
                    let colour = cosmic_text::Color(colour.rotate_right(8));
                    buffer.draw(&mut self.fonts.system, &mut self.fonts.glyphs, colour, |x, y, _, _, ink| {
                        blend(&mut picture, x + left.round() as i32, y + top.round() as i32, ink);
                    });
                }
            }
        }
        Some(picture)
    }

    fn shape(&mut self, text: &str, font: Font, width: f32, lines: usize) -> Buffer {
        let mut buffer = Buffer::new_empty(Metrics::new(font.size * self.scale, font.line * self.scale));
        buffer.set_size(Some(width * self.scale), None);
        buffer.set_wrap(Wrap::WordOrGlyph);
        buffer.set_ellipsize(Ellipsize::End(EllipsizeHeightLimit::Lines(lines)));
        let family = Family::Name(if font.face == Face::Mono { "Hack" } else { "Noto Sans" });
        let weight = if font.face == Face::Bold { Weight::BOLD } else { Weight::NORMAL };
        buffer.set_text(
            text,
            &Attrs::new().family(family).weight(weight),
            Shaping::Advanced,
            Some(Align::Left),
        );
        buffer.shape_until_scroll(&mut self.fonts.system, false);
        buffer
    }
}

/// Text is only ever drawn on an opaque ground.
fn blend(picture: &mut Pixmap, x: i32, y: i32, ink: cosmic_text::Color) {
    let (Ok(x), Ok(y)) = (u32::try_from(x), u32::try_from(y)) else { return };
    if x >= picture.width() || y >= picture.height() {
        return;
    }
    let (start, alpha) = (4 * (y * picture.width() + x) as usize, u32::from(ink.a()));
    for (under, over) in
        picture.data_mut()[start..start + 4].iter_mut().zip([ink.r(), ink.g(), ink.b(), u8::MAX])
    {
        *under = ((u32::from(over) * alpha + u32::from(*under) * (255 - alpha)) / 255) as u8;
    }
}

fn rounded(area: Area, radius: f32) -> Option<Path> {
    let (left, top, right, bottom) = (area.x, area.y, area.x + area.width, area.y + area.height);
    let radius = radius.min(area.width / 2.0).min(area.height / 2.0);
    let handle = radius * ROUNDNESS;
    let mut path = PathBuilder::new();
    path.move_to(left + radius, top);
    path.line_to(right - radius, top);
    path.cubic_to(right - handle, top, right, top + handle, right, top + radius);
    path.line_to(right, bottom - radius);
    path.cubic_to(right, bottom - handle, right - handle, bottom, right - radius, bottom);
    path.line_to(left + radius, bottom);
    path.cubic_to(left + handle, bottom, left, bottom - handle, left, bottom - radius);
    path.line_to(left, top + radius);
    path.cubic_to(left, top + handle, left + handle, top, left + radius, top);
    path.close();
    path.finish()
}
