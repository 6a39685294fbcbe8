//! A layout as the commands and settings that bring it about.

use serde::Serialize;

use crate::analysis::layout::LayoutFigures;
use crate::prelude::*;

/// Text to be copied as it is.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Paste {
    /// `cime` or `nuopc.runconfig`.
    pub tool: &'static str,
    /// Where it goes.
    pub title: &'static str,
    /// Its lines.
    pub text: String,
}

/// What CIME and its mediator, CMEPS, call the coupler in their settings.
const COUPLER: &str = "CPL";

/// Every component is given, changed or not, so that the text means the same whatever it is applied to.
pub(super) fn all(layout: &LayoutFigures) -> Vec<Paste> {
    let mut places = Vec::new();
    for each in &layout.plan.components {
        let is_coupler = layout.format.coupler() == Some(&each.name);
        let name = if is_coupler { COUPLER } else { &each.name };
        places.push((name, each.ranks, each.first_rank));
    }
    places.extend((layout.moved_idle.iter()).map(|(name, ranks)| (name.as_str(), *ranks, 0)));
    // The names are from the user's files, and go to a shell.
    let is_plain = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !layout.is_changed() || !places.iter().all(|place| is_plain(place.0)) {
        return Vec::new();
    }

    let mut commands = String::new();
    let mut settings = Vec::new();
    for (name, ranks, first_rank) in places {
        let (upper, lower) = (name.to_ascii_uppercase(), name.to_ascii_lowercase());
        commands += &format!("./xmlchange NTASKS_{upper}={ranks},ROOTPE_{upper}={first_rank}\n");
        settings.push(format!(
            "{lower}_ntasks = {ranks}\n{lower}_rootpe = {first_rank}"
        ));
    }
    let mut all = vec![Paste {
        tool: "cime",
        title: "In a CIME case",
        text: commands + "./case.setup --reset",
    }];
    if layout.format.is_of_nuopc() {
        all.push(Paste {
            tool: "nuopc.runconfig",
            title: "Or in nuopc.runconfig, under PELAYOUT_attributes",
            text: settings.join("\n"),
        });
    }
    all
}
