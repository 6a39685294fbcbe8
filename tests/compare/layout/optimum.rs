//! The advice for models of known laws, against a search of every layout.

use super::made_up::{NODE, Runs, cime, ranks};

/// ICE and LND lie side by side on ATM's ranks, and OCN has its own.
const NAMES: [&str; 4] = ["ATM", "ICE", "LND", "OCN"];
const MODELS: u64 = 60;

/// The fractional part of multiples of an irrational number is spread evenly, and is the same on every machine.
fn spread(index: u64, least: f64, most: f64) -> f64 {
    least + (most - least) * (index as f64 * 0.618_033_988_749_895 * index as f64).fract()
}

struct Model(u64);

impl Model {
    /// A serial part, a part that falls as a power of the ranks, and communication that grows with them.
    fn time(&self, component: usize, ranks: u32) -> f64 {
        let draw = |what: u64, least, most| {
            spread(self.0 * 97 + component as u64 * 11 + what, least, most)
        };
        let size = [30.0, 8.0, 4.0, 35.0][component] * draw(1, 0.5, 2.0);
        let relative = f64::from(ranks) / [512.0, 256.0, 256.0, 256.0][component];
        size * (draw(2, 0.0, 0.2)
            + relative.powf(-draw(3, 0.8, 1.0))
            + draw(4, 0.0, 0.05) * relative)
    }

    fn total(&self, times: [f64; 4]) -> f64 {
        let [atm, ice, lnd, ocn] = times;
        (atm + ice.max(lnd)).max(ocn) * spread(self.0 + 7, 1.0, 1.4)
    }

    fn true_time(&self, counts: [u32; 4]) -> f64 {
        self.total([0, 1, 2, 3].map(|component| self.time(component, counts[component])))
    }

    /// Each time is up to 1% out.
    fn file(&self, counts: [u32; 4]) -> String {
        let noise = |component: usize| {
            spread(
                self.0 * 13 + u64::from(counts[0]) + component as u64,
                0.99,
                1.01,
            )
        };
        let times = [0, 1, 2, 3].map(|each| self.time(each, counts[each]) * noise(each));
        let firsts = [0, 0, counts[1], counts[0]];
        let placed =
            [0, 1, 2, 3].map(|each| (NAMES[each], firsts[each], counts[each], times[each]));
        cime(&format!("n{}", counts[0]), self.total(times), &placed)
    }

    fn optimum(&self, budget: u32) -> f64 {
        let nodes = |below: u32| (1..below / NODE).map(|nodes| nodes * NODE);
        let layouts = nodes(budget)
            .flat_map(|atm| nodes(atm).map(move |ice| [atm, ice, atm - ice, budget - atm]));
        layouts
            .map(|counts| self.true_time(counts))
            .fold(f64::INFINITY, f64::min)
    }
}

#[test]
fn the_advice_is_within_five_percent_of_the_optimum() {
    let (mut worst_loss, mut worst_error, mut inside) = (0.0_f64, 0.0_f64, 0);
    for model in (1..=MODELS).map(Model) {
        let layouts = [
            [256, 128, 128, 128],
            [1024, 512, 512, 512],
            [512, 256, 256, 256],
        ];
        let runs = Runs::of(layouts.map(|counts| model.file(counts)));
        let budget = [640, 768, 1024, 1280][model.0 as usize % 4];
        let advice = runs.json("layout", &["--budget", &budget.to_string()]);
        let counts = NAMES.map(|name| ranks(&advice, name));
        let predicted = |field: &str| advice["predicted"][field].as_f64().unwrap();
        assert!(
            predicted("cores") <= budget.into() && counts.iter().all(|ranks| ranks % NODE == 0)
        );
        assert_eq!(
            predicted("cores"),
            f64::from(counts[0].max(counts[1] + counts[2]) + counts[3])
        );

        let truth = model.true_time(counts);
        let loss = truth / model.optimum(budget) - 1.0;
        assert!(loss < 0.05, "model {}: {loss}: {advice}", model.0);
        worst_loss = worst_loss.max(loss);
        worst_error = worst_error.max((predicted("seconds") / truth - 1.0).abs());
        inside += u64::from((predicted("low")..=predicted("high")).contains(&truth));
    }
    println!(
        "worst loss {worst_loss:.3}, worst error {worst_error:.3}, {inside} of {MODELS} inside their range"
    );
    assert!(worst_error < 0.05 && inside * 10 >= MODELS * 9);
}
