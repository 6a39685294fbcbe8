//! The middle and the noise of a few repeats, and whether two sets of them differ.

use distrs::StudentsT;

use crate::prelude::*;

/// The median absolute deviation of normal noise, times this, is its standard deviation.
pub(crate) const MAD_TO_DEVIATION: f64 = 1.4826;
/// An interval leaves out one in this many of the repeats at each end.
const TRIMMED_ONE_IN: usize = 5;
/// The upper end of a two-sided 95% interval.
const UPPER_QUANTILE: f64 = 0.975;

/// Those that are known and finite, in rising order.
fn sorted(values: impl IntoIterator<Item = Option<f64>>) -> Vec<f64> {
    let known = values.into_iter().flatten();
    let mut known: Vec<_> = known.filter(|value| value.is_finite()).collect();
    known.sort_by(f64::total_cmp);
    known
}

/// The median of those that are known.
pub(crate) fn median(values: impl IntoIterator<Item = Option<f64>>) -> Option<f64> {
    let known = sorted(values);
    Some(known[known.len().checked_sub(1)? / 2].midpoint(known[known.len() / 2]))
}

/// The least and the greatest of those that are known.
pub(crate) fn spread(values: impl IntoIterator<Item = Option<f64>>) -> Option<(f64, f64)> {
    let known = values.into_iter().flatten();
    known
        .filter(|value| value.is_finite())
        .map(|value| (value, value))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// The same without the highest and the lowest fifth, so that among five or more an outlier does not widen it.
pub(crate) fn usual_spread(values: impl IntoIterator<Item = Option<f64>>) -> Option<(f64, f64)> {
    let known = sorted(values);
    let cut = known.len() / TRIMMED_ONE_IN;
    Some((*known.get(cut)?, known[known.len() - 1 - cut]))
}

/// The standard deviation, judged by the median absolute deviation so that an outlier does not widen it.
pub(crate) fn robust_deviation(values: &[Option<f64>]) -> Option<f64> {
    let middle = median(values.iter().copied())?;
    let distances = values.iter().map(|value| Some(((*value)? - middle).abs()));
    Some(median(distances)? * MAD_TO_DEVIATION)
}

/// A 95% interval of `new / base - 1`. Each side needs two positive values or more.
///
/// This is Welch's interval of the logarithms, with a fifth of each side trimmed at both ends: Yuen, "The two-sample
/// trimmed t for unequal population variances", Biometrika 61, 1974, <https://doi.org/10.1093/biomet/61.1.165>.
pub(crate) fn interval_of_change(base: &[Option<f64>], new: &[Option<f64>]) -> Option<[f64; 2]> {
    let (base, new) = (Trimmed::of(base)?, Trimmed::of(new)?);
    let variance = base.variance + new.variance;
    let mut margin = 0.0;
    if variance > 0.0 {
        let part = |side: &Trimmed| libm::pow(side.variance / variance, 2.0) / side.freedom;
        let freedom = 1.0 / (part(&base) + part(&new));
        margin = StudentsT::ppf(UPPER_QUANTILE, freedom.max(1.0)) * libm::sqrt(variance);
    }
    let difference = new.mean - base.mean;
    let interval = [difference - margin, difference + margin].map(libm::expm1);
    interval
        .iter()
        .all(|end| end.is_finite())
        .then_some(interval)
}

/// The trimmed mean of one side's logarithms.
struct Trimmed {
    mean: f64,
    /// The variance of that mean.
    variance: f64,
    /// Its degrees of freedom.
    freedom: f64,
}

impl Trimmed {
    fn of(values: &[Option<f64>]) -> Option<Self> {
        let values = sorted(values.iter().copied());
        if values.len() < 2 || values[0] <= 0.0 {
            return None;
        }
        let logarithms: Vec<_> = values.into_iter().map(libm::log).collect();
        let cut = logarithms.len() / TRIMMED_ONE_IN;
        let kept = &logarithms[cut..logarithms.len() - cut];
        let (least, most) = (kept[0], kept[kept.len() - 1]);
        let winsorised = logarithms.iter().map(|value| value.max(least).min(most));
        let centre = winsorised.clone().sum::<f64>() / logarithms.len() as f64;
        let squares: f64 = winsorised.map(|value| libm::pow(value - centre, 2.0)).sum();
        let count = kept.len() as f64;
        Some(Self {
            mean: kept.iter().sum::<f64>() / count,
            variance: squares / (count * (count - 1.0)),
            freedom: count - 1.0,
        })
    }
}
