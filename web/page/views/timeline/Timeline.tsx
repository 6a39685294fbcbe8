import { useMemo, useState } from "preact/hooks";
import { printable } from "sampler-web";
import { ask, type Run } from "../../state/runs";
import { Select } from "../../ui/controls";
import { useAnswer } from "../../ui/hooks";
import { More } from "../../ui/Table";
import { SeriesTable } from "../overview/SeriesTable";
import { Axis } from "./axis";
import { chartsOf, distinct, type Numbered, numbered, shortDevice } from "./charts";
import { SpanBar } from "./SpanBar";
import { TimeChart } from "./TimeChart";
import { WindowLanes, WindowTable } from "./Windows";

const CHARTS_AT_ONCE = 30;

/** Trials may be months apart, so one is shown at a time. */
export function useTrial(run: Run) {
  const all = useMemo(() => numbered(run.summary.series), [run.summary]);
  const trials = useMemo(() => [...new Set(all.map((each) => each.trial))], [all]);
  const [chosen, setChosen] = useState(0);
  const series = useMemo(() => all.filter((each) => each.trial === trials[chosen]), [all, chosen]);
  const options = trials.map((trial, at): [number, string] => [at, String(trial ?? "none")]);
  const picker = trials.length > 1 && (
    <Select label="Trial" value={chosen} options={options} onChange={(at) => setChosen(Number(at))} />
  );
  const extent = useAnswer(async () => {
    const [origin = 0, first = 0, last = 0] = await ask(
      run,
      "extent",
      series.map((each) => each.index),
    );
    // A recording's first reading comes one interval after it began.
    return { origin, whole: [run.summary.energy ? Math.min(0, first) : first, last] as [number, number] };
  }, [series]);
  return { series, picker, extent };
}

export function Timeline({ run }: { run: Run }) {
  const { series, picker, extent } = useTrial(run);
  const axis = useMemo(() => extent && new Axis(extent.whole), [extent]);
  const [ofHost, hostPicker] = useNarrowing(series, "host", "Host");
  const [shown, devicePicker] = useNarrowing(ofHost, "device", "Device");
  const charts = useMemo(() => chartsOf(shown), [shown]);
  const [limit, setLimit] = useState(CHARTS_AT_ONCE);
  const [shaded, setShaded] = useState(0);
  const windows = run.summary.energy?.windows ?? [];
  const shadings = windows.map(({ name }, at): [number, string] => [at, printable(name)]);
  return (
    <>
      <div class="toolbar">
        {picker}
        {hostPicker}
        {devicePicker}
        {windows.length > 1 && (
          <Select
            label="Shade"
            value={shaded}
            options={[...shadings, [-1, "nothing"]]}
            onChange={(at) => setShaded(Number(at))}
          />
        )}
      </div>
      {axis && extent && (
        <>
          <SpanBar run={run} axis={axis} />
          {windows.length > 0 && <WindowLanes axis={axis} windows={windows} />}
          {charts.slice(0, limit).map((chart) => (
            <TimeChart key={chart.title} run={run} axis={axis} chart={chart} shaded={windows[shaded]} />
          ))}
          <More left={charts.length - limit} noun="chart" onClick={() => setLimit(limit + CHARTS_AT_ONCE)} />
          <p class="note">
            Times count from {new Date(extent.origin * 1000).toUTCString()}. Shift and drag to pan; Control and the
            wheel to zoom.
          </p>
          <SeriesTable title="Each series" series={shown} />
          {windows.length > 0 && (
            <WindowTable axis={axis} windows={windows} modelled={!!run.summary.energy?.modelled_joules} />
          )}
        </>
      )}
    </>
  );
}

/** The series of one host or device, or of all, and the control that chooses. */
function useNarrowing(series: Numbered[], part: "host" | "device", label: string) {
  const [wanted, setWanted] = useState("");
  const names = useMemo(() => distinct(series.map((each) => each[part])), [series]);
  const chosen = names.includes(wanted) ? wanted : "";
  const kept = useMemo(() => (chosen ? series.filter((each) => each[part] === chosen) : series), [series, chosen]);
  const options = names.map((name): [string, string] => [name, printable(shortDevice(name) ?? name)]);
  const picker = names.length > 1 && (
    <Select label={label} value={chosen} options={[["", "all"], ...options]} onChange={setWanted} />
  );
  return [kept, picker] as const;
}
