//! DFIR graphs, and which cluster each belongs to.

use super::files::{Group, folder, identify};
use crate::model::warning::ClusterWarning;
use crate::model::{Document, Graph, Run};
use crate::prelude::*;

/// An operator that has one name in a graph and another in a profile.
struct Mismatch {
    key: String,
    in_graph: String,
    in_profile: String,
}

impl Graph {
    /// How many of a group's operators and counters are in the graph; or else an operator that the two name differently.
    fn fit(&self, group: &Group<'_>) -> Result<usize, Mismatch> {
        let names: BTreeMap<_, _> = self
            .nodes
            .iter()
            .map(|node| (node.key.as_str(), node.name.as_str()))
            .collect();
        let mut found = 0;
        for (site, _) in group
            .members
            .values()
            .flat_map(|files| &files.samples)
            .flat_map(|samples| samples.sites())
        {
            match names.get(site.key) {
                Some(&name) if name != site.name => {
                    return Err(Mismatch {
                        key: site.key.to_owned(),
                        in_graph: name.to_owned(),
                        in_profile: site.name.to_owned(),
                    });
                }
                known => found += usize::from(known.is_some()),
            }
        }
        let logs = || group.members.values().filter_map(|files| files.log());
        let tags = self.nodes.iter().filter_map(|node| node.counter.as_ref());
        Ok(found
            + tags
                .filter(|&tag| logs().any(|log| log.counts.contains_key(tag)))
                .count())
    }
}

/// A graph and its file.
pub(super) type GraphFile<'a> = (&'a Document, &'a Graph);

/// Each group's graph, and the graphs that are left over.
///
/// A group takes a graph of its own name, from its own folder if there is one. A graph of no group's name goes to
/// the only group that it fits.
pub(super) fn pair<'a>(
    run: &'a Run,
    groups: &[Group<'_>],
    warnings: &mut Vec<ClusterWarning>,
) -> (Vec<Option<GraphFile<'a>>>, Vec<GraphFile<'a>>) {
    let graphs: Vec<_> = run
        .documents()
        .filter_map(|file| Some((file, file.content.graph.as_ref()?)))
        .collect();
    let is_named = |file: &Document, group: &Group<'_>| {
        group.name.rsplit('/').next() == Some(identify(file).0)
    };
    let by_name = |group: &Group<'_>| {
        let named = graphs
            .iter()
            .filter(|(file, graph)| is_named(file, group) && graph.fit(group).is_ok());
        named
            .min_by_key(|(file, _)| group.name != format!("{}/{}", folder(file), identify(file).0))
            .copied()
    };
    let mut paired: Vec<_> = groups.iter().map(by_name).collect();
    let mut left_over = Vec::new();
    for &(file, graph) in &graphs {
        let fits: Vec<_> = groups
            .iter()
            .filter(|group| is_named(file, group))
            .map(|group| graph.fit(group))
            .collect();
        // Of two graphs that fit one name, such as text beside Mermaid, the second adds nothing.
        if fits.iter().any(Result::is_ok) {
            continue;
        }
        let is_free_fit = |at: &usize| {
            paired[*at].is_none() && graph.fit(&groups[*at]).is_ok_and(|found| found > 0)
        };
        let free_fits: Vec<_> = (0..groups.len()).filter(is_free_fit).collect();
        let source = file.origin.source.clone();
        if let Some(Err(Mismatch {
            key,
            in_graph,
            in_profile,
        })) = fits.into_iter().next()
        {
            warnings.push(ClusterWarning::GraphOfAnotherBuild {
                file: source,
                key,
                in_graph,
                in_profile,
            });
        } else if let [only] = free_fits[..] {
            paired[only] = Some((file, graph));
            continue;
        } else {
            warnings.push(ClusterWarning::GraphWithoutCluster { file: source });
        }
        left_over.push((file, graph));
    }
    (paired, left_over)
}
