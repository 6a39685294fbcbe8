//! DFIR graphs, and which cluster each belongs to.

use serde::{Deserialize, Serialize};

use super::files::{Group, folder, identify};
use crate::prelude::*;
use crate::{Document, Run};

/// The operators of one DFIR location, and how data flows between them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    pub(crate) nodes: Vec<Node>,
    pub(crate) edges: Vec<Edge>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Node {
    /// Such as `18v1`. A profile's frames have it too.
    pub key: String,
    pub name: String,
    /// The start of its source.
    pub code: String,
    /// The tag that it prints, if it is a `_counter`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counter: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edge {
    pub from: String,
    pub to: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub port: Option<String>,
}

impl Graph {
    /// How many of a group's operators and counters are in the graph; or else an operator that it has otherwise.
    fn fit(&self, group: &Group<'_>) -> Result<usize, String> {
        let names: BTreeMap<_, _> = self.nodes.iter().map(|node| (node.key.as_str(), node.name.as_str())).collect();
        let mut found = 0;
        for (site, _) in group.members.values().flat_map(|files| &files.samples).flat_map(|samples| samples.sites()) {
            match names.get(site.key) {
                Some(&name) if name != site.name => {
                    return Err(format!("{} is {name} in the graph and {} in the profile", site.key, site.name));
                }
                known => found += usize::from(known.is_some()),
            }
        }
        let logs = || group.members.values().filter_map(|files| files.log());
        let tags = self.nodes.iter().filter_map(|node| node.counter.as_ref());
        Ok(found + tags.filter(|&tag| logs().any(|log| log.counts.contains_key(tag))).count())
    }
}

/// Every graph, with the position of its group: the one of its name, or else the only one that it fits.
pub(super) fn pair<'a>(
    run: &'a Run,
    groups: &[Group<'_>],
    warnings: &mut Vec<String>,
) -> Vec<(&'a Document, &'a Graph, Option<usize>)> {
    let named = |file: &Document| {
        let name = identify(file).0;
        let position = |name: &str| groups.iter().position(|group| group.name == name);
        position(&format!("{}/{name}", folder(file))).or_else(|| position(name))
    };
    let mut graphs: Vec<_> =
        run.documents().filter_map(|file| Some((file, file.graph.as_ref()?, named(file)))).collect();
    graphs.sort_by_key(|(.., owner)| owner.is_none());
    let mut taken = BTreeSet::new();
    graphs.retain_mut(|(file, graph, owner)| {
        let is_free_fit = |at: &usize| !taken.contains(at) && graph.fit(&groups[*at]).is_ok_and(|found| found > 0);
        let fitting = || Some((0..groups.len()).filter(is_free_fit).collect::<Vec<_>>()).filter(|all| all.len() == 1);
        *owner = owner.or_else(|| fitting()?.pop());
        let problem = match owner.map(|at| (at, graph.fit(&groups[at]))) {
            // A second graph of one name is the same location again, as text beside Mermaid.
            Some((at, Ok(_))) => return taken.insert(at),
            Some((_, Err(clash))) => format!("{clash}; export it from the build that was profiled"),
            None => "put its members' files beside it, named like worker0.stdout for worker.dfir.txt".into(),
        };
        warnings.push(format!("{}: this graph has no shares or counts: {problem}", file.source));
        *owner = None;
        true
    });
    graphs
}
