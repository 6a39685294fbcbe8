// One run: its heading, the views that it has data for, and the one that is chosen.

import type { ComponentType } from "preact";
import { printable } from "sampler-web";
import { linkTo } from "../state/history";
import { type Run, runs } from "../state/runs";
import { choice } from "../state/store";
import { Subject } from "../ui/Section";
import { Overview } from "../views/overview/Overview";
import { hasRanks, Ranks } from "../views/ranks/Ranks";
import { Regions } from "../views/regions/Regions";
import { Compare } from "../views/study/Compare";
import { Layout } from "../views/study/Layout";
import { Scaling } from "../views/study/Scaling";
import { Trend } from "../views/study/Trend";
import { Timeline } from "../views/timeline/Timeline";
import { AllRunsHeader, RunHeader } from "./RunHeader";

interface View {
  id: string;
  label: string;
  Body: ComponentType<{ run: Run }>;
  /** Whether there is data for it. */
  suits(run: Run): boolean;
  /** It is about all the runs, not the chosen one. */
  across?: boolean;
}

const OVERVIEW: View = { id: "overview", label: "Overview", Body: Overview, suits: () => true };

const VIEWS: View[] = [
  OVERVIEW,
  { id: "regions", label: "Regions", Body: Regions, suits: (run) => run.tables.some((table) => table.rows > 0) },
  { id: "timeline", label: "Timeline", Body: Timeline, suits: (run) => run.hasReadings },
  { id: "ranks", label: "Ranks", Body: Ranks, suits: hasRanks },
  { id: "compare", label: "Compare", Body: Compare, suits: () => runs.value.length > 1, across: true },
  {
    id: "trend",
    label: "Trend",
    Body: Trend,
    suits: (run) => runs.value.length > 1 || run.summary.run.segments.length > 1,
    across: true,
  },
  { id: "scaling", label: "Scaling", Body: Scaling, suits: () => runs.value.length > 1, across: true },
  {
    id: "layout",
    label: "Layout",
    Body: Layout,
    suits: () => runs.value.some((run) => run.summary.coupling),
    across: true,
  },
];

export const isAcrossRuns = () =>
  runs.value.length > 1 && VIEWS.some((view) => view.across && view.id === choice("view"));

export function RunPage({ run }: { run: Run }) {
  const views = VIEWS.filter((view) => view.suits(run));
  const { id, Body, across } = views.find((view) => view.id === choice("view")) ?? OVERVIEW;
  return (
    <Subject.Provider value={printable(run.name)}>
      {isAcrossRuns() ? <AllRunsHeader /> : <RunHeader key={run.source} run={run} />}
      <nav class="views" aria-label="Views">
        {views.map((view) => (
          <a key={view.id} href={linkTo({ view: view.id })} aria-current={view.id === id ? "page" : undefined}>
            {view.label}
          </a>
        ))}
      </nav>
      <div class={`view ${id}`}>
        {run.refusal && <p class="callout bad">Its edits are not applied: {printable(run.refusal)}</p>}
        {/* Other segments have other tables and series. */}
        <Body key={across ? id : `${run.source} ${run.edits.segments}`} run={run} />
      </div>
    </Subject.Provider>
  );
}
