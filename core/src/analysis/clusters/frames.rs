//! Finds DFIR's operators in the frames of a profile, and gives each sample to the innermost.
//!
//! An operator's function is named `op_<key>__<operator>__<tag>`, as in `op_18v1__source_stream__recv179`.

use crate::analysis::regions;
use crate::model::Profile;
use crate::model::hydro::split_key;
use crate::prelude::*;

/// A node of a DFIR graph, as a frame names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Site<'a> {
    pub key: &'a str,
    pub name: &'a str,
    /// The id of the statement that it is part of.
    pub id: &'a str,
    pub receives: bool,
}

impl<'a> Site<'a> {
    /// The last operator that a frame names, wherever it stands: in a type's arguments, or in a mangled symbol.
    fn in_frame(frame: &'a str) -> Option<Self> {
        frame.rmatch_indices("op_").find_map(|(start, _)| {
            let (before, rest) = frame.split_at(start);
            split_key(&rest["op_".len()..])?;
            let word = rest
                .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                .next()?;
            // In a mangled path the next name's length follows the tag directly, and only this one's says where.
            let digits = &before[before.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
            let mut lengths = (1..=digits.len().min(3))
                .rev()
                .filter_map(|size| digits[digits.len() - size..].parse().ok());
            lengths
                .find_map(|length| Self::named(word.get(..length)?))
                .or_else(|| Self::named(word))
        })
    }

    fn named(function: &'a str) -> Option<Self> {
        let (key, rest) = split_key(function.strip_prefix("op_")?)?;
        let rest = rest.strip_prefix("__")?.trim_end_matches("__async");
        // DFIR written by hand has a place in the source for a tag, which several nodes may share by accident.
        if let Some((name, _)) = rest.split_once("__loc_") {
            return Some(Self {
                key,
                name,
                id: key,
                receives: false,
            });
        }
        let (name, tag) = rest.trim_end_matches('_').rsplit_once("__")?;
        let end = |direction| {
            tag.strip_prefix(direction)
                .filter(|id| id.starts_with(|c: char| c.is_ascii_digit()))
        };
        Some(Self {
            key,
            name,
            id: end("recv").or(end("send")).unwrap_or(tag),
            receives: end("recv").is_some(),
        })
    }
}

/// A member's samples by operator.
pub(crate) struct Samples<'a> {
    /// Every operator on any stack, with the weight for which it is the innermost.
    sites: BTreeMap<Site<'a>, f64>,
    outside: f64,
    total: f64,
}

impl<'a> Samples<'a> {
    pub(super) fn of(profile: &'a Profile) -> Self {
        let mut samples = Self {
            sites: BTreeMap::new(),
            outside: 0.0,
            total: 0.0,
        };
        let mut innermost = Vec::new();
        for (region, own) in profile
            .regions
            .iter()
            .zip(regions::own_rank_seconds(profile.regions.iter()))
        {
            innermost.truncate(region.depth as usize);
            let site = Site::in_frame(&region.name).or(innermost.last().copied().flatten());
            innermost.push(site);
            let own = own.unwrap_or(0.0);
            match site {
                Some(site) => *samples.sites.entry(site).or_default() += own,
                None => samples.outside += own,
            }
            samples.total += own;
        }
        samples
    }

    pub(super) fn total(&self) -> f64 {
        self.total
    }

    pub(super) fn has_operators(&self) -> bool {
        !self.sites.is_empty()
    }

    pub(super) fn sites(&self) -> impl Iterator<Item = (Site<'a>, f64)> {
        self.sites.iter().map(|(&site, &weight)| (site, weight))
    }

    pub(super) fn share(&self, weight: f64) -> Option<f64> {
        Some(weight / self.total).filter(|share| share.is_finite())
    }

    pub(super) fn unattributed(&self) -> Option<f64> {
        self.share(self.outside)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_operator_is_found_wherever_it_stands() {
        for (frame, wanted) in [
            (
                "a::op_3v1___counter__3::Pull",
                Some(("_counter", "3", false)),
            ),
            (
                "<a::op_1v1__map__1::Pull<b::op_2v1__flat_map__recv17::X>>::next",
                Some(("flat_map", "17", true)),
            ),
            (
                "a::op_9v2__dest_sink__send4__async",
                Some(("dest_sink", "4", false)),
            ),
            (
                "_ZN2a114op_4v1__map__417h0123456789abcdefE",
                Some(("map", "4", false)),
            ),
            (
                "drop$LT$a..op_4v1__map__41..Pull$GT$",
                Some(("map", "41", false)),
            ),
            (
                "a::op_7v1__join__loc_src__x_rs_1_2_3_4",
                Some(("join", "7v1", false)),
            ),
            ("drop_in_place::op_assign", None),
            ("op_1v1", None),
        ] {
            assert_eq!(
                Site::in_frame(frame).map(|site| (site.name, site.id, site.receives)),
                wanted,
                "{frame}"
            );
        }
    }
}
