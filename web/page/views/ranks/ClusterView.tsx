// One cluster: how evenly its members work, and what the busiest was busy with.

import { useMemo } from "preact/hooks";
import { type CountRange, printable } from "sampler-web";
import type { Cluster, Member, Operator } from "../../engine/summary";
import { linkWithin } from "../../state/route";
import { type Run, tablesOf } from "../../state/runs";
import { Bar } from "../../ui/bars";
import { Facts } from "../../ui/controls";
import { count, greatest, isKnown, percent } from "../../ui/format";
import { figure, minor, Table, text } from "../../ui/Table";
import { type Grid, HeatMap } from "./HeatMap";

export function ClusterView({ run, cluster, countRanges }: { run: Run; cluster: Cluster; countRanges: CountRange[] }) {
  const { members, operators } = cluster;
  const busiest = members.find((member) => member.index === cluster.busiest);
  const grid = useMemo(() => gridOf(members), [members]);
  return (
    <>
      <Facts
        facts={[
          { label: "Members", value: count(members.length), note: `in the cluster “${printable(cluster.name)}”` },
          busiest && {
            label: "Busiest member",
            value: String(busiest.index),
            note: busiest.host && `on ${printable(busiest.host)}`,
          },
          isKnown(busiest?.cpu) && { label: "Its CPU use", value: percent(busiest.cpu), note: "of one core" },
          isKnown(cluster.balance) && { label: "Balance", value: percent(cluster.balance), note: "mean CPU use / max" },
          isKnown(cluster.unattributed) && {
            label: "In no operator",
            value: percent(cluster.unattributed),
            note: "of its samples",
          },
        ]}
      />
      {members.length > 1 && members.some((member) => isKnown(member.cpu)) && (
        <HeatMap title="CPU use by member" note="100% is one core." grid={grid} />
      )}
      <div class="pair">
        {operators.length > 0 && (
          <Operators operators={operators.map((each, at) => ({ ...each, range: countRanges[at] ?? null }))} />
        )}
        <Members run={run} members={members} />
      </div>
    </>
  );
}

function gridOf(members: Member[]): Grid {
  const columns = Math.min(members.length, members.length > 1024 ? 128 : 32);
  const most = greatest(members.map((member) => member.cpu)) || 1;
  // Members are seldom idle, so a ramp from zero would hide how they differ.
  const least = members.reduce((least, { cpu }) => Math.min(least, cpu ?? least), most * 0.75);
  const at = (row: number, column: number) => members[row * columns + column];
  const rows = Array.from({ length: Math.ceil(members.length / columns) }, (_, row) => {
    return `${at(row, 0)?.index}–${(at(row, columns - 1) ?? members.at(-1))?.index}`;
  });
  return {
    rows,
    columns,
    heat: (row, column) => ((at(row, column)?.cpu ?? Number.NaN) - least) / (most - least),
    level: (heat) => percent(least + heat * (most - least)),
    figure: (row, column) => percent(at(row, column)?.cpu),
    describe(row, column) {
      const member = at(row, column);
      return member
        ? `Member ${member.index} · ${percent(member.cpu)}${member.host ? ` · ${printable(member.host)}` : ""}`
        : "";
    },
    columnLabel: (column) => (rows.length > 1 ? `+${column}` : String(at(0, column)?.index)),
  };
}

type Ranged = Operator & { range: CountRange };

function Operators({ operators }: { operators: Ranged[] }) {
  const weight = (operator: Operator) => greatest([operator.share, operator.recv_share]);
  const scale = greatest(operators.map(weight));
  return (
    <Table<Ranged>
      title="The busiest member’s operators"
      rows={operators.toSorted((a, b) => weight(b) - weight(a))}
      note="Shares are of the member’s samples. A network operator’s share is that of sending."
      columns={[
        { field: ["id", (operator) => operator.id] },
        {
          label: "Operator",
          kind: "name",
          field: ["name", (operator) => operator.name],
          show: ({ id, name }) => (
            <>
              {printable(name ?? "")} <span class="within">{printable(id)}</span>
            </>
          ),
        },
        figure("Share", "share", (operator) => operator.share, percent),
        figure("Receiving", "recv_share", (operator) => operator.recv_share, percent),
        figure("Count", "count", (operator) => operator.count, count),
        {
          label: "In all members",
          kind: "figure",
          minor: true,
          field: ["count_min", ({ range }) => range?.[0]],
          show: ({ range }) => range && `${count(range[0])} to ${count(range[1])}`,
        },
        { field: ["count_max", ({ range }) => range?.[1]] },
        ...(scale
          ? [
              minor<Ranged>({
                label: "Size",
                kind: "bar",
                show: (operator) => <Bar value={weight(operator)} scale={scale} />,
              }),
            ]
          : []),
      ]}
    />
  );
}

function Members({ run, members }: { run: Run; members: Member[] }) {
  const tables = new Map(tablesOf(run).map((table) => [table.source, table.index]));
  const scale = greatest(members.map((member) => member.cpu));
  const stacks = ({ index, profile }: Member) =>
    profile !== null &&
    tables.has(profile) && (
      <a
        href={linkWithin({ view: "regions", table: String(tables.get(profile)), form: "flame" })}
        aria-label={`Flame graph of member ${index}`}
      >
        Flame graph
      </a>
    );
  return (
    <Table<Member>
      title="Members, busiest first"
      brief={6}
      rows={members.toSorted((a, b) => (b.cpu ?? -1) - (a.cpu ?? -1))}
      columns={[
        { label: "Member", field: ["index", (member) => member.index], show: (member) => member.index },
        text("Host", "host", (member) => member.host),
        { label: "Stacks", field: ["profile", (member) => member.profile], show: stacks },
        figure("CPU", "cpu", (member) => member.cpu, percent),
        { label: "Size", kind: "bar", minor: true, show: (member) => <Bar value={member.cpu} scale={scale} /> },
      ]}
    />
  );
}
