//! Puts a file through everything that the core can do with it. The fuzzer and the property tests share this.

use sampler_core::analysis::scale;
use sampler_core::analysis::series;
use sampler_core::export::bundle;
use sampler_core::formats::read::Keep;
use sampler_core::load;
use sampler_core::present::Comparison;
use sampler_core::present::{Layout, Scaling};
use sampler_core::{Options, Run, Summary, export};

fn read(content: &[u8], keep: Keep) -> Option<Run> {
    Some(Run::assemble(
        "run",
        load::read("input", "input", content, keep).ok()?,
    ))
}

fn summary(run: &Run, options: &Options) -> String {
    serde_json::to_string(&Summary::of(run, options).unwrap()).unwrap()
}

/// Panics if the core does, or if the summary changes with what is kept or on the way through a bundle.
pub fn everything(content: &[u8]) {
    let Some(run) = read(content, Keep::Readings) else {
        return;
    };
    let mut options = Options::default();
    options.simulated_days = Some(30.0);
    let original = summary(&run, &options);
    assert_eq!(
        read(content, Keep::Totals)
            .map(|run| summary(&run, &options))
            .as_ref(),
        Some(&original)
    );

    let mut text = String::new();
    bundle::write(&run, &mut text).unwrap();
    assert_eq!(
        read(text.as_bytes(), Keep::Readings).map(|run| summary(&run, &options)),
        Some(original)
    );

    // Each of these may refuse the run; none may panic.
    for write in [
        export::series_csv::write,
        export::speedscope::write,
        export::trace::write,
        export::dot::write,
    ] {
        let _ = write(&run, &options, &mut text);
    }
    let _ = export::determined::write(&run, Some(1), &mut text);
    let _ = Comparison::of(&[&run, &run], &options, &Default::default());
    let mut settings = scale::Settings::default();
    settings.cores = vec![Some(1), Some(2)];
    let _ = Scaling::of(&[&run, &run], &options, &settings);
    let _ = Layout::of(&[&run], &options, &Default::default());
    for each in series::to_draw(&run, &options) {
        if let (Some(&first), Some(&last)) = (each.times().first(), each.times().last()) {
            series::downsample(&each, first..=last, 8);
        }
    }
    options.flat = true;
    summary(&run, &options);
}
