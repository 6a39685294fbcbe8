//! The formulas: what one node's components used over a span of time.

use core::ops::Range;

use super::node_meter::Fit;
use super::{Components, Method, Settings};
use crate::analysis::recording::{JoinedTrack, Node, Resolution};
use crate::model::recording::{
    CounterFault, EnergyCounter, Health, Owner, Quantity, Role, Sums, Trace, choose,
};
use crate::prelude::*;

/// A counter gives way to another of the same silicon if it covered less than this share of what the other did.
const PATCHY_SHARE: f64 = 0.5;
/// A method that gave less than this share of a figure's time is not named.
const NEGLIGIBLE_SHARE: f64 = 0.01;

/// What one device or component used.
#[derive(Clone, Copy, Debug)]
pub(super) struct Figure {
    pub joules: f64,
    pub active_joules: Option<f64>,
    pub method: Method,
    /// The seconds that readings covered; over several devices, their mean.
    pub covered: f64,
}

impl Figure {
    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            joules: self.joules + other.joules,
            active_joules: self
                .active_joules
                .zip(other.active_joules)
                .map(|(a, b)| a + b),
            method: self.method.and(other.method),
            covered: self.covered + other.covered,
        }
    }
}

impl Method {
    /// The method of a sum of two figures.
    pub(super) fn and(self, other: Self) -> Self {
        if self == other { self } else { Self::Mixed }
    }

    fn of(sums: &Sums) -> Self {
        if sums.integrated <= sums.covered * NEGLIGIBLE_SHARE {
            Self::Counter
        } else if sums.integrated >= sums.covered * (1.0 - NEGLIGIBLE_SHARE) {
            Self::Integrated
        } else {
            Self::Mixed
        }
    }
}

/// An energy counter, with the power readings that stand in for it.
pub(super) struct Meter<'a> {
    pub track: JoinedTrack<'a>,
    pub counter: &'a EnergyCounter,
    /// Whether it counts toward its role.
    pub counted: bool,
    knows_activity: bool,
}

impl Meter<'_> {
    pub(super) fn role(&self) -> Role {
        self.counter.role()
    }

    /// Whether it gave a figure. No working device uses nothing.
    pub(super) fn works(&self) -> bool {
        self.track.trace.whole().total > 0.0
    }

    /// Whether it was read again and again, and gave no figure.
    pub(super) fn never_moved(&self) -> bool {
        !self.works() && self.track.faults.contains(&CounterFault::Stall)
    }

    pub(super) fn over(&self, span: &Range<i64>) -> Option<Figure> {
        let sums = self.track.trace.over(span);
        let is_known = sums.covered > 0.0 || sums.total > 0.0 || span.is_empty();
        let scale = self.counter.units_per_joule;
        (self.works() && is_known).then(|| Figure {
            joules: sums.total / scale,
            active_joules: self.knows_activity.then_some(sums.active / scale),
            method: Method::of(&sums),
            covered: sums.covered / 1e6,
        })
    }

    fn health(&self, all: &[Meter<'_>]) -> Health {
        let covered = |meter: &Meter<'_>| meter.track.trace.whole().covered;
        let is_far_better = |other: &Meter<'_>| {
            other.works()
                && other.role() == self.role()
                && other.counter.owner == self.counter.owner
                && covered(self) < covered(other) * PATCHY_SHARE
                && other.counter.overlaps(self.counter)
        };
        if !self.works() {
            Health::Silent
        } else if all.iter().any(is_far_better) {
            Health::Patchy
        } else {
            Health::Working
        }
    }
}

/// Everything from which a node's energy is worked out.
pub(super) struct Meters<'a> {
    pub node: &'a Node<'a>,
    pub settings: Settings,
    pub meters: Vec<Meter<'a>>,
    /// The seconds that all of the node's CPUs were busy.
    pub busy_seconds: Option<f64>,
    job_cpu: Vec<Trace>,
    job_bytes: Vec<Trace>,
    /// The part of the job's bytes that can have gone to a local disk.
    pub local_share: f64,
    /// How the components compare with the node's own meter.
    pub fit: Fit,
}

impl<'a> Meters<'a> {
    pub(super) fn of(node: &'a Node<'a>, settings: &Settings, resolution: Resolution) -> Self {
        let tracks = node.tracks(resolution);
        let busy = tracks
            .iter()
            .find(|track| track.channel.quantity == Quantity::CpuBusy);
        let busy_seconds = busy
            .filter(|busy| busy.trace.whole().covered > 0.0)
            .map(|busy| busy.trace.whole().total / busy.channel.scale());

        let job_bytes = node.tallies(&[Quantity::JobRead, Quantity::JobWritten], resolution);
        let all_bytes: f64 = job_bytes.iter().map(|trace| trace.whole().total).sum();
        let local_bytes = node.disk_bytes();
        let start = node.recordings[0].1.start();
        let is_partly_remote = start.network_folder && local_bytes < all_bytes;
        let mut meters = Self {
            node,
            settings: settings.over(&start.settings),
            meters: chosen_meters(tracks),
            busy_seconds,
            job_cpu: node.tallies(&[Quantity::JobCpu], resolution),
            job_bytes,
            local_share: if is_partly_remote {
                local_bytes / all_bytes
            } else {
                1.0
            },
            fit: Fit::Within,
        };
        let node_meter = meters.measured(Role::Node, &node.span);
        meters.fit = Fit::of(&meters.components(&node.span), node_meter, node.seconds());
        meters
    }

    pub(super) fn of_role(&self, role: Role) -> impl Iterator<Item = &Meter<'a>> {
        self.meters.iter().filter(move |meter| meter.role() == role)
    }

    pub(super) fn counted(&self, role: Role) -> impl Iterator<Item = &Meter<'a>> {
        self.of_role(role).filter(|meter| meter.counted)
    }

    /// Whether the node has a GPU that is, or may be, the job's.
    pub(super) fn has_gpus(&self) -> bool {
        self.of_role(Role::Gpu)
            .any(|meter| meter.counter.owner != Owner::Others)
    }

    /// The name of the module whose counted GPU holds some silicon of this role too.
    pub(super) fn module_that_holds(&self, role: Role) -> Option<&'a str> {
        let holds = |meter: &&Meter<'a>| {
            meter.works()
                && meter
                    .counter
                    .also_covers()
                    .iter()
                    .any(|part| part.role == role)
        };
        let module = self
            .counted(Role::Gpu)
            .find(holds)?
            .counter
            .module
            .as_ref()?;
        Some(&module.name)
    }

    pub(super) fn components(&self, span: &Range<i64>) -> Components<Option<Figure>> {
        let clamp = |time: i64| time.clamp(self.node.span.start, self.node.span.end);
        let span = &(clamp(span.start)..clamp(span.end));
        let figures = Components {
            cpu: self
                .measured(Role::Cpu, span)
                .or_else(|| self.modelled_cpu(span)),
            dram: self.measured(Role::Dram, span),
            gpu: self.measured(Role::Gpu, span),
            disk: self.disk(span),
        };
        figures.map(|&figure| self.fit.apply(figure?))
    }

    /// The sum of a role's counters, each unwrapped alone.
    pub(super) fn measured(&self, role: Role, span: &Range<i64>) -> Option<Figure> {
        let figures = self.counted(role).filter_map(|meter| meter.over(span));
        let sum = figures.reduce(Figure::plus)?;
        Some(Figure {
            covered: sum.covered / self.counted(role).count() as f64,
            ..sum
        })
    }

    /// The watts of a busy core, where no counter covers the CPU and it may be modelled.
    pub(super) fn core_watts(&self) -> Option<f64> {
        let is_measured =
            self.counted(Role::Cpu).next().is_some() || self.module_that_holds(Role::Cpu).is_some();
        self.settings.modelled_core_watts().filter(|_| !is_measured)
    }

    fn modelled_cpu(&self, span: &Range<i64>) -> Option<Figure> {
        Some(Figure {
            joules: self.core_watts()? * self.job_cpu_seconds(span)?,
            active_joules: None,
            method: Method::Model,
            covered: seconds(span),
        })
    }

    pub(super) fn job_cpu_seconds(&self, span: &Range<i64>) -> Option<f64> {
        Some(amount(&self.job_cpu, span)? / 1e6)
    }

    /// How long the disk would need for the job's bytes.
    pub(super) fn disk_seconds(&self, span: &Range<i64>) -> Option<f64> {
        let (speed, ..) = self.settings.disk_model()?;
        Some(amount(&self.job_bytes, span)? * self.local_share / speed)
    }

    /// Kansal et al. 2010: the disk is active for as long as it needs to move the bytes, and idle otherwise.
    fn disk(&self, span: &Range<i64>) -> Option<Figure> {
        let (_, active_watts, idle_watts) = self.settings.disk_model()?;
        let all = seconds(span);
        let active = self.disk_seconds(span)?.min(all);
        Some(Figure {
            joules: active * active_watts + (all - active) * idle_watts,
            active_joules: Some(active * active_watts),
            method: Method::Model,
            covered: all,
        })
    }
}

/// The energy counters among a node's tracks, each knowing whether it counts.
fn chosen_meters(tracks: Vec<JoinedTrack<'_>>) -> Vec<Meter<'_>> {
    let read: BTreeSet<_> = (tracks.iter())
        .filter(|track| track.was_read)
        .map(|track| track.channel.key())
        .collect();
    let mut meters = Vec::new();
    for track in tracks {
        let channel = track.channel;
        if let Some(counter) = &channel.energy {
            meters.push(Meter {
                track,
                counter,
                counted: false,
                knows_activity: read.contains(&channel.sibling_key(Quantity::GpuUtil)),
            });
        }
    }
    let counters: Vec<_> = (meters.iter())
        .map(|meter| (meter.counter, meter.health(&meters)))
        .collect();
    for (meter, counted) in meters.iter_mut().zip(choose(&counters)) {
        meter.counted = counted;
    }
    meters
}

fn amount(tallies: &[Trace], span: &Range<i64>) -> Option<f64> {
    let amounts = tallies.iter().map(|trace| trace.over(span).total);
    amounts.reduce(|a, b| a + b).map(|amount| amount.max(0.0))
}

pub(super) fn seconds(span: &Range<i64>) -> f64 {
    (span.end - span.start) as f64 / 1e6
}

/// The watts of a busy core, if this node's CPU energy is modelled.
pub(crate) fn modelled_core_watts(node: &Node<'_>, settings: &Settings) -> Option<f64> {
    let meters = Meters::of(node, settings, Resolution::Thinned);
    Some(meters.core_watts()? * meters.fit.factor(Method::Model))
}
