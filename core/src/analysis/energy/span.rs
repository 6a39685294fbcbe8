//! The energy of any span of a run: of all of it, of one host, or of one device.

use core::ops::{Range, RangeInclusive};

use super::meters::{Figure, Meters, seconds};
use super::tally::Tally;
use super::windows::{origin_us, touches};
use super::{Components, Settings, sum};
use crate::analysis::recording::{Node, Resolution};
use crate::model::Run;
use crate::model::recording::{INTEGER_LIMIT, Role};
use crate::prelude::*;

/// The hardware whose energy is wanted. By default it is all of the run's.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Hardware<'a> {
    /// Only this node.
    pub host: Option<&'a str>,
    /// Only this socket, zone or GPU.
    pub device: Option<&'a str>,
}

/// What was used during a span.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpanEnergy {
    /// The components together, where any is known.
    pub joules: Option<f64>,
    /// Each, with the part of the span that its readings covered.
    pub components: Components,
    /// The nodes that have a part in it.
    pub hosts: Vec<String>,
}

/// `span` is in seconds from [`origin`](super::origin). Between readings, power is taken to be steady.
pub fn between(
    run: &Run,
    settings: &Settings,
    span: RangeInclusive<f64>,
    hardware: Hardware<'_>,
) -> Option<SpanEnergy> {
    let segments = run.recordings();
    let origin = origin_us(&segments).filter(|_| !span.is_empty())?;
    let limit = INTEGER_LIMIT as f64;
    let at = |seconds: f64| origin + libm::round(seconds * 1e6).clamp(-limit, limit) as i64;
    let span = at(*span.start())..at(*span.end());
    let settings = settings.over(&run.given().model);

    let mut tallies = Components::<Tally>::default();
    let mut hosts = BTreeSet::new();
    for node in segments.iter().flat_map(|recordings| Node::all(recordings)) {
        if !touches(&node, &span) || hardware.host.is_some_and(|host| host != node.host) {
            continue;
        }
        let meters = Meters::of(&node, &settings, Resolution::Finest);
        let own = span.start.max(node.span.start)..span.end.min(node.span.end);
        let figures = |span| match hardware.device {
            Some(device) => of_device(&meters, device, span),
            None => meters.components(span),
        };
        let (in_span, in_run) = (figures(&own), figures(&node.span));
        for (place, tally) in tallies.each_mut().into_iter().enumerate() {
            let due = in_run.each()[place].map(|_| seconds(&own));
            tally.add_figure(*in_span.each()[place], due);
            hosts.extend(due.map(|_| node.host));
        }
    }
    let components = tallies.map(Tally::component);
    Some(SpanEnergy {
        joules: components
            .each()
            .into_iter()
            .fold(None, |total, each| sum(total, each.joules)),
        components,
        hosts: hosts.into_iter().map(String::from).collect(),
    })
}

/// A device's own counter, under its component.
fn of_device(meters: &Meters<'_>, device: &str, span: &Range<i64>) -> Components<Option<Figure>> {
    let of_role = |role| {
        let mut own = meters.counted(role);
        let meter = own.find(|meter| meter.track.channel.device.as_deref() == Some(device))?;
        meters.fit.apply(meter.over(span)?)
    };
    Components {
        cpu: of_role(Role::Cpu),
        dram: of_role(Role::Dram),
        gpu: of_role(Role::Gpu),
        disk: None,
    }
}
