//! Bytes to the model. To add a format, write its file and add its `SPEC` to [`SPECS`].
//!
//! No code outside this folder names a format: it asks the format's [`Spec`], or the `TableSpec` of a table.

mod amrex;
mod bundle;
mod cice;
mod cime;
mod cylc;
mod cylc_status;
mod determined;
mod dfir;
mod esmf;
mod first_release;
mod fms;
mod folded;
mod gptl_summary;
mod gptl_tree;
mod hydro_log;
mod icon;
mod job_folder;
mod journal;
mod json;
mod log_names;
pub(crate) mod metrics;
mod mpas;
mod nemo;
mod nvidia_smi;
mod payu;
mod pbs;
pub mod read;
pub mod recording;
mod rows;
mod sacct;
mod sink;
mod spec;
mod times;
mod traces;
mod um;
mod wrf;

pub(crate) use self::job_folder::{Attempt, Folder, JobFolder, attempt_folder};
pub use self::log_names::{is_trace_name, log_folders, log_format, rank_traces, tracing_variables};
use self::sink::Sink;
use self::spec::{JobFolders, Line, LineParser, Next, Reading, Spec, StreamParser};
use self::times::unix_seconds;
pub use self::traces::SampleTimes;
use crate::model::{Document, Format};
use crate::prelude::*;

/// Every format. Of those that take a whole file, the first to recognise it wins.
const SPECS: &[Spec] = &[
    esmf::SPEC,
    fms::SPEC,
    cice::SPEC,
    um::SPEC,
    gptl_summary::SPEC,
    gptl_tree::SPEC,
    cime::SPEC,
    icon::SPEC,
    nemo::SPEC,
    mpas::SPEC,
    wrf::SPEC,
    amrex::SPEC,
    pbs::SPEC,
    sacct::SPEC,
    nvidia_smi::SPEC,
    bundle::SPEC,
    journal::SPEC,
    traces::esmf::SPEC,
    traces::chrome::SPEC,
    payu::SPEC,
    cylc::SPEC,
    cylc_status::SPEC,
    determined::SPEC,
    dfir::SPEC,
    hydro_log::SPEC,
    folded::SPEC,
];

/// Every kind of table.
pub fn all() -> impl Iterator<Item = Format> {
    SPECS.iter().flat_map(|spec| spec.tables).copied()
}

/// What the formats work out from all of a run's files together.
pub(crate) fn across_files(documents: &[&Document]) -> Vec<Document> {
    let functions = SPECS.iter().filter_map(|spec| spec.across_files);
    functions.flat_map(|derive| derive(documents)).collect()
}
