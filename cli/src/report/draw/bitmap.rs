//! Mends two faults of plotters 0.3.7's bitmaps, and leaves the drawing to it.

use plotters_backend::text_anchor::HPos;
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};

use super::font;

type Drawn<B> = Result<(), DrawingErrorKind<<B as DrawingBackend>::ErrorType>>;

pub struct Bitmap<B>(pub B);

impl<B: DrawingBackend> DrawingBackend for Bitmap<B> {
    type ErrorType = B::ErrorType;

    /// Joins are round. Plotters mitres the inside of a turn without limit, so where readings are a pixel or two apart
    /// a spike grows a false one in the other direction.
    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn<B> {
        let points: Vec<_> = path.into_iter().collect();
        for (index, ends) in points.windows(2).enumerate() {
            self.0.draw_line(ends[0], ends[1], style)?;
            if index > 0 {
                self.0
                    .draw_circle(ends[0], style.stroke_width() / 2, style, true)?;
            }
        }
        Ok(())
    }

    /// Letters are placed one by one. Plotters leaves out their side bearings, which makes `kJ` read as `k J`.
    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        (x, y): BackendCoord,
    ) -> Drawn<B> {
        let before_anchor = |backend: &B, text: &str| {
            let width = backend.estimate_text_size(text, style)?.0 as i32;
            Ok(match style.anchor().h_pos {
                HPos::Left => 0,
                HPos::Center => width / 2,
                HPos::Right => width,
            })
        };
        let start = x - before_anchor(&self.0, text)?;
        for (letter, left) in font::left_edges(text, style.size(), style.style()) {
            let letter = letter.to_string();
            let anchor = start + left + before_anchor(&self.0, &letter)?;
            self.0.draw_text(&letter, style, (anchor, y))?;
        }
        Ok(())
    }

    fn get_size(&self) -> (u32, u32) {
        self.0.get_size()
    }

    fn ensure_prepared(&mut self) -> Drawn<B> {
        self.0.ensure_prepared()
    }

    fn present(&mut self) -> Drawn<B> {
        self.0.present()
    }

    fn draw_pixel(&mut self, point: BackendCoord, colour: BackendColor) -> Drawn<B> {
        self.0.draw_pixel(point, colour)
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> Drawn<B> {
        self.0.draw_line(from, to, style)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        fill: bool,
    ) -> Drawn<B> {
        self.0.draw_rect(from, to, style, fill)
    }
}
