//! Where samples fell. Real stacks are so deep that the top of their tree says little of that.

use crate::analysis::summary::Figures;
use crate::analysis::summary::ProfileSummary;

use crate::prelude::*;

/// The functions of a profile, each with the share of all samples that fell in it and not in its callees.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hottest<'a> {
    /// The folded stacks.
    pub profile: &'a ProfileSummary,
    /// Names and shares, the greatest first. A function that is called from several places counts once.
    pub functions: Vec<(&'a str, f64)>,
}

/// One for each of the run's folded profiles. Of a cluster's, only the busiest member's is among them.
pub fn hottest(summary: &Figures) -> impl Iterator<Item = Hottest<'_>> {
    let quieter: BTreeSet<_> = (summary.clusters.iter())
        .flat_map(|cluster| {
            cluster
                .members
                .iter()
                .filter(|member| Some(member.index) != cluster.busiest)
        })
        .filter_map(|member| member.profile.as_ref())
        .collect();
    let wanted = move |profile: &&ProfileSummary| {
        profile.format.counts_samples() && !quieter.contains(&profile.source)
    };
    summary.overall().into_iter().filter(wanted).map(|profile| {
        let mut shares = BTreeMap::new();
        for row in &profile.regions {
            *shares.entry(row.name.as_str()).or_insert(0.0) += row.self_share.unwrap_or(0.0);
        }
        let mut functions: Vec<_> = shares
            .into_iter()
            .filter(|&(_, share)| share > 0.0)
            .collect();
        functions.sort_by(|a, b| b.1.total_cmp(&a.1));
        Hottest { profile, functions }
    })
}
