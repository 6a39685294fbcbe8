// One cluster: how evenly its members work, and what the busiest was busy with.

import { type CountRange, printable } from "sampler-web";
import { HeatMapFigure } from "../../charts/HeatMapFigure";
import type { Cluster, Member, Operator } from "../../engine/summary";
import { linkWithin } from "../../state/route";
import { ask, type Run, tablesOf } from "../../state/runs";
import { Bar } from "../../ui/bars";
import { Facts } from "../../ui/controls";
import { count, greatest, isKnown, percent } from "../../ui/format";
import { useAnswer } from "../../ui/hooks";
import { figure, minor, Table, text } from "../../ui/Table";

interface Props {
  run: Run;
  /** Its place among the run's clusters. */
  index: number;
  cluster: Cluster;
  countRanges: CountRange[];
}

export function ClusterView({ run, index, cluster, countRanges }: Props) {
  const { members, operators } = cluster;
  const busiest = members.find((member) => member.index === cluster.busiest);
  const heatMap = useAnswer(() => ask(run, "membersHeatMap", index), [index]);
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
      {heatMap && <HeatMapFigure heatMap={heatMap} />}
      <div class="pair">
        {operators.length > 0 && (
          <Operators operators={operators.map((each, at) => ({ ...each, range: countRanges[at] ?? null }))} />
        )}
        <Members run={run} members={members} />
      </div>
    </>
  );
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
