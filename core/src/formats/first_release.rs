//! Completes what bundles of release 0.1.0 hold with what later releases store beside it.

use super::{cime, esmf, fms};
use crate::model::{Document, OlderLog};
use crate::prelude::*;

/// How that release's recordings warned of a log that their job did not write.
const OLDER_LOG_WARNING: &str = " is older than the job, and is left out";

pub(super) fn complete(document: &mut Document) {
    let Document {
        origin, content, ..
    } = document;
    for profile in &mut content.profiles {
        let facts = &mut profile.facts;
        let identity = &mut facts.identity;
        if profile.format == cime::FORMAT && identity.case.is_none() {
            let job = identity.job.as_deref();
            identity.case = job.and_then(|job| case_in_name(origin.file_name(), job));
        } else if profile.format == esmf::ONE_PET && identity.ended.is_none() {
            identity.ended = identity.started.take();
        } else if profile.format == fms::FORMAT && facts.ranks.is_none() {
            facts.rank.get_or_insert(0);
        }
    }
    if let Some(recording) = &content.recording
        && origin.older_logs.is_empty()
    {
        for warning in &recording.warnings {
            if let Some(name) = warning.strip_suffix(OLDER_LOG_WARNING) {
                origin.older_logs.push(OlderLog::new(name.to_owned(), None));
            }
        }
    }
}

/// CIME calls its file `MODEL_timing.CASE.LID`.
fn case_in_name(file_name: &str, job: &str) -> Option<String> {
    let (_, rest) = file_name.split_once("_timing")?.1.split_once('.')?;
    Some(rest.strip_suffix(job)?.strip_suffix('.')?.to_owned())
}
