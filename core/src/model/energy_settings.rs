//! The settings of the energy models.

use serde::{Deserialize, Serialize};

use crate::prelude::*;

/// Cloud Carbon Footprint's full-load figures for a virtual CPU run from 1.7 to 8.6 W; Cascade Lake's is 3.97.
const DEFAULT_CPU_WATTS: f64 = 4.0;
pub(crate) const JOULES_IN_KWH: f64 = 3.6e6;
/// Past any real setting, and small enough that no product of settings and readings overflows.
const GREATEST: f64 = 1e15;

/// Settings of the energy models. Those left unset are taken from the recording.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "EnergySettings"))]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// The bytes that the disk moves in a second.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(range(min = 1)))]
    pub disk_speed: Option<f64>,
    /// What the disk draws while it moves them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(range(min = 0)))]
    pub disk_active_watts: Option<f64>,
    /// What it draws otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(range(min = 0)))]
    pub disk_idle_watts: Option<f64>,
    /// What one busy core is taken to draw where no counter can be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(range(min = 0)))]
    pub cpu_watts: Option<f64>,
    /// Give only what was measured.
    #[serde(skip_serializing_if = "core::ops::Not::not")]
    pub no_model: bool,
    /// Grams of CO2 equivalent for each kWh.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(range(min = 0)))]
    pub carbon_intensity: Option<f64>,
    /// The building's power usage effectiveness.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(range(min = 1)))]
    pub pue: Option<f64>,
}

/// A kind of disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Disk {
    /// 2 GB/s, 8 W active, 2 W idle.
    Nvme,
    /// A SATA solid-state disk: 500 MB/s, 3 W active, 1 W idle.
    Ssd,
    /// 180 MB/s, 8 W active, 5 W idle.
    Hdd,
}

impl Settings {
    /// The grams of CO2 equivalent of this much energy, the building's share included; none without an intensity.
    pub(crate) fn grams(&self, joules: f64) -> Option<f64> {
        Some(joules * self.pue.unwrap_or(1.0) / JOULES_IN_KWH * self.carbon_intensity?)
    }

    /// These settings, with round figures typical of a kind of disk for those of the disk's that are unset.
    #[must_use]
    pub fn with_disk(mut self, disk: Disk) -> Self {
        let (speed, active, idle) = match disk {
            Disk::Nvme => (2e9, 8.0, 2.0),
            Disk::Ssd => (500e6, 3.0, 1.0),
            Disk::Hdd => (180e6, 8.0, 5.0),
        };
        self.disk_speed.get_or_insert(speed);
        self.disk_active_watts.get_or_insert(active);
        self.disk_idle_watts.get_or_insert(idle);
        self
    }

    pub(crate) fn is_unset(&self) -> bool {
        *self == Self::default()
    }

    /// Says which setting is impossible, if one is.
    pub fn check(&self) -> Result<(), String> {
        let least = [
            ("disk_speed", self.disk_speed, 1.0),
            ("disk_active_watts", self.disk_active_watts, 0.0),
            ("disk_idle_watts", self.disk_idle_watts, 0.0),
            ("cpu_watts", self.cpu_watts, 0.0),
            ("carbon_intensity", self.carbon_intensity, 0.0),
            ("pue", self.pue, 1.0),
        ];
        match least.iter().find(|&&(_, value, least)| {
            value.is_some_and(|value| !(least..=GREATEST).contains(&value))
        }) {
            Some((name, _, least)) => Err(format!(
                "{name} must be a number from {least} to {GREATEST:e}"
            )),
            None => Ok(()),
        }
    }

    /// These settings, and for the rest the `stored` ones. Setting a model brings the models back.
    pub(crate) fn over(&self, stored: &Self) -> Self {
        let sets_a_model = self.cpu_watts.or(self.disk_speed).is_some();
        Self {
            disk_speed: self.disk_speed.or(stored.disk_speed),
            disk_active_watts: self.disk_active_watts.or(stored.disk_active_watts),
            disk_idle_watts: self.disk_idle_watts.or(stored.disk_idle_watts),
            cpu_watts: self.cpu_watts.or(stored.cpu_watts),
            no_model: self.no_model || stored.no_model && !sets_a_model,
            carbon_intensity: self.carbon_intensity.or(stored.carbon_intensity),
            pue: self.pue.or(stored.pue),
        }
    }

    pub(crate) fn modelled_core_watts(&self) -> Option<f64> {
        (!self.no_model).then_some(self.cpu_watts.unwrap_or(DEFAULT_CPU_WATTS))
    }

    /// The disk's speed, active watts and idle watts, if it is to be modelled.
    pub(crate) fn disk_model(&self) -> Option<(f64, f64, f64)> {
        Some((
            self.disk_speed?,
            self.disk_active_watts?,
            self.disk_idle_watts?,
        ))
        .filter(|_| !self.no_model)
    }
}
