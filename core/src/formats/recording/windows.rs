//! A recording's marked windows as a kind of table, which is how they are compared.

use crate::model::format::*;

pub(crate) const WINDOWS: Format = Format(&TableSpec {
    name: "windows",
    noun: "marked windows",
    log_names: &[],
    subject: Subject::Program,
    unit: Unit::Seconds,
    nesting: Nesting::Unknown,
    total: Total::RunTime,
    run_time: RunTime::None,
    cores: Cores::RanksOnly,
    cause_priority: 0,
    is_waiting: |_| false,
    components: Components::None,
    per_rank: PerRank::Separate,
    segments: Segments::Follows,
    tracing: None,
});
