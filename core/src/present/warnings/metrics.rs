//! The wording of warnings about imported metrics, and about their export.

use crate::model::warning::MetricsWarning;
use crate::prelude::*;

pub(super) fn word(warning: &MetricsWarning) -> String {
    match warning {
        MetricsWarning::Overlap {
            first,
            second,
            metric,
        } => format!(
            "{first} and {second} hold different readings of {metric} for the same time; \
             if they are two exports of one table, read only the later, or rows count twice"
        ),
        MetricsWarning::UnknownRateUnit { file } => format!(
            "{file}: network rates may be in Gbit/s or bytes/s, and are given no unit; \
             fetch the agent's memory_free too, whose size tells which"
        ),
        MetricsWarning::OnlyTrials => "a table of trials holds no readings; \
             give the export of trial_profiler_metrics with it"
            .into(),
        MetricsWarning::TrialUnused => {
            "--trial-id is for recordings; imported rows keep their own trials".into()
        }
        MetricsWarning::TrialsMissing {
            first,
            others,
            run_id,
        } => {
            let more = if *others == 0 {
                String::new()
            } else {
                format!(" and {others} more")
            };
            format!("the table of trials lacks trial {first}{more}; trial_run_id is {run_id} there")
        }
    }
}
