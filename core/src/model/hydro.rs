//! What a Hydro deployment leaves: each member's output, and the graph of each location.

use serde::{Deserialize, Serialize};

use crate::prelude::*;

/// The most counters in a member's output, and the most operators or edges in a graph.
pub(crate) const MAX_OPERATORS: usize = 50_000;

/// The CPU and counter lines that one Hydro member printed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct MemberLog {
    /// CPU seconds for each second. Hydro prints this ratio with a percent sign.
    #[cfg_attr(feature = "schema", schemars(range(min = 0)))]
    pub(crate) cpu: Option<f64>,
    /// The last count of each tag.
    pub(crate) counts: BTreeMap<String, u64>,
}

/// The operators of one DFIR location, and how data flows between them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Graph {
    /// Its operators and handoffs.
    pub(crate) nodes: Vec<Node>,
    /// The flows of data between them.
    pub(crate) edges: Vec<Edge>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Node {
    /// Such as `18v1`. A profile's frames have it too.
    pub key: String,
    /// Such as `map`.
    pub name: String,
    /// The start of its source.
    pub code: String,
    /// The tag that it prints, if it is a `_counter`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counter: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Edge {
    /// The key of the node that sends.
    pub from: String,
    /// The key of the node that receives.
    pub to: String,
    /// The names of the ports that it joins.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub port: Option<String>,
}

/// Splits a node's key, such as `18v1`, from the start of some text.
pub(crate) fn split_key(text: &str) -> Option<(&str, &str)> {
    fn after_digits(text: &str) -> Option<&str> {
        Some(
            text.strip_prefix(|c: char| c.is_ascii_digit())?
                .trim_start_matches(|c: char| c.is_ascii_digit()),
        )
    }
    let rest = after_digits(after_digits(text)?.strip_prefix('v')?)?;
    Some(text.split_at(text.len() - rest.len()))
}
