//! Text in the embedded DejaVu Sans, so that no system font is needed and every machine draws the same.

use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, Glyph, ScaleFont};
use sampler_core::present::text::printable;

static FACES: LazyLock<[Option<FontRef<'static>>; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()].map(|bytes| FontRef::try_from_slice(bytes).ok())
});
/// No more of a name could fit on a figure, and some C++ symbols run to many thousands.
const MAX_CHARACTERS: usize = 600;

#[derive(Clone, Copy)]
pub struct Font {
    /// The size of an em.
    pub(super) size: f64,
    pub(super) bold: bool,
}

impl Font {
    pub const TITLE: Self = Self {
        size: 16.0,
        bold: true,
    };
    pub const STRONG: Self = Self {
        size: 12.0,
        bold: true,
    };
    pub const LABEL: Self = Self {
        size: 12.0,
        bold: false,
    };
    pub const SMALL: Self = Self {
        size: 11.0,
        bold: false,
    };

    /// From one line to the next.
    pub fn line(self) -> f64 {
        (self.size * 1.4).round()
    }

    /// Hands over each glyph, placed from the start of the baseline, and returns the width of them all.
    fn lay_out(self, text: &str, mut each: impl FnMut(&FontRef<'static>, Glyph)) -> f64 {
        let Some(face) = &FACES[usize::from(self.bold)] else {
            return 0.0;
        };
        let scaled = face.as_scaled(
            self.size as f32 * face.height_unscaled() / face.units_per_em().unwrap_or(1.0),
        );
        let (mut x, mut previous) = (0.0, None);
        for id in text.chars().map(|character| face.glyph_id(character)) {
            x += previous
                .replace(id)
                .map_or(0.0, |previous| scaled.kern(previous, id));
            each(face, id.with_scale_and_position(scaled.scale, (x, 0.0)));
            x += scaled.h_advance(id);
        }
        x.into()
    }

    pub fn width(self, text: &str) -> f64 {
        self.lay_out(&drawable(text), |_, _| {})
    }

    /// Hands over each pixel's place from the start of the baseline, and how much of it is covered. Plotters' own
    /// text leaves out the glyphs' side bearings, which spaces letters unevenly.
    pub(super) fn rasterise(self, text: &str, mut pixel: impl FnMut(i32, i32, f32)) {
        self.lay_out(text, |face, glyph| {
            if let Some(outline) = face.outline_glyph(glyph) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, cover| {
                    pixel(
                        corner.x as i32 + x as i32,
                        corner.y as i32 + y as i32,
                        cover,
                    )
                });
            }
        });
    }

    /// How many of these characters fit in `room`.
    fn fitting<'a>(self, characters: impl Iterator<Item = &'a char>, room: f64) -> usize {
        let text: String = characters.take(MAX_CHARACTERS).collect();
        let mut starts = Vec::new();
        let end = self.lay_out(&text, |_, glyph| starts.push(f64::from(glyph.position.x)));
        starts
            .into_iter()
            .chain([end])
            .skip(1)
            .take_while(|&end| end <= room)
            .count()
    }

    /// Cuts the middle out of a name that is too long: both ends tend to matter.
    pub fn shorten(self, text: &str, room: f64) -> String {
        let characters: Vec<_> = drawable(text).chars().collect();
        if self.fitting(characters.iter(), room) == characters.len() {
            return characters.into_iter().collect();
        }
        let room = room - self.width("…");
        let head = self.fitting(characters.iter(), room * 0.65);
        let tail = self.fitting(characters[head..].iter().rev(), room * 0.35);
        let kept = characters[..head]
            .iter()
            .chain(&['…'])
            .chain(&characters[characters.len() - tail..]);
        if head < 3 {
            String::new()
        } else {
            kept.collect()
        }
    }

    /// Where there is too little room for both ends, keeps the beginning; of a symbol such as `io::read(int)`, the
    /// beginning of the function's own name.
    pub fn abbreviate(self, text: &str, room: f64) -> String {
        let whole = self.shorten(text, room);
        if room > self.size * 12.0 || whole == drawable(text) {
            return whole;
        }
        let path = text.split('(').next().unwrap_or(text);
        let own = path
            .rsplit("::")
            .find(|part| !part.starts_with('{'))
            .filter(|_| path.contains("::"));
        let characters: Vec<_> = drawable(&own.map_or(text.to_owned(), |own| format!("…{own}")))
            .chars()
            .collect();
        match self.fitting(characters.iter(), room - self.width("…")) {
            _ if self.fitting(characters.iter(), room) == characters.len() => {
                characters.into_iter().collect()
            }
            0..4 => String::new(),
            fits => characters[..fits].iter().chain(&['…']).collect(),
        }
    }

    /// Breaks text after spaces or punctuation, and shortens the last line if there is still too much.
    pub fn wrap(self, text: &str, room: f64, most_lines: usize) -> Vec<String> {
        let characters: Vec<_> = drawable(text).chars().collect();
        let (mut rest, mut lines) = (&characters[..], Vec::new());
        while !rest.is_empty() {
            let fits = self.fitting(rest.iter(), room).max(1);
            if fits >= rest.len() || lines.len() + 1 >= most_lines {
                lines.push(self.shorten(&rest.iter().collect::<String>(), room));
                break;
            }
            let after = |marks: &str| {
                rest[..fits]
                    .iter()
                    .rposition(|&c| marks.contains(c))
                    .filter(|&at| at > fits / 3)
            };
            let (line, tail) = rest.split_at(
                after(" ")
                    .or_else(|| after(":/_-.,"))
                    .map_or(fits, |at| at + 1),
            );
            lines.push(line.iter().collect::<String>().trim_end().to_owned());
            rest = tail;
        }
        lines
    }
}

/// A user's text without the characters that XML forbids or that steer a line.
pub(super) fn drawable(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
