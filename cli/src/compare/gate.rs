//! A gate's verdict as an exit status, for `compare` and `trend`.

use std::process::ExitCode;

use sampler_core::analysis::compare::Verdict;
use sampler_core::present::table::Tone;

use crate::output::{self, Format};

/// Where standard output is for programs, a CI log still learns why the job stopped.
pub fn conclude(
    verdict: Verdict,
    gate: Option<(String, Tone)>,
    lead: &str,
    format: Format,
) -> ExitCode {
    if let Some((sentences, _)) = gate
        && verdict.stops_gate()
        && matches!(format, Format::Json | Format::Csv)
    {
        output::note(&format!("{sentences} {lead}"));
    }
    match verdict {
        Verdict::Regression => ExitCode::FAILURE,
        Verdict::Undecided => crate::BAD_INPUT.into(),
        _ => ExitCode::SUCCESS,
    }
}
