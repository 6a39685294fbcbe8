//! What a user said of a run that its files do not, as a bundle keeps it.

use serde::{Deserialize, Serialize};

use super::energy_settings::Settings;
use crate::prelude::*;

/// The flags that were given when a bundle was written. Those given when it is read override them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Given {
    /// The cores that the run had.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(range(min = 1)))]
    pub cores: Option<u32>,
    /// The model time that each segment covered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub simulated_days: Option<f64>,
    /// The region whose time is the run's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<String>,
    /// Settings of the energy models.
    #[serde(skip_serializing_if = "Settings::is_unset")]
    pub model: Settings,
}

impl Given {
    /// These, and for the rest the `stored` ones. An empty region's name takes the stored one back.
    #[must_use]
    pub fn over(&self, stored: &Self) -> Self {
        let region = self.region.as_ref().or(stored.region.as_ref());
        Self {
            cores: self.cores.or(stored.cores),
            simulated_days: self.simulated_days.or(stored.simulated_days),
            region: region.filter(|name| !name.is_empty()).cloned(),
            model: self.model.over(&stored.model),
        }
    }

    /// Says which is impossible, if one is.
    pub fn check(&self) -> Result<(), String> {
        if self.cores == Some(0) {
            Err("cores must be 1 or more".into())
        } else if self
            .simulated_days
            .is_some_and(|days| !days.is_normal() || days < 0.0)
        {
            Err("simulated_days must be more than 0".into())
        } else {
            self.model.check()
        }
    }
}
