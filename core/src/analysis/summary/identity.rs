//! When and where a run or a segment ran, and as which case.

use jiff::Timestamp;
use serde::Serialize;

use crate::model::Identity;
use crate::prelude::*;

/// When and where it ran, as far as its files say.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct IdentitySummary {
    /// When it started, as in RFC 3339. There is no offset where its file has none.
    pub started: Option<String>,
    /// The name of the experiment: CIME's case, or Cylc's workflow.
    pub case: Option<String>,
    /// The machine that it ran on.
    pub machine: Option<String>,
}

impl From<Identity> for IdentitySummary {
    fn from(identity: Identity) -> Self {
        let seconds = identity.started.map(|seconds| libm::floor(seconds) as i64);
        let time = seconds.and_then(|seconds| Timestamp::from_second(seconds).ok());
        let offset = if identity.is_utc { "Z" } else { "" };
        Self {
            started: time.map(|time| format!("{}{offset}", time.strftime("%Y-%m-%dT%H:%M:%S"))),
            case: identity.case,
            machine: identity.machine,
        }
    }
}
