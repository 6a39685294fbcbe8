// The regions that take the most time, and those with the worst load imbalance.

import { useState } from "preact/hooks";
import { ask, type Run } from "../../state/runs";
import { CoreTable } from "../../ui/CoreTable";
import { Select } from "../../ui/controls";
import { useAnswer } from "../../ui/hooks";

export function Highlights({ run }: { run: Run }) {
  const [chosen = run.leadingTable, setChosen] = useState<number>();
  const found = useAnswer(() => (chosen === null ? undefined : ask(run, "highlights", chosen)), [], [chosen, run]);
  if (chosen === null) return null;
  const choices = run.rankedTables.map((index): [number, string] => [index, run.tables[index]?.fullTitle ?? ""]);
  return (
    <>
      {choices.length > 1 && (
        <div class="toolbar">
          <Select label="Table" value={chosen} options={choices} onChange={(index) => setChosen(Number(index))} />
        </div>
      )}
      <div class="pair">
        <CoreTable table={found?.top} />
        <CoreTable table={found?.imbalance} />
      </div>
    </>
  );
}
