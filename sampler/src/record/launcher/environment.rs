//! This process's variables.

/// None if it is unset or empty.
pub(super) fn text(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub(super) fn number(name: &str) -> Option<u32> {
    text(name)?.trim().parse().ok()
}

pub(super) fn is_set(name: &str) -> bool {
    text(name).is_some()
}

/// The counts in a list of Slurm's such as `72(x2),36`, each with how many nodes have it.
pub(super) fn counts_by_node(name: &str) -> Option<Vec<(u32, u32)>> {
    let mut counts = Vec::new();
    for item in text(name)?.split(',') {
        let (count, nodes) = item
            .trim_end_matches(')')
            .split_once("(x")
            .unwrap_or((item, "1"));
        counts.push((count.parse().ok()?, nodes.parse().ok()?));
    }
    Some(counts)
}
