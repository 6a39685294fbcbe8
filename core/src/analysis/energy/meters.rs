//! The formulas: what one node's components used over a span of time.

use core::ops::Range;

use super::{Components, Method, Settings};
use crate::analysis::recording::{Node, Resolution, Role, Sensor, Trace, choose};
use crate::model::recording::{Caveat, Channel, Quantity, Source};
use crate::prelude::*;

/// A GPU's power readings stand in for a counter that covered less than this share of what they did.
const LEAST_COUNTER_COVERAGE: f64 = 0.1;
/// No working processor uses nothing for this many seconds.
pub(super) const STUCK_AFTER: f64 = 1.0;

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
            method: if self.method == other.method {
                self.method
            } else {
                Method::Mixed
            },
            covered: self.covered + other.covered,
        }
    }
}

/// An energy counter, or the power readings that stand in for it.
pub(super) struct Meter<'a> {
    pub channel: &'a Channel,
    pub sensor: Sensor<'a>,
    pub role: Role,
    /// Whether it counts toward its role.
    pub counted: bool,
    /// Whether it stood still, as did all that would have counted with it.
    pub is_stuck: bool,
    pub answers: bool,
    knows_activity: bool,
}

impl Meter<'_> {
    pub(super) fn over(&self, span: &Range<i64>) -> Option<Figure> {
        let (sums, scale) = (self.sensor.trace.over(span), self.sensor.channel.scale());
        let is_integrated = self.sensor.channel.quantity == Quantity::Power;
        (self.answers && (sums.covered > 0.0 || sums.total > 0.0 || span.is_empty())).then(|| {
            Figure {
                joules: sums.total / scale,
                active_joules: self.knows_activity.then_some(sums.active / scale),
                method: if is_integrated {
                    Method::Integrated
                } else {
                    Method::Counter
                },
                covered: sums.covered / 1e6,
            }
        })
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
}

impl<'a> Meters<'a> {
    pub(super) fn of(node: &'a Node<'a>, settings: &Settings, resolution: Resolution) -> Self {
        let (counters, mut others): (Vec<_>, Vec<_>) = node
            .sensors(resolution)
            .into_iter()
            .partition(|sensor| sensor.channel.quantity == Quantity::Energy);
        let mut take = |quantity, source, device| {
            let at = others
                .iter()
                .position(|other| other.channel.key() == (quantity, source, device))?;
            Some(others.swap_remove(at))
        };
        let covered = |sensor: &Sensor<'_>| sensor.trace.whole().covered;
        let mut meters = Vec::new();
        for counter in counters {
            let channel = counter.channel;
            let (_, source, device) = channel.key();
            let power = take(Quantity::Power, source, device);
            let sensor = power
                .filter(|power| covered(&counter) < covered(power) * LEAST_COUNTER_COVERAGE)
                .unwrap_or(counter);
            let total = sensor.trace.whole().total;
            // Cray's counters stand still when their controller has stopped, and that is not zero energy.
            let answers = total > 0.0 || covered(&sensor) > 0.0 && source != Source::Cray;
            let knows_activity =
                take(Quantity::GpuUtil, source, device).is_some_and(|sensor| sensor.was_read);
            meters.push(Meter {
                channel,
                sensor,
                role: channel.role(),
                counted: false,
                is_stuck: false,
                answers,
                knows_activity,
            });
        }
        choose_among(&mut meters);
        if node.seconds() >= STUCK_AFTER && pass_over_stuck(&mut meters, Role::Cpu) {
            pass_over_stuck(&mut meters, Role::Dram);
        }

        let busy = take(Quantity::CpuBusy, Source::System, None).filter(|busy| covered(busy) > 0.0);
        let job_bytes = node.tallies(&[Quantity::JobRead, Quantity::JobWritten], resolution);
        let (all_bytes, local_bytes) = (
            job_bytes.iter().map(|trace| trace.whole().total).sum(),
            node.disk_bytes(),
        );
        let start = node.recordings[0].1.start();
        Self {
            node,
            settings: settings.over(&start.settings),
            meters,
            busy_seconds: busy.map(|busy| busy.trace.whole().total / busy.channel.scale()),
            job_cpu: node.tallies(&[Quantity::JobCpu], resolution),
            job_bytes,
            local_share: if start.network_folder && local_bytes < all_bytes {
                local_bytes / all_bytes
            } else {
                1.0
            },
        }
    }

    pub(super) fn counted(&self, role: Role) -> impl Iterator<Item = &Meter<'a>> {
        self.meters
            .iter()
            .filter(move |meter| meter.counted && meter.role == role)
    }

    pub(super) fn is_stuck(&self, role: Role) -> bool {
        self.meters
            .iter()
            .any(|meter| meter.is_stuck && meter.role == role)
    }

    pub(super) fn has_gpu_that(&self, caveat: Caveat) -> bool {
        self.counted(Role::Gpu)
            .any(|meter| meter.channel.has(caveat))
    }

    pub(super) fn components(&self, span: &Range<i64>) -> Components<Option<Figure>> {
        let span = &(span.start.clamp(self.node.span.start, self.node.span.end)
            ..span.end.clamp(self.node.span.start, self.node.span.end));
        Components {
            cpu: self
                .measured(Role::Cpu, span)
                .or_else(|| self.modelled_cpu(span)),
            dram: self.measured(Role::Dram, span),
            gpu: self.measured(Role::Gpu, span),
            disk: self.disk(span),
        }
    }

    /// The sum of a role's counters, each unwrapped alone.
    pub(super) fn measured(&self, role: Role, span: &Range<i64>) -> Option<Figure> {
        let sum = self
            .counted(role)
            .filter_map(|meter| meter.over(span))
            .reduce(Figure::plus)?;
        Some(Figure {
            covered: sum.covered / self.counted(role).count() as f64,
            ..sum
        })
    }

    /// The watts of a busy core, where no counter covers the CPU and it may be modelled.
    pub(super) fn core_watts(&self) -> Option<f64> {
        let is_measured =
            self.counted(Role::Cpu).next().is_some() || self.has_gpu_that(Caveat::IncludesCpu);
        self.settings.modelled_core_watts().filter(|_| !is_measured)
    }

    fn modelled_cpu(&self, span: &Range<i64>) -> Option<Figure> {
        let joules = self.core_watts()? * self.job_cpu_seconds(span)?;
        Some(Figure {
            joules,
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
        Some(amount(&self.job_bytes, span)? * self.local_share / self.settings.disk_model()?.0)
    }

    /// Kansal et al. 2010: the disk is active for as long as it needs to move the bytes, and idle otherwise.
    fn disk(&self, span: &Range<i64>) -> Option<Figure> {
        let (_, active_watts, idle_watts) = self.settings.disk_model()?;
        let (all, active) = (seconds(span), self.disk_seconds(span)?.min(seconds(span)));
        let joules = active * active_watts + (all - active) * idle_watts;
        Some(Figure {
            joules,
            active_joules: Some(active * active_watts),
            method: Method::Model,
            covered: all,
        })
    }
}

fn choose_among(meters: &mut [Meter<'_>]) {
    let counted = choose(
        &meters
            .iter()
            .map(|meter| (meter.channel, meter.answers))
            .collect::<Vec<_>>(),
    );
    meters
        .iter_mut()
        .zip(counted)
        .for_each(|(meter, counted)| meter.counted = counted);
}

/// While none of a role's chosen counters moved, takes them as silent and chooses again. Says whether it did.
fn pass_over_stuck(meters: &mut [Meter<'_>], role: Role) -> bool {
    let is_chosen = |meter: &Meter<'_>| meter.counted && meter.answers && meter.role == role;
    let mut found = false;
    while meters
        .iter()
        .filter(|meter| is_chosen(meter))
        .map(|meter| meter.sensor.trace.whole().total)
        .reduce(f64::max)
        == Some(0.0)
    {
        for meter in meters.iter_mut().filter(|meter| is_chosen(meter)) {
            (meter.answers, meter.is_stuck) = (false, true);
        }
        choose_among(meters);
        found = true;
    }
    found
}

fn amount(tallies: &[Trace], span: &Range<i64>) -> Option<f64> {
    tallies
        .iter()
        .map(|trace| trace.over(span).total)
        .reduce(|a, b| a + b)
        .map(|amount| amount.max(0.0))
}

pub(super) fn seconds(span: &Range<i64>) -> f64 {
    (span.end - span.start) as f64 / 1e6
}

/// The watts of a busy core, if this node's CPU energy is modelled, and the roles whose counters all stood still.
pub(crate) fn unmeasured(node: &Node<'_>, settings: &Settings) -> (Option<f64>, Vec<Role>) {
    let meters = Meters::of(node, settings, Resolution::Thinned);
    let is_lost = |&role: &Role| meters.is_stuck(role) && meters.counted(role).next().is_none();
    (
        meters.core_watts(),
        [Role::Cpu, Role::Dram]
            .into_iter()
            .filter(is_lost)
            .collect(),
    )
}
