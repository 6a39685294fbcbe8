// A chart of the core's, as a figure for each of its panels. The core has chosen what is in it.

import { printable } from "sampler-web";
import type { Chart, LegendEntry, Panel } from "../engine/types";
import { palette } from "../state/theme";
import { Figure } from "../ui/Figure";
import { BarsPanel } from "./BarsPanel";
import { colourOf, isDashed } from "./marks";
import { PlotPanel } from "./PlotPanel";

export function ChartFigures({ chart }: { chart: Chart }) {
  return (
    <>
      {chart.panels.map((panel, index) => (
        <PanelFigure key={index} chart={chart} panel={panel} />
      ))}
    </>
  );
}

const quantityOf = (panel: Panel) => (panel.kind === "plot" ? panel.y.label : panel.axis.label);

function PanelFigure({ chart, panel }: { chart: Chart; panel: Panel }) {
  // The page has its own flame graph, which can be zoomed.
  if (panel.kind === "flame") return null;
  const quantities = new Set(chart.panels.map(quantityOf));
  const distinct = panel.kind === "plot" && quantities.size === 1 ? panel.x.label : quantityOf(panel);
  const title = chart.panels.length > 1 ? distinct : chart.title;
  const entries = panel.kind === "plot" ? [...chart.legend, ...panel.legend] : chart.legend;
  return (
    <Figure widens title={title} legend={entries.map(legendEntry)} note={printable(chart.notes.join(" "))}>
      {panel.kind === "plot" ? <PlotPanel plot={panel} /> : <BarsPanel bars={panel} />}
    </Figure>
  );
}

function legendEntry({ mark, label }: LegendEntry) {
  return {
    label: printable(label),
    colour: colourOf(mark, palette.value),
    hatched: mark.style === "hatched",
    dashed: isDashed(mark),
    thin: mark.style === "whisker" || mark.style === "line",
  };
}
