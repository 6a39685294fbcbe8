//! Clusters, their members, and what the busiest was busy with.

use super::TableName;
use crate::analysis::clusters::{Cluster, Member, Operator};
use crate::analysis::summary::Figures;
use crate::prelude::*;
use crate::present::Fact;
use crate::present::table::{Builder, Cell, Kind, Link, Table, Tone, View};
use crate::present::text::{count, percent, whole_percent};

const BRIEF_CLUSTERS: usize = 12;
const BRIEF_MEMBERS: usize = 8;
const BRIEF_OPERATORS: usize = 15;

/// Whether its members are the ranks of a recorded job.
fn are_ranks(cluster: &Cluster) -> bool {
    cluster.members.iter().all(|member| member.host.is_some())
}

fn noun(cluster: &Cluster) -> &'static str {
    if are_ranks(cluster) { "rank" } else { "member" }
}

fn busiest(cluster: &Cluster) -> Option<&Member> {
    cluster
        .members
        .iter()
        .find(|member| Some(member.index) == cluster.busiest)
}

/// The few figures that head a cluster.
pub fn facts(cluster: &Cluster) -> Vec<Fact> {
    let size = count(cluster.members.len() as u64);
    let mut facts =
        vec![Fact::new("Members", size).noted(format!("in the cluster \"{}\"", cluster.name))];
    if let Some(member) = busiest(cluster) {
        facts.push(Fact {
            note: member.host.as_ref().map(|host| format!("on {host}")),
            ..Fact::new("Busiest member", member.index.to_string())
        });
        if let Some(cpu) = member.cpu {
            facts.push(Fact::new("Its CPU use", percent(cpu)).noted("of one core"));
        }
    }
    if let Some(balance) = cluster.balance {
        facts.push(Fact::new("Balance", whole_percent(balance)).noted("mean CPU use / max"));
    }
    if let Some(rest) = cluster.unattributed {
        facts.push(Fact::new("In no operator", percent(rest)).noted("of its samples"));
    }
    facts
}

/// One row for each cluster.
pub fn overview(clusters: &[Cluster], view: View) -> Table {
    let mut table = Builder::new(TableName::Clusters.as_str(), "Clusters", clusters);
    table.limit(view, BRIEF_CLUSTERS, "cluster");
    table
        .show("Cluster", Kind::Name, |each| &each.name)
        .saved_as("name");
    table
        .show("Members", Kind::Count, |each| each.members.len())
        .saved_as("members");
    table
        .show("Busiest", Kind::Plain, |each| each.busiest)
        .saved_as("busiest");
    table
        .show("Its CPU", Kind::Percent, |each| busiest(each)?.cpu)
        .saved_as("cpu");
    table
        .show("Balance", Kind::WholePercent, |each| each.balance)
        .saved_as("balance");
    table.note(
        "CPU use of 100% is one core. Balance is the members' mean use over the busiest one's.",
    );
    table.finish()
}

/// One row for each member of these clusters, the busiest first.
pub fn members(figures: &Figures, clusters: &[Cluster], view: View) -> Table {
    let (title, heading) = match clusters {
        [only] if are_ranks(only) => ("Ranks, busiest first".into(), "Rank"),
        [only] => (format!("Members of {}, busiest first", only.name), "Member"),
        _ => ("Members".into(), "Member"),
    };
    let rows = clusters
        .iter()
        .flat_map(|cluster| cluster.members.iter().map(move |member| (cluster, member)));
    let full = rows
        .clone()
        .filter_map(|(_, member)| member.cpu)
        .fold(1.0, f64::max);
    let mut table = Builder::new(TableName::Members.as_str(), title, rows);
    table.rank(view, |(_, member)| member.cpu);
    table.limit(view, BRIEF_MEMBERS, &heading.to_lowercase());
    table.save("cluster", |(cluster, _)| &cluster.name);
    table
        .show(heading, Kind::Plain, |(_, member)| member.index)
        .saved_as("member");
    table
        .show("Host", Kind::Name, |(_, member)| member.host.as_ref())
        .saved_as("host");
    if view == View::Page {
        let indices: BTreeMap<_, _> = figures
            .tables()
            .map(|table| &table.source)
            .zip(0..)
            .collect();
        table.show("Stacks", Kind::Words, |(_, member)| {
            let &table = indices.get(member.profile.as_ref()?)?;
            let hint = format!("Flame graph of member {}", member.index);
            Some(
                Cell::from("Flame graph")
                    .linked_to(Link::FlameGraph { table })
                    .with_hint(hint),
            )
        });
    }
    table
        .show("CPU", Kind::Percent, |(_, member)| member.cpu)
        .saved_as("cpu");
    table
        .show("Size", Kind::Bar, |(_, member)| Cell::bar(member.cpu, full))
        .optional();
    table.save("busiest", |(cluster, member)| {
        cluster.busiest == Some(member.index)
    });
    table.save("profile", |(_, member)| member.profile.as_ref());
    table.note("100% is one core.");
    if let [only] = clusters {
        add_balance_note(&mut table, only);
    }
    table.finish()
}

fn add_balance_note<R: Copy>(table: &mut Builder<R>, cluster: &Cluster) {
    let known = cluster
        .members
        .iter()
        .filter_map(|member| Some((member.index, member.cpu?)));
    let Some(((index, least), balance)) = known
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .zip(cluster.balance)
    else {
        return;
    };
    let noun = noun(cluster);
    if let Some(busiest) = cluster.busiest {
        table.note(&format!(
            "Of {}, {noun} {busiest} is the busiest, and {noun} {index} the least busy ({}).",
            count(cluster.members.len() as u64),
            percent(least)
        ));
    }
    table.note(&format!(
        "Balance (mean / max) is {}.",
        whole_percent(balance)
    ));
}

/// One row for each operator of these clusters' busiest members, the costliest first.
pub fn operators(clusters: &[Cluster], view: View) -> Table {
    let title = match clusters {
        [only] if let Some(index) = only.busiest => {
            format!("Operators of {} {} {index}", only.name, noun(only))
        }
        _ => "Operators".into(),
    };
    let rows = clusters.iter().flat_map(|cluster| {
        cluster
            .operators
            .iter()
            .map(move |operator| (cluster, operator))
    });
    let mut table = Builder::new(TableName::Operators.as_str(), title, rows);
    table.rank(view, |(_, operator)| operator.whole_share());
    table.limit(view, BRIEF_OPERATORS, "operator");
    table.save("cluster", |(cluster, _)| &cluster.name);
    table.save("member", |(cluster, _)| cluster.busiest);
    table
        .show("Id", Kind::Plain, |(_, operator)| {
            Cell::from(&operator.id).toned(Tone::Faint)
        })
        .saved_as("id");
    table
        .show("Operator", Kind::Name, |(_, operator)| {
            operator.name.as_ref()
        })
        .saved_as("name");
    table
        .show("Share", Kind::Percent, |(_, operator)| operator.share)
        .saved_as("share");
    table
        .show("Receiving", Kind::Percent, |(_, operator)| {
            operator.recv_share
        })
        .saved_as("recv_share");
    table
        .show("Size", Kind::Bar, |(_, operator)| {
            Cell::bar(operator.whole_share(), 1.0)
        })
        .optional();
    table
        .show("Count", Kind::Count, |(_, operator)| operator.count)
        .saved_as("count");
    if let [only] = clusters
        && view != View::Csv
    {
        let ranges = only.count_ranges();
        let range = |(_, operator): (_, &Operator)| ranges.get(operator.id.as_str()).copied();
        let words = |(least, most)| format!("{} to {}", count(least), count(most));
        table
            .show("Across members", Kind::Plain, |row| range(row).map(words))
            .optional();
        table.save("count_min", |row| Some(range(row)?.0));
        table.save("count_max", |row| Some(range(row)?.1));
    }
    if let [only] = clusters
        && let Some(rest) = only.unattributed
    {
        table.note(&format!(
            "Shares are of the {}'s samples, of which {} fell in no operator.",
            noun(only),
            percent(rest)
        ));
    }
    if table
        .rows()
        .iter()
        .any(|(_, operator)| operator.recv_share.is_some())
    {
        table.note("A network operator's share is that of sending.");
    }
    table.finish()
}
