//! Speed-up, efficiency and cost by core count. No line goes beyond the counts that were run.

use sampler_core::analysis::scale::Point;
use sampler_core::present::Scaling;
use sampler_core::present::text::{count, counted, number, percent};

use super::Plot;
use crate::report::draw::axis::Axis;
use crate::report::draw::lines::{HALVES, Panel, WHOLE};
use crate::report::draw::palette::{BLUE, FAINT, GREEN, GREY, INK, ORANGE, SERIES};
use crate::report::draw::{Figure, Mark};

const HEIGHT: f64 = 280.0;
const MEASURED: Mark = Mark::Dots(BLUE);
const IDEAL: Mark = Mark::Dashed(GREY);

pub fn of_scaling(scaling: &Scaling) -> Vec<Plot> {
    [speedup(scaling), efficiency(scaling), cost(scaling)]
        .into_iter()
        .chain(regions(scaling))
        .collect()
}

fn begin(scaling: &Scaling, name: &str, title: &str) -> Plot {
    let (kind, first) = (
        if scaling.weak { "Weak" } else { "Strong" },
        counted(scaling.runs[0].cores.into(), "core"),
    );
    let per_day = if scaling.per_simulated_day {
        ", per simulated day"
    } else {
        ""
    };
    Plot::new(
        name,
        title,
        &format!(
            "{kind} scaling against {first}{per_day}; time is from {}",
            scaling
                .region
                .as_deref()
                .unwrap_or(scaling.seconds_from.of_time())
        ),
    )
}

fn cores_axis(scaling: &Scaling) -> Axis {
    let ticks = scaling
        .runs
        .iter()
        .map(|run| (run.cores.into(), count(run.cores.into())))
        .collect();
    Axis::logarithmic(
        "Cores",
        scaling.runs.iter().map(|run| run.cores.into()),
        ticks,
    )
}

fn curve(scaling: &Scaling, figure: impl Fn(&Point) -> Option<f64>) -> Vec<(f64, f64)> {
    scaling
        .runs
        .iter()
        .map(|run| (run.cores.into(), figure(run).unwrap_or(f64::NAN)))
        .collect()
}

fn highest(values: &[(f64, f64)]) -> f64 {
    values.iter().map(|(_, value)| *value).fold(0.0, f64::max)
}

fn keys(
    scaling: &Scaling,
    others: impl IntoIterator<Item = (Mark, String)>,
) -> Vec<(Mark, String)> {
    let has_repeats = scaling.runs.iter().any(|run| run.time_range.is_some());
    let measured = (
        MEASURED,
        if has_repeats { "Median" } else { "Measured" }.into(),
    );
    [measured]
        .into_iter()
        .chain(has_repeats.then(|| (Mark::Whisker, "Range of repeats".into())))
        .chain(others)
        .collect()
}

fn draw_ranges(
    figure: &mut Figure,
    panel: &Panel,
    scaling: &Scaling,
    range: impl Fn(&Point) -> Option<[f64; 2]>,
) {
    for run in &scaling.runs {
        if let Some([least, most]) = range(run).filter(|[least, most]| least < most) {
            figure.whisker(
                panel.place((run.cores.into(), least)),
                panel.place((run.cores.into(), most)),
            );
        }
    }
}

fn speedup(scaling: &Scaling) -> Plot {
    let mut plot = begin(scaling, "speedup", "Speed-up");
    let figure = &mut plot.figure;
    let fit = scaling.amdahl.filter(|law| law.worst_error.is_some());
    let fit_key = fit.map(|law| {
        (
            Mark::Line(ORANGE),
            format!("Amdahl's law, {} serial", percent(law.serial_fraction)),
        )
    });
    figure.legend(&keys(
        scaling,
        [(IDEAL, "Ideal".into())].into_iter().chain(fit_key),
    ));
    let values = scaling.runs.iter().flat_map(|run| {
        [run.speedup, run.ideal_speedup]
            .into_iter()
            .chain(run.speedup_range.into_iter().flatten())
    });
    let up = if scaling.weak {
        Axis::new("Speed-up", "", 0.0, values.fold(0.0, f64::max) * 1.02)
    } else {
        let tick = |value: f64| {
            (
                value,
                if value >= 1.0 {
                    count(value as u64)
                } else {
                    number(value)
                },
            )
        };
        Axis::logarithmic(
            "Speed-up",
            values,
            (-10..32).map(|power| tick(2_f64.powi(power))).collect(),
        )
    };
    let panel = figure.panel(WHOLE, HEIGHT, cores_axis(scaling), up);
    panel.line(
        figure,
        &curve(scaling, |run| Some(run.ideal_speedup)),
        IDEAL,
    );
    if let (Some(law), [first, .., last]) = (fit, &scaling.runs[..]) {
        let ratios = (0..=48).map(|step| last.ideal_speedup.powf(f64::from(step) / 48.0));
        let points: Vec<_> = ratios
            .map(|ratio| (f64::from(first.cores) * ratio, law.speedup(ratio)))
            .collect();
        panel.line(figure, &points, Mark::Line(ORANGE));
    }
    panel.line(figure, &curve(scaling, |run| Some(run.speedup)), MEASURED);
    draw_ranges(figure, &panel, scaling, |run| run.speedup_range);
    figure.y = panel.end;
    plot
}

fn target_key(scaling: &Scaling) -> (Mark, String) {
    (
        Mark::Dashed(FAINT),
        format!(
            "Target of {}",
            percent(scaling.target_efficiency).replace(".0%", "%")
        ),
    )
}

fn efficiency_panel(figure: &mut Figure, scaling: &Scaling, most: f64) -> Panel {
    let up = Axis::exact("Parallel efficiency", "share", most.max(1.0) * 1.05);
    let panel = figure.panel(WHOLE, HEIGHT, cores_axis(scaling), up);
    panel.line(
        figure,
        &curve(scaling, |_| Some(scaling.target_efficiency)),
        target_key(scaling).0,
    );
    figure.y = panel.end;
    panel
}

fn efficiency(scaling: &Scaling) -> Plot {
    let mut plot = begin(scaling, "efficiency", "Efficiency");
    let figure = &mut plot.figure;
    figure.legend(&keys(scaling, [target_key(scaling)]));
    let range = |run: &Point| {
        run.speedup_range
            .map(|range| range.map(|speedup| speedup / run.ideal_speedup))
    };
    let panel = efficiency_panel(
        figure,
        scaling,
        highest(&curve(scaling, |run| {
            range(run).map(|[_, most]| most).or(Some(run.efficiency))
        })),
    );
    panel.line(
        figure,
        &curve(scaling, |run| Some(run.efficiency)),
        MEASURED,
    );
    draw_ranges(figure, &panel, scaling, range);
    plot
}

fn cost(scaling: &Scaling) -> Plot {
    let mut plot = begin(scaling, "cost", "Cost");
    let figure = &mut plot.figure;
    let per_day = if scaling.per_simulated_day {
        " per simulated day"
    } else {
        ""
    };
    let (hours, title) = match scaling.runs.iter().all(|run| run.chsy.is_some()) {
        true => (
            curve(scaling, |run| run.chsy),
            "Core-hours per simulated year (CHSY)".to_owned(),
        ),
        false => (
            curve(scaling, |run| Some(run.core_hours)),
            format!("Core-hours{per_day}"),
        ),
    };
    let has_energy = scaling.runs.iter().any(|run| run.energy.is_some());
    let kinds = [
        (false, Mark::Dots(GREEN), "Measured energy"),
        (
            true,
            Mark::Rings(GREEN),
            "Energy, wholly or partly modelled",
        ),
    ];
    let kinds = kinds.iter().filter(|kind| {
        scaling
            .runs
            .iter()
            .any(|run| run.energy.is_some() && run.modelled == kind.0)
    });
    if has_energy {
        let keys = kinds
            .clone()
            .map(|(_, mark, label)| (*mark, (*label).into()));
        figure.legend(
            &[(MEASURED, "Core-hours".into())]
                .into_iter()
                .chain(keys)
                .collect::<Vec<_>>(),
        );
    }
    let up = Axis::new(&title, "", 0.0, highest(&hours) * 1.02);
    let panel = figure.panel(
        if has_energy { HALVES[0] } else { WHOLE },
        HEIGHT,
        cores_axis(scaling),
        up,
    );
    panel.line(figure, &hours, MEASURED);
    if has_energy {
        let up = Axis::new(
            &format!("Energy{per_day}"),
            "J",
            0.0,
            highest(&curve(scaling, |run| run.energy)) * 1.02,
        );
        let panel = figure.panel(HALVES[1], HEIGHT, cores_axis(scaling), up);
        for (modelled, mark, _) in kinds {
            panel.line(
                figure,
                &curve(scaling, |run| {
                    run.energy.filter(|_| run.modelled == *modelled)
                }),
                *mark,
            );
        }
    }
    figure.y = panel.end;
    plot
}

fn regions(scaling: &Scaling) -> Option<Plot> {
    let mut limiting: Vec<_> = scaling
        .regions
        .iter()
        .filter(|region| region.limits)
        .collect();
    // A timer and the one just inside it would be drawn as one line.
    let alike = |(a, b): (&Option<f64>, &Option<f64>)| {
        a.zip(*b).is_some_and(|(a, b)| (a - b).abs() <= a * 0.01)
    };
    limiting.dedup_by(|a, b| a.seconds.iter().zip(&b.seconds).all(alike));
    let shown: Vec<_> = limiting.into_iter().zip(SERIES.map(Mark::Dots)).collect();
    shown.first()?;
    let mut plot = begin(scaling, "regions", "The regions that stop scaling first");
    let figure = &mut plot.figure;
    let names = shown
        .iter()
        .map(|(region, mark)| (*mark, region.label.clone()));
    figure.legend(
        &names
            .chain([(Mark::Dots(INK), "The run".into()), target_key(scaling)])
            .collect::<Vec<_>>(),
    );
    let run = curve(scaling, |run| Some(run.efficiency));
    let most = shown
        .iter()
        .flat_map(|(region, _)| region.efficiency.iter().flatten().copied())
        .fold(highest(&run), f64::max);
    let panel = efficiency_panel(figure, scaling, most);
    for (region, mark) in shown.iter().rev() {
        let values = run
            .iter()
            .zip(&region.efficiency)
            .map(|((cores, _), each)| (*cores, each.unwrap_or(f64::NAN)));
        panel.line(figure, &values.collect::<Vec<_>>(), *mark);
    }
    panel.line(figure, &run, Mark::Dots(INK));
    Some(plot)
}
