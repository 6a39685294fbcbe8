//! Where the energy went: the finest parts of a table that the meters tell apart, and what no region has.

use super::TableName;
use crate::analysis::attribution::TableEnergy;
use crate::analysis::attribution::parts::{self, Part};
use crate::analysis::regions::{Row, parents};
use crate::analysis::summary::{Figures, ProfileSummary};
use crate::model::recording::Role;
use crate::prelude::*;
use crate::present::profiles;
use crate::present::table::{Builder, Cell, Kind, Link, Table, Tone, View};
use crate::present::text::{counted, first_few, join};

const BRIEF_PARTS: usize = 12;
/// A part with less of the energy than this is not listed at first.
const SLIGHT: f64 = 0.002;
/// A rest that is less than this part is left over from the arithmetic.
const ROUNDING: f64 = 1e-6;

struct Line<'a> {
    profile: &'a ProfileSummary,
    name: String,
    /// The ancestor that tells its region from others of that name.
    within: Option<&'a str>,
    aside: Option<String>,
    /// `resolved`, `shared`, `outside` or `untraced`.
    kind: &'static str,
    joules: f64,
    watts: Option<f64>,
    link: Option<Link>,
}

impl<'a> Line<'a> {
    fn new(
        profile: &'a ProfileSummary,
        name: impl Into<String>,
        kind: &'static str,
        joules: f64,
    ) -> Self {
        Self {
            profile,
            name: name.into(),
            within: None,
            aside: None,
            kind,
            joules,
            watts: None,
            link: None,
        }
    }

    fn share(&self) -> Option<f64> {
        Some(self.joules / self.profile.attributed.as_ref()?.joules)
            .filter(|share| share.is_finite())
    }
}

/// `CPU and DRAM`.
pub(crate) fn components_of(whole: &TableEnergy) -> String {
    let name = |role: &Role| role.name().to_uppercase();
    join(whole.components.iter().map(name))
}

/// The rows that the parts are of.
fn tree_of(profile: &ProfileSummary) -> &[Row] {
    profile.unmerged.as_ref().unwrap_or(&profile.regions)
}

/// `place` is the name of the ancestor that tells its region from others of that name.
fn line_of_part<'a>(
    table: usize,
    profile: &'a ProfileSummary,
    part: &Part,
    place: Option<&'a str>,
) -> Line<'a> {
    let rows = tree_of(profile);
    let sharers = first_few(part.shared_by.iter().map(|&row| &rows[row].name));
    let Some(row) = part.row else {
        return Line::new(profile, sharers, "shared", part.joules);
    };
    let mut line = Line::new(profile, &rows[row].name, "resolved", part.joules);
    line.within = place;
    line.link = (profile.unmerged.is_none()).then_some(Link::Region { table, row });
    let mut asides = Vec::from_iter(place.map(|name| format!("in {name}")));
    if part.is_whole {
        line.watts = rows[row].energy.as_ref().and_then(|energy| energy.watts);
    } else {
        line.name = format!("the rest of {}", rows[row].name);
        asides.extend((place.is_none() && !sharers.is_empty()).then(|| format!("({sharers})")));
        line.kind = "shared";
    }
    line.aside = (!asides.is_empty()).then(|| asides.join(" "));
    line
}

/// For each part whose name another has too, the nearest ancestor in which they differ.
fn places<'a>(rows: &'a [Row], parts: &[Part]) -> BTreeMap<usize, &'a str> {
    let parents = parents(rows.iter().map(|row| row.depth));
    let mut places = BTreeMap::new();
    // Rows whose names are alike up to an ancestor, each with that ancestor.
    let own = parts.iter().filter_map(|part| part.row);
    let mut groups = vec![Vec::from_iter(own.map(|row| (row, row)))];
    while let Some(group) = groups.pop() {
        let mut by_name: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for (row, ancestor) in group {
            let alike = by_name.entry(&rows[ancestor].name).or_default();
            alike.push((row, ancestor));
        }
        for (name, alike) in by_name {
            if let [(row, ancestor)] = alike[..] {
                places.extend((row != ancestor).then_some((row, name)));
            } else {
                let further = |(row, ancestor): (usize, usize)| Some((row, parents[ancestor]?));
                groups.push(alike.into_iter().filter_map(further).collect());
            }
        }
    }
    places
}

fn lines_of<'a>(table: usize, profile: &'a ProfileSummary, view: View) -> Vec<Line<'a>> {
    let Some(whole) = &profile.attributed else {
        return Vec::new();
    };
    let mut parts = parts::of(tree_of(profile));
    parts.retain(|part| part.joules > 0.0);
    let places = places(tree_of(profile), &parts);
    let place = |part: &Part| places.get(&part.row?).copied();
    let mut lines: Vec<_> = parts
        .iter()
        .map(|part| line_of_part(table, profile, part, place(part)))
        .collect();
    let large = lines
        .iter()
        .take_while(|line| line.share() >= Some(SLIGHT))
        .count();
    let listed = large.min(BRIEF_PARTS);
    if matches!(view, View::Brief | View::Page) && lines.len() > listed + 1 {
        let others = lines.split_off(listed);
        let name = counted(others.len() as u64, "smaller part");
        lines.push(Line::new(
            profile,
            name,
            "",
            others.iter().map(|line| line.joules).sum(),
        ));
    }
    let outside = if profile.format.counts_samples() {
        "(not running)"
    } else {
        "(outside any region)"
    };
    let rests = [
        Line::new(profile, outside, "outside", whole.outside_joules),
        Line::new(profile, "(not traced)", "untraced", whole.untraced_joules),
    ];
    let is_listed = |line: &Line<'_>| view == View::Csv || line.share() >= Some(ROUNDING);
    lines.extend(rests.into_iter().filter(is_listed));
    lines
}

/// One table for each profile that has joules, or for CSV one of them all.
pub fn tables(figures: &Figures, view: View) -> Vec<Table> {
    let mut attributed = profiles::ranked(figures);
    attributed.retain(|(_, profile)| profile.attributed.is_some());
    if view == View::Csv && (figures.runs.is_empty() || attributed.is_empty()) {
        return vec![table(figures, &attributed, view)];
    }
    let of_run = |one: &[(usize, &ProfileSummary)]| match one[0].1.run {
        Some(run) => table(figures, one, view).of_run(&figures.runs[run].run.name),
        None => table(figures, one, view),
    };
    attributed.chunks(1).map(of_run).collect()
}

fn table(figures: &Figures, profiles: &[(usize, &ProfileSummary)], view: View) -> Table {
    let lines = profiles
        .iter()
        .flat_map(|&(index, profile)| lines_of(index, profile, view));
    let lines = Vec::from_iter(lines);
    let title = match profiles {
        [(_, only)] => {
            let components = only
                .attributed
                .as_ref()
                .map(components_of)
                .unwrap_or_default();
            format!("Where the {components} energy went: {}", only.title())
        }
        _ => "Where the energy went".into(),
    };
    let tone = |line: &Line<'_>| {
        if line.kind == "resolved" {
            Tone::Plain
        } else {
            Tone::Faint
        }
    };
    let full = lines.iter().map(|line| line.joules).fold(0.0, f64::max);
    let mut table = Builder::new(TableName::Attribution.as_str(), title, &lines);
    table.save("profile", |line| line.profile.title());
    table
        .show("Region", Kind::Name, |line| {
            let cell = Cell::from(&line.name).with_aside(line.aside.clone());
            match line.link {
                Some(link) => cell.linked_to(link),
                None => cell,
            }
        })
        .saved_as("name");
    table.save("kind", |line| line.kind);
    table
        .show("Energy", Kind::JOULES, |line| {
            Cell::from(line.joules).toned(tone(line))
        })
        .saved_as("joules");
    table
        .show("Share", Kind::Percent, |line| line.share())
        .saved_as("share");
    table
        .show("Size", Kind::Bar, |line| Cell::bar(Some(line.joules), full))
        .optional();
    table
        .show("Power", Kind::WATTS, |line| line.watts)
        .saved_as("watts");
    table.save("within", |line| line.within);
    table.show("Kind", Kind::Remark, |line| {
        Cell::from(Some(line.kind).filter(|&kind| kind == "shared")).toned(Tone::Faint)
    });
    table.note("Idle power is included.");
    if lines.iter().any(|line| line.kind == "shared") {
        table.note("The regions of a shared part were too short or ran side by side, so the sensors cannot tell them apart.");
    }
    let is_of_cpu = |line: &Line<'_>| {
        line.profile
            .attributed
            .as_ref()
            .is_some_and(|whole| whole.components.contains(&Role::Cpu))
    };
    if figures
        .energy
        .as_ref()
        .is_some_and(|energy| energy.shared_node == Some(true))
        && lines.iter().any(is_of_cpu)
    {
        table.note("Other work ran on the node, and its energy is in these figures too.");
    }
    table.finish()
}
