//! Advice on a layout in words.

use crate::analysis::layout::{ASSUMED_SERIAL, LayoutFigures, Plan, Prediction, Settings, Verdict};
use crate::model::FrontEnd;
use crate::prelude::*;
use crate::present::controls::Controls;
use crate::present::text::{count, counted, given_percent, join, number, whole_percent};

/// Components that take less of the run than this are left out of the lead.
const MINOR: f64 = 0.1;
/// Ranks that are in a timer for this much of the run are never seen to wait.
const ALWAYS_BUSY: f64 = 0.98;

fn cores(prediction: Prediction) -> String {
    counted(prediction.cores.into(), "core")
}

fn ranks(count: u32) -> String {
    counted(count.into(), "rank")
}

/// The speed of a layout: `10.4 SYPD`, or `612 s`.
fn speed(prediction: Prediction) -> String {
    match prediction.sypd {
        Some(sypd) => format!("{} SYPD", number(sypd)),
        None => format!("{} s", number(prediction.seconds)),
    }
}

/// The verb that goes with a [`speed`].
fn verb(layout: &LayoutFigures) -> &'static str {
    if layout.per_simulated_day {
        "give"
    } else {
        "take"
    }
}

/// A speed with its range: `10.4 SYPD (9.5 to 11.8)`.
fn speed_and_range(prediction: Prediction) -> String {
    let [low, high] = prediction
        .sypd_range()
        .unwrap_or([prediction.low, prediction.high]);
    format!(
        "{} ({} to {})",
        speed(prediction),
        number(low),
        number(high)
    )
}

/// The counts that differ from the present ones, of the components that matter if any of them does.
fn changes(layout: &LayoutFigures, plan: &Plan) -> String {
    let pairs = plan.components.iter().zip(&layout.present.components);
    let mut changed: Vec<_> = pairs.filter(|(new, now)| new.ranks != now.ranks).collect();
    let least = Some(layout.present.predicted.seconds * MINOR);
    let all = changed.len();
    if changed.iter().any(|(_, now)| now.seconds >= least) {
        changed.retain(|(_, now)| now.seconds >= least);
    }
    let named = join(changed.iter().map(|(new, now)| {
        let (from, to) = (count(now.ranks.into()), count(new.ranks.into()));
        format!("{} from {from} to {to}", new.name)
    }));
    match all - changed.len() {
        0 => named,
        others => format!(
            "{named}, and of {}",
            counted(others as u64, "shorter component")
        ),
    }
}

pub(super) fn lead(layout: &LayoutFigures) -> String {
    let (new, now) = (layout.plan.predicted, layout.present.predicted);
    let verb = verb(layout);
    let outcome = format!(
        "{} on {}, against {} on {} now",
        speed_and_range(new),
        cores(new),
        speed(now),
        count(now.cores.into())
    );
    match (layout.verdict, &layout.best) {
        (Verdict::Set, _) => format!("This layout is predicted to {verb} {outcome}."),
        (Verdict::Change, _) => format!(
            "Change the ranks of {}. That is predicted to {verb} {outcome}.",
            changes(layout, &layout.plan)
        ),
        (Verdict::Keep, best) => {
            let budget = counted(layout.budget.into(), "core");
            let reason = match best {
                Some(best) => format!(
                    "is within the range of the best for {budget}, {}",
                    speed_and_range(best.predicted)
                ),
                None => format!("no other within {budget} is predicted to be faster"),
            };
            format!(
                "Keep the present layout. It {verb}s {} on {}, and {reason}.",
                speed(now),
                cores(now)
            )
        }
    }
}

pub(super) fn findings(
    layout: &LayoutFigures,
    settings: &Settings,
    front_end: FrontEnd,
) -> Vec<String> {
    let controls = Controls::of(front_end);
    let predicted = layout.plan.predicted;
    let mut findings = Vec::new();
    for each in layout.plan.components.iter().filter(|each| each.waits) {
        let consequence = match each.seconds {
            Some(_) => "Its work is taken from the runs in which it did not",
            None => "No run shows its own work, which the prediction leaves out",
        };
        findings.push(format!(
            "{} waits for others within its own timer, so more ranks would not help it. {consequence}.",
            each.name
        ));
    }
    findings.extend(may_wait(layout));
    if settings
        .budget
        .is_some_and(|budget| predicted.cores > budget)
    {
        findings.push(format!(
            "That is over the budget of {}.",
            count(layout.budget.into())
        ));
    }
    let largest = layout.budgets.last().map(|plan| plan.predicted);
    if let Some(largest) = largest.filter(|largest| largest.cores < layout.budget) {
        findings.push(format!(
            "More than {} would not help, or would take a component beyond twice the ranks that it has run on; {} predicts that.",
            cores(largest),
            controls.set
        ));
    }
    let smallest = layout.budgets.first().map(|plan| plan.predicted.cores);
    if layout.verdict == Verdict::Change
        && smallest == Some(predicted.cores)
        && predicted.cores < layout.present.predicted.cores
    {
        findings.push(format!(
            "No component is given under half the ranks that it has run on, which leaves little choice on so few cores; {} predicts other layouts.",
            controls.set
        ));
    }
    if let Some(cheapest) = &layout.cheapest {
        let saved = 1.0 - cheapest.predicted.core_hours() / predicted.core_hours();
        findings.push(format!(
            "The cheapest layout that is nearly as fast {}s {} on {}, for {} fewer core-hours.",
            verb(layout),
            speed(cheapest.predicted),
            cores(cheapest.predicted),
            whole_percent(saved)
        ));
    } else if layout.verdict != Verdict::Set {
        findings.push("No layout that is nearly as fast is cheaper.".into());
    }
    findings.push(match &layout.next_run {
        Some(next) => format!(
            "The one run that would narrow the range most has {} on {}.",
            next.name,
            ranks(next.ranks)
        ),
        None => "The one run that would narrow the range most is a run of this layout.".into(),
    });
    findings
}

/// One layout cannot tell perfect balance from a wait within a timer.
fn may_wait(layout: &LayoutFigures) -> Option<String> {
    let present = &layout.present;
    let is_always_busy =
        |seconds: Option<f64>| seconds >= Some(present.predicted.seconds * ALWAYS_BUSY);
    let busy = present
        .components
        .iter()
        .filter(|each| !each.waits && is_always_busy(each.seconds));
    let names: Vec<_> = busy.map(|each| &each.name).collect();
    (names.len() > 1 && names.iter().any(|name| layout.assumed.contains(name))).then(|| {
        format!(
            "{} each fill the run, so one may only be waiting within its timer. A run with other ranks for one of them would show which.",
            join(names)
        )
    })
}

pub(super) fn basis(layout: &LayoutFigures, front_end: FrontEnd) -> Vec<String> {
    let controls = Controls::of(front_end);
    let length = match layout.per_simulated_day {
        true => "for one simulated day",
        false => "for that run's length",
    };
    let runs = counted(layout.runs.len() as u64, "run");
    let present = match &layout.runs[..] {
        [_, .., last] => format!(", and the present layout is that of {last}"),
        _ => String::new(),
    };
    let mut basis = vec![format!(
        "This rests on {runs}{present}. Times are the run loop's, {length}."
    )];
    if layout.other_ranks > 0 {
        basis.push(format!(
            "Each layout keeps the {} that ran none of these components.",
            ranks(layout.other_ranks)
        ));
    }
    if !layout.assumed.is_empty() {
        let who = match layout.assumed.len() == layout.plan.components.len() {
            true => "Each component".into(),
            false => join(&layout.assumed),
        };
        basis.push(format!(
            "{who} ran on about one number of ranks, so {} of the time there is assumed not to shrink with more, and the range allows {} to {}.",
            given_percent(ASSUMED_SERIAL.middle),
            given_percent(ASSUMED_SERIAL.low),
            given_percent(ASSUMED_SERIAL.high)
        ));
    }
    if layout.alternates {
        basis.push("Components on ranks of their own take turns here, so their times add.".into());
    }
    let [least, most] = layout.overhead.map(whole_percent);
    let factor = if least == most {
        least
    } else {
        format!("{least} to {most}")
    };
    basis.push(format!(
        "The run loop took {factor} of its busiest ranks' time, which the prediction allows for."
    ));
    if layout.verdict != Verdict::Set {
        let step = ranks(layout.step);
        basis.push(match layout.node_size {
            Some(size) => format!("A node has {}, and counts go in steps of {step}.", counted(size.into(), "core")),
            None => format!("Counts go in steps of {step}, since the files do not give a node's size; give it with {}.", controls.node_size),
        });
    }
    if !layout.format.times_components_by_slowest_rank() {
        basis.push("The table gives rank counts and not places, so check who shares ranks against your own settings, and that unused components still fit.".into());
    }
    basis.push(format!(
        "Models allow only some rank counts; {} tries another.",
        controls.set
    ));
    basis
}
