// One cluster: how evenly its members work, and what the busiest was busy with.

import { HeatMapFigure } from "../../charts/HeatMapFigure";
import { ask, type Run } from "../../state/runs";
import { CoreTable } from "../../ui/CoreTable";
import { Facts } from "../../ui/controls";
import { useAnswer } from "../../ui/hooks";
import { followLink } from "../overview/Highlights";

/** `index` is its place among the run's clusters. */
export function ClusterView({ run, index }: { run: Run; index: number }) {
  const cluster = useAnswer(() => ask(run, "cluster", index), [index]);
  const heatMap = useAnswer(() => ask(run, "membersHeatMap", index), [index]);
  if (!cluster) return null;
  return (
    <>
      <Facts facts={cluster.facts} />
      {heatMap && <HeatMapFigure heatMap={heatMap} />}
      <div class="pair">
        <CoreTable table={cluster.operators} />
        <CoreTable table={cluster.members} onLink={(link) => followLink(run, link)} />
      </div>
    </>
  );
}
