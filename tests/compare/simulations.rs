//! How often the intervals and the steps are right, on seeded noise. `--nocapture` prints the rates.

use sampler_core::Options;
use sampler_core::Run;
use sampler_core::analysis::compare::Settings;
use sampler_core::analysis::trend::Course;
use sampler_core::present::Comparison;
use sampler_core::read::{Keep, Reader};

const TRIALS: usize = 1000;

struct Noise(fastrand::Rng);

impl Noise {
    fn seeded(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// A factor near 1 with this standard deviation, by Box and Muller's method.
    fn factor(&mut self, deviation: f64) -> f64 {
        let radius = (-2.0 * (1.0 - self.0.f64()).ln()).sqrt();
        1.0 + deviation * radius * (std::f64::consts::TAU * self.0.f64()).cos()
    }

    /// These levels with 1% of noise, and about three runs in a hundred that are 5 to 50% slower.
    fn history(&mut self, runs: usize, level: impl Fn(usize) -> f64) -> Vec<Option<f64>> {
        let mut times: Vec<_> = (0..runs)
            .map(|run| level(run) * self.factor(0.01))
            .collect();
        for _ in 0..(runs * 3).div_ceil(100) {
            times[self.0.usize(..runs)] *= 1.05 + 0.45 * self.0.f64();
        }
        times.into_iter().map(Some).collect()
    }
}

/// The share of the trials that are true.
fn rate(what: &str, mut trial: impl FnMut() -> bool) -> f64 {
    let rate = (0..TRIALS).filter(|_| trial()).count() as f64 / TRIALS as f64;
    println!("{what}: {:.1}%", rate * 100.0);
    rate
}

fn run_of(seconds: f64) -> Run {
    let mut reader = Reader::new("ice.log", Keep::Totals);
    let log = format!("Timing information:\nTimer   1:     Total {seconds:.2} seconds\n");
    reader.feed(log.as_bytes()).unwrap();
    Run::assemble("run", reader.finish().unwrap())
}

#[test]
fn about_95_in_100_intervals_hold_the_true_change() {
    let mut noise = Noise::seeded(15);
    let equal_sides = (3..=10).map(|repeats| (repeats, repeats, 0.02));
    for (baselines, candidates, new_noise) in
        equal_sides.chain([(10, 3, 0.02), (3, 10, 0.02), (5, 5, 0.06)])
    {
        let mut settings = Settings::default();
        settings.candidates = Some(candidates);
        let what = format!("{baselines} against {candidates} repeats with noise of {new_noise}");
        let held = rate(&what, || {
            let mut runs: Vec<_> = (0..baselines)
                .map(|_| run_of(1000.0 * noise.factor(0.02)))
                .collect();
            runs.extend((0..candidates).map(|_| run_of(1030.0 * noise.factor(new_noise))));
            let runs: Vec<_> = runs.iter().collect();
            let comparison = Comparison::of(&runs, &Options::default(), &settings).unwrap();
            let [low, high] = comparison.seconds.interval.unwrap();
            (low..=high).contains(&0.03)
        });
        assert!((0.92..=0.98).contains(&held), "{what}: {held}");
    }
}

#[test]
fn a_step_of_5_percent_is_placed_within_one_run() {
    let mut noise = Noise::seeded(16);
    for runs in [30, 100] {
        let placed = rate(
            &format!("a step among {runs} runs is found alone, within one run"),
            || {
                let at = noise.0.usize(5..runs - 5);
                let change = if noise.0.bool() { 1.05 } else { 0.95 };
                let times =
                    noise.history(runs, |run| if run < at { 100.0 } else { 100.0 * change });
                matches!(&Course::of(&times).steps[..], [step] if step.at.abs_diff(at) <= 1)
            },
        );
        assert!(placed >= 0.95, "{runs}: {placed}");
    }
}

#[test]
fn a_flat_history_seldom_has_a_step_or_a_drift() {
    let mut noise = Noise::seeded(17);
    for (runs, most) in [(100, 0.01), (30, 0.02), (10, 0.02), (6, 0.02)] {
        let misled = rate(
            &format!("a flat history of {runs} runs has a step or a drift"),
            || {
                let course = Course::of(&noise.history(runs, |_| 100.0));
                !course.steps.is_empty() || course.drift.is_some()
            },
        );
        assert!(misled <= most, "{runs}: {misled}");
    }
}

#[test]
fn a_slow_drift_is_no_row_of_steps_and_hides_no_step() {
    let mut noise = Noise::seeded(18);
    let drifting = |run: usize| 100.0 * 1.08_f64.powf(run as f64 / 99.0);
    let is_near = |drift: Option<f64>| drift.is_some_and(|drift| (drift - 0.08).abs() < 0.025);
    let alone = rate("a drift of 8% is found, with no step", || {
        let course = Course::of(&noise.history(100, drifting));
        course.steps.is_empty() && is_near(course.drift)
    });
    let with_step = rate("a drift of 8% and a step of 10% are both found", || {
        let times = noise.history(100, |run| drifting(run) * if run < 40 { 1.0 } else { 1.1 });
        let course = Course::of(&times);
        matches!(&course.steps[..], [step] if step.at.abs_diff(40) <= 1) && is_near(course.drift)
    });
    assert!(alone >= 0.95 && with_step >= 0.95, "{alone}, {with_step}");
}
