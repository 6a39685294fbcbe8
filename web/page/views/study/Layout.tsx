import { printable } from "sampler-web";
import { ChartFigures } from "../../charts/ChartFigures";
import type { ShownLayout } from "../../engine/types";
import { MOST_CORES } from "../../state/edits";
import { go } from "../../state/history";
import { choice } from "../../state/store";
import { CoreTable } from "../../ui/CoreTable";
import { Entry } from "../../ui/controls";
import { Section } from "../../ui/Section";
import { included, whole } from "./choices";
import { CoresEntry, Frame } from "./Frame";

type Ranks = ShownLayout["ranks"];

/** The ranks that were chosen, from a choice such as `ATM=96,OCN=32`. */
function chosenRanks(): Ranks {
  const pairs = (choice("set") ?? "").matchAll(/([^,]+)=(\d{1,8})(?:,|$)/g);
  return Array.from(pairs, ([, name = "", ranks]) => [name, Number(ranks)]);
}

const choose = (ranks: Ranks) => go({ set: ranks.map((pair) => pair.join("=")).join() || undefined });

export function Layout() {
  const set = chosenRanks();
  return (
    <Frame
      kind="layout"
      studied={included()}
      options={{}}
      settings={{ budget: whole("budget"), node_size: whole("node"), set }}
      controls={
        <>
          <CoresEntry name="budget" label="Budget" placeholder="cores" />
          <CoresEntry name="node" label="Node size" placeholder="cores" />
          {set.length > 0 && (
            <button type="button" class="quiet" onClick={() => choose([])}>
              Back to the advice
            </button>
          )}
        </>
      }
    >
      {(layout) => <Advice {...layout} />}
    </Frame>
  );
}

function Advice({ findings, ranks, charts, tables, paste, basis }: ShownLayout) {
  const change = (name: string, text: string) =>
    choose(ranks.map(([each, count]) => [each, each === name && text ? Number(text) : count]));
  return (
    <>
      <p class="findings">{printable(findings.join(" "))}</p>
      <div class="toolbar">
        {ranks.map(([name, count]) => (
          <Entry
            key={name}
            label={`${printable(name)} ranks`}
            value={count}
            placeholder={String(count)}
            numeric={{ min: 1, max: MOST_CORES, step: 1 }}
            onChange={(text) => change(name, text)}
          />
        ))}
      </div>
      <div class="pair charts">
        {charts.map((chart) => (
          <ChartFigures key={chart.name} chart={chart} />
        ))}
      </div>
      {tables.map((table) => (
        <CoreTable key={table.title} table={table} />
      ))}
      {paste.map(({ title, text }) => (
        <Section key={title} title={title}>
          <pre>{text}</pre>
        </Section>
      ))}
      <Section title="What it rests on">
        <p class="note">{printable(basis.join(" "))}</p>
      </Section>
    </>
  );
}
