//! A backend whose wide lines have round joins.
//!
//! Plotters 0.3.7 mitres the inside of a turn without limit. Where readings are a pixel or two apart, a spike then
//! grows a false one in the other direction, which can run off the plot.

use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, DrawingBackend, DrawingErrorKind,
};

type Drawn<B> = Result<(), DrawingErrorKind<<B as DrawingBackend>::ErrorType>>;

pub struct RoundJoins<B>(pub B);

impl<B: DrawingBackend> DrawingBackend for RoundJoins<B> {
    type ErrorType = B::ErrorType;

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
