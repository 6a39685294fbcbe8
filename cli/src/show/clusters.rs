//! The part of `show` about clusters, and about what their busiest members were busy with.

use sampler_core::Summary;
use sampler_core::analysis::clusters::{Cluster, Hottest, Member, Operator, hottest};
use sampler_core::present::text::{count, counted, percent};

use super::Detail;
use crate::output::{Cell, Column, Csv, Page, Table, Tone};

/// Of a larger cluster, a brief page has the busiest members and the two least busy.
const BRIEF_MEMBERS: usize = 8;
const BRIEF_OPERATORS: usize = 15;
/// How many profiles get a list of their hottest functions, and how long it is.
const HOTTEST: (usize, usize) = (4, 10);
/// A tree of no more regions than this is printed whole, and needs no such list.
const SMALL_TREE: usize = 30;

pub fn add(page: &mut Page, summary: &Summary, detail: Detail) {
    for cluster in &summary.clusters {
        let are_ranks = cluster.members.iter().all(|member| member.host.is_some());
        let noun = if are_ranks { "rank" } else { "member" };
        let size = counted(cluster.members.len() as u64, noun);
        let name = if are_ranks {
            String::new()
        } else {
            format!("Cluster {}: ", cluster.name)
        };
        page.heading(
            match cluster.busiest.filter(|_| cluster.members.len() > 1) {
                Some(index) => format!("{name}{size}, of which {noun} {index} is the busiest"),
                None => format!("{name}{size}"),
            },
        );
        if cluster.members.iter().any(|member| member.cpu.is_some()) {
            add_members(
                page,
                cluster,
                if are_ranks { "Rank" } else { "Member" },
                detail,
            );
        }
        if !cluster.operators.is_empty() {
            let index = cluster.busiest.unwrap_or_default();
            page.heading(format!("Operators of {} {noun} {index}", cluster.name));
            add_operators(page, cluster, detail);
        }
    }
    for each in hottest(summary)
        .filter(|each| each.profile.regions.len() > SMALL_TREE)
        .take(HOTTEST.0)
    {
        add_hottest(page, &each);
    }
}

fn add_hottest(
    page: &mut Page,
    Hottest {
        profile, functions, ..
    }: &Hottest<'_>,
) {
    page.heading(format!("Hottest functions in {}", profile.title()));
    let mut table = Table::new([
        Column::text("Function"),
        Column::figure("Self"),
        Column::figure("").optional(),
    ]);
    for &(name, share) in functions.iter().take(HOTTEST.1) {
        table.row([name.into(), percent(share).into(), Cell::bar(Some(share))]);
    }
    page.table(table);
    page.note(
        "Self is the share of all samples that fell in a function and not in those that it calls.",
    );
}

fn add_members(page: &mut Page, cluster: &Cluster, title: &str, detail: Detail) {
    let mut members: Vec<&Member> = cluster.members.iter().collect();
    let mut notes = Vec::new();
    if detail == Detail::Brief && members.len() > BRIEF_MEMBERS {
        members.sort_by(|a, b| b.cpu.unwrap_or(-1.0).total_cmp(&a.cpu.unwrap_or(-1.0)));
        members.drain(BRIEF_MEMBERS - 2..members.len() - 2);
        notes.push(format!(
            "The {} busiest and the 2 least busy; --all shows each.",
            BRIEF_MEMBERS - 2
        ));
    }
    let full = members
        .iter()
        .filter_map(|member| member.cpu)
        .fold(1.0, f64::max);
    let mut table = Table::new([
        Column::figure(title),
        Column::text("Host"),
        Column::figure("CPU"),
        Column::figure("").optional(),
    ]);
    for member in members {
        let tone = if Some(member.index) == cluster.busiest {
            Tone::Strong
        } else {
            Tone::Plain
        };
        table.row([
            Cell::from(member.index.to_string()).tone(tone),
            member.host.as_deref().into(),
            Cell::from(member.cpu.map_or_else(|| "unknown".into(), percent)).tone(tone),
            Cell::bar(member.cpu.map(|cpu| cpu / full)),
        ]);
    }
    page.table(table);
    notes.push("100% is one core.".into());
    notes.extend(
        cluster
            .balance
            .map(|balance| format!("Balance (mean / max) is {:.0}%.", balance * 100.0)),
    );
    page.note(notes.join(" "));
}

fn add_operators(page: &mut Page, cluster: &Cluster, detail: Detail) {
    let mut operators: Vec<&Operator> = cluster.operators.iter().collect();
    let share = |operator: &Operator| operator.whole_share().unwrap_or(-1.0);
    operators.sort_by(|a, b| share(b).total_cmp(&share(a)));
    if detail == Detail::Brief {
        operators.truncate(BRIEF_OPERATORS);
    }
    let mut table = Table::new([
        Column::figure("Id"),
        Column::text("Operator"),
        Column::figure("Share"),
        Column::figure("Receiving"),
        Column::figure("").optional(),
        Column::figure("Count"),
        Column::figure("Across members").optional(),
    ]);
    for operator in &operators {
        table.row([
            operator.id.as_str().into(),
            operator.name.as_deref().into(),
            operator.share.map(percent).into(),
            operator.recv_share.map(percent).into(),
            Cell::bar(operator.whole_share()),
            operator.count.map(count).into(),
            cluster
                .count_range(operator)
                .map(|(least, most)| format!("{} to {}", count(least), count(most)))
                .into(),
        ]);
    }
    if let Some(rest) = cluster.unattributed {
        let label = Cell::from("(unattributed)").tone(Tone::Faint);
        table.row([
            Cell::default(),
            label,
            percent(rest).into(),
            Cell::default(),
            Cell::bar(Some(rest)),
        ]);
    }
    page.table(table);
    if operators.len() < cluster.operators.len() {
        let all = counted(cluster.operators.len() as u64, "operator");
        page.note(format!("{} of {all}; --all shows each.", operators.len()));
    }
}

/// One row for each operator of each cluster.
pub fn operators_csv(summary: &Summary) -> Csv {
    let mut csv = Csv::new(&[
        "cluster",
        "member",
        "id",
        "name",
        "share",
        "recv_share",
        "count",
    ]);
    for cluster in &summary.clusters {
        for Operator {
            id,
            name,
            share,
            recv_share,
            count,
            ..
        } in &cluster.operators
        {
            csv.row(&[
                &cluster.name,
                &cluster.busiest,
                id,
                name,
                share,
                recv_share,
                count,
            ]);
        }
    }
    csv
}

/// One row for each member of each cluster.
pub fn members_csv(summary: &Summary) -> Csv {
    let mut csv = Csv::new(&["cluster", "member", "host", "cpu", "busiest", "profile"]);
    for cluster in &summary.clusters {
        for Member {
            index,
            host,
            cpu,
            profile,
            ..
        } in &cluster.members
        {
            csv.row(&[
                &cluster.name,
                index,
                host,
                cpu,
                &(cluster.busiest == Some(*index)),
                profile,
            ]);
        }
    }
    csv
}
