//! Which counters are added, so that one piece of silicon counts once, by its best source.

use serde::Serialize;

use crate::model::recording::{Caveat, Channel, Source};
use crate::prelude::*;

/// What an energy counter covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// A socket or a die.
    Cpu,
    /// A socket's memory, or the node's.
    Dram,
    /// A GPU.
    Gpu,
    /// The whole node.
    Node,
    /// RAPL's `psys`, which overlaps the packages.
    Platform,
    /// A part of a package, such as its cores.
    Zone,
}

impl Role {
    /// Its name in the summary.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Dram => "dram",
            Self::Gpu => "gpu",
            Self::Node => "node",
            Self::Platform => "platform",
            Self::Zone => "zone",
        }
    }
}

impl Channel {
    /// What it covers, if it is an energy counter.
    pub fn role(&self) -> Role {
        let name = self.name().rsplit('/').next().unwrap_or_default();
        match self.source {
            Source::Nvml => Role::Gpu,
            Source::Cray if name == "energy" => Role::Node,
            Source::Cray if name.starts_with("cpu") => Role::Cpu,
            Source::Cray if name.starts_with("memory") => Role::Dram,
            Source::Cray if name.starts_with("accel") => Role::Gpu,
            _ if name.starts_with("package") => Role::Cpu,
            _ if name == "dram" => Role::Dram,
            _ if name.starts_with("psys") => Role::Platform,
            _ => Role::Zone,
        }
    }

    pub(crate) fn name(&self) -> &str {
        self.device.as_deref().unwrap_or_default()
    }

    /// Counters of one role and place are rivals or dies of one socket. Cray's know no place.
    fn place(&self) -> &str {
        match self.source {
            Source::Cray => "",
            _ => self
                .name()
                .split('/')
                .next()
                .and_then(|zone| zone.split("-die-").next())
                .unwrap_or_default(),
        }
    }

    /// Among rivals the least is the best. Cray gives both sums and their parts: `cpu_energy` is the one that every
    /// node has, while `accelN_energy` tells GPUs apart.
    fn rank(&self) -> u8 {
        let numbered = self.name().contains(|c: char| c.is_ascii_digit());
        match self.source {
            Source::RaplMmio => 1,
            Source::Cray => u8::from(numbered != (self.role() == Role::Gpu)),
            _ => 0,
        }
    }
}

/// For each energy counter, and whether it ever answered, says whether it counts toward its role. One that never
/// answered still counts where it has no stand-in, so that it lowers the coverage.
pub(crate) fn choose(counters: &[(&Channel, bool)]) -> Vec<bool> {
    let is_cray = |channel: &Channel| channel.source == Source::Cray;
    let mut uses_cray = BTreeMap::new();
    let mut best = BTreeMap::new();
    for (index, &(channel, answers)) in counters.iter().enumerate() {
        if answers {
            *uses_cray.entry(channel.role()).or_insert(true) &= is_cray(channel);
        }
        let merit = (!answers, channel.rank(), index);
        let held = best
            .entry((channel.role(), is_cray(channel), channel.place()))
            .or_insert(merit);
        *held = merit.min(*held);
    }
    let counts = |(index, &(channel, _)): (usize, &(&Channel, bool))| {
        let role = channel.role();
        let (_, rank, first) = best[&(role, is_cray(channel), channel.place())];
        role != Role::Zone
            && uses_cray.get(&role) == Some(&is_cray(channel))
            && channel.rank() == rank
            && (index == first || !channel.has(Caveat::WholeSocket))
    };
    let mut counted: Vec<_> = counters.iter().enumerate().map(counts).collect();
    let module = |(&(channel, answers), &counts): (&(&Channel, bool), &bool)| {
        counts && answers && channel.has(Caveat::IncludesCpu)
    };
    if counters.iter().zip(&counted).any(module) {
        for (&(channel, _), counts) in counters.iter().zip(&mut counted) {
            *counts &= !matches!(channel.role(), Role::Cpu | Role::Dram);
        }
    }
    counted
}
