//! Keeps a node's components from adding up to more than its own meter read.

use super::meters::Figure;
use super::{Components, Method};

/// A node's meter bounds its parts only if its readings cover this share of the time.
const LEAST_COVERAGE: f64 = 0.99;
/// Meters of one node disagree by some per cent: in one published reading the parts came to 1.12 times the node
/// (<https://github.com/ROCm/omnistat/pull/190>). Past this ratio, the node's meter is taken to be at fault.
const GREATEST_DISAGREEMENT: f64 = 1.25;

/// How a node's components compare with its own meter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fit {
    /// They are within it, or there is none.
    Within,
    /// The models must be scaled by this to fit in what the measured components leave.
    ModelsScaled(f64),
    /// The measured components must be scaled by this, and no room is left for a model.
    MeasuredScaled(f64),
    /// It read far less than the measured components, and is not believed.
    MeterTooLow,
}

impl Fit {
    pub(super) fn of(
        components: &Components<Option<Figure>>,
        meter: Option<Figure>,
        seconds: f64,
    ) -> Self {
        let Some(meter) = meter.filter(|meter| meter.covered >= seconds * LEAST_COVERAGE) else {
            return Self::Within;
        };
        let mut measured = 0.0;
        let mut modelled = 0.0;
        for figure in components.each().into_iter().flatten() {
            if figure.method == Method::Model {
                modelled += figure.joules;
            } else {
                measured += figure.joules;
            }
        }
        // A hair less, so that rounding cannot take the sum past the meter.
        let margin = 1.0 - 1e-12;
        if measured > meter.joules * GREATEST_DISAGREEMENT {
            Self::MeterTooLow
        } else if measured > meter.joules {
            Self::MeasuredScaled(meter.joules * margin / measured)
        } else if measured + modelled > meter.joules {
            Self::ModelsScaled((meter.joules * margin - measured).max(0.0) / modelled)
        } else {
            Self::Within
        }
    }

    /// What figures of this method are multiplied by.
    pub(super) fn factor(self, method: Method) -> f64 {
        match (self, method == Method::Model) {
            (Self::ModelsScaled(factor), true) | (Self::MeasuredScaled(factor), false) => factor,
            (Self::MeasuredScaled(_), true) => 0.0,
            (Self::ModelsScaled(_), false) | (Self::Within | Self::MeterTooLow, _) => 1.0,
        }
    }

    /// The figure as it fits; none if no room is left for it.
    pub(super) fn apply(self, figure: Figure) -> Option<Figure> {
        let factor = self.factor(figure.method);
        (factor > 0.0).then(|| Figure {
            joules: figure.joules * factor,
            active_joules: figure.active_joules.map(|joules| joules * factor),
            ..figure
        })
    }
}
