use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn series(readings: impl IntoIterator<Item = (f64, f64)>) -> Series {
    let mut series = Series::new(SeriesKey::default());
    for (time, value) in readings {
        series.push(time, value, 1.0, Keep::Readings);
    }
    series.finish();
    series
}

fn gaps(series: &Series, buckets: usize) -> usize {
    downsample(series, span([series]).unwrap(), buckets)
        .1
        .iter()
        .filter(|value| value.is_nan())
        .count()
}

#[test]
fn one_spike_among_ten_million_readings_stays() {
    let value = |at| {
        if at == 7_654_321 {
            99.0
        } else {
            f64::from(at % 7)
        }
    };
    let series = series((0..10_000_000).map(|at| (f64::from(at), value(at))));
    let (times, values) = downsample(&series, 0.0..=1e7, 800);
    assert!(times.len() <= 1600 && times.is_sorted());
    assert_eq!(
        values
            .iter()
            .position(|&value| value == 99.0)
            .map(|at| times[at]),
        Some(7_654_321.0)
    );
    assert!(on_one_axis(&[&series], 0.0..=1e7, 800).1[0].contains(&99.0));
}

#[test]
fn an_unknown_reading_and_a_silence_are_gaps_at_any_zoom() {
    let time = |at| f64::from(at) * 0.1 + if at < 700 { 0.0 } else { 60.0 };
    let series =
        series((0..1000).map(|at| (time(at), if at == 300 { f64::NAN } else { f64::from(at) })));
    assert_eq!([5, 100, 5000].map(|buckets| gaps(&series, buckets)), [2; 3]);
    assert_eq!(series.reading_near(100.0, 1.0), None);
    assert_eq!(series.reading_near(10.01, 0.0), Some((10.0, 100.0)));

    let (times, columns) = on_one_axis(&[&series], 50.0..=150.0, 100);
    for (time, value) in times.iter().zip(&columns[0]) {
        assert!(
            value.is_nan() == (70.0..130.0).contains(time) || (69.0..71.0).contains(time),
            "{time}"
        );
    }
}

#[test]
fn sampling_that_slows_down_makes_no_gap() {
    let times = (0..50)
        .map(|at| f64::from(at) * 0.1)
        .chain((1..50).map(|at| f64::from(at) * 30.0));
    assert_eq!(gaps(&series(times.map(|time| (time, 1.0))), 1000), 0);
}

#[test]
fn a_line_crosses_a_span_that_holds_no_reading() {
    let series = series([(10.0, 100.0), (0.0, 0.0)]);
    let (times, columns) = on_one_axis(&[&series], 2.0..=5.0, 1);
    assert_eq!(
        (times, &columns[0]),
        (vec![2.5, 3.5, 4.5], &vec![25.0, 35.0, 45.0])
    );
}

#[test]
fn an_envelope_has_the_mean_of_the_series_and_the_range_of_their_readings() {
    let dense = series((0..8).map(|at| (100.0 + f64::from(at), if at == 5 { 41.0 } else { 1.0 })));
    let sparse = series([(0.0, 3.0), (8.0, 3.0)]);
    let figures = |band: &Band| [band.time, band.least, band.mean, band.greatest];
    let bands = envelope(&[(&dense, 100.0), (&sparse, 0.0)], 8.0, 2);
    assert_eq!(
        bands.iter().map(figures).collect::<Vec<_>>(),
        [[2.0, 1.0, 2.0, 3.0], [6.0, 1.0, 7.0, 41.0]]
    );
}

#[test]
fn an_envelope_keeps_a_gap_that_is_narrower_than_a_bucket() {
    let series =
        series((0..1000).map(|at| (f64::from(at), if at == 555 { f64::NAN } else { 1.0 })));
    let bands = envelope(&[(&series, 0.0)], 1000.0, 10);
    assert_eq!(
        bands
            .iter()
            .filter(|band| band.mean.is_nan())
            .map(|band| band.time)
            .collect::<Vec<_>>(),
        [500.0]
    );
}

#[test]
fn senseless_spans_give_nothing() {
    let series = series([(1.0, 2.0)]);
    assert_eq!(downsample(&series, 1.0..=1.0, 0), (vec![1.0], vec![2.0]));
    for span in [2.0..=0.0, f64::NAN..=1.0, 0.0..=f64::INFINITY] {
        assert!(downsample(&series, span.clone(), usize::MAX).0.is_empty());
        assert!(on_one_axis(&[&series], span, 9).0.is_empty());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn each_bucket_keeps_its_extremes(
        values in prop::collection::vec(-1e3..1e3, 1..1500),
        (start, width, buckets) in (0..500_usize, 1..400_usize, 1..9_usize),
    ) {
        let series = series(values.iter().enumerate().map(|(at, &value)| (at as f64 + 0.5, value)));
        let (_, mut found) = downsample(&series, start as f64..=(start + width * buckets) as f64, buckets);
        let mut wanted = Vec::new();
        for bucket in values[start.min(values.len())..].chunks(width).take(buckets) {
            wanted.extend(bucket.iter().copied().reduce(f64::min));
            wanted.extend(bucket.iter().copied().reduce(f64::max).filter(|_| bucket.len() > 1));
        }
        found.sort_by(f64::total_cmp);
        wanted.sort_by(f64::total_cmp);
        prop_assert_eq!(found, wanted);
    }
}

#[test]
fn an_envelope_of_rates_is_steps_with_the_same_area() {
    let mut power = Series::new(Default::default());
    for (time, watts, seconds) in [(0.5, 900.0, 0.5), (3.0, 100.0, 2.5), (4.0, 300.0, 1.0)] {
        power.push_rate(time, watts, seconds, crate::model::Keep::Readings);
    }
    let bands = envelope(&[(&power.steps().unwrap(), 0.0)], 4.0, 2);
    let outline: Vec<_> = bands.iter().map(|band| (band.time, band.mean)).collect();
    assert_eq!(
        outline,
        [(0.0, 300.0), (2.0, 300.0), (2.0, 200.0), (4.0, 200.0)]
    );
    assert_eq!((bands[2].least, bands[2].greatest), (100.0, 300.0));
}
