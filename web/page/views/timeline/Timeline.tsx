import { useMemo, useState } from "preact/hooks";
import { printable, shortId } from "sampler-web";
import { ask, type Run } from "../../state/runs";
import { CoreTable } from "../../ui/CoreTable";
import { Select } from "../../ui/controls";
import { greatest } from "../../ui/format";
import { useAnswer } from "../../ui/hooks";
import { More } from "../../ui/Table";
import { Axis } from "./axis";
import { SpanBar } from "./SpanBar";
import { TimeChart } from "./TimeChart";
import { indicesOf, type Numbered, useTrial } from "./useTrial";
import { WindowLanes } from "./Windows";

const CHARTS_AT_ONCE = 30;

export function Timeline({ run }: { run: Run }) {
  const { series, picker, extent, energy } = useTrial(run);
  const axis = useMemo(() => extent && new Axis(extent.whole), [extent]);
  const [ofHost, hostPicker] = useNarrowing(series, "host", "Host");
  const [shown, devicePicker] = useNarrowing(ofHost, "device", "Device");
  const tracks = useAnswer(() => ask(run, "tracks", indicesOf(shown)), [shown]) ?? [];
  const seriesTable = useAnswer(() => ask(run, "seriesTable", indicesOf(shown)), [shown]);
  const windowsTable = useAnswer(() => ask(run, "windowsTable"), [run.options]);
  const [limit, setLimit] = useState(CHARTS_AT_ONCE);
  const windows = energy?.windows ?? [];
  const longest = greatest(windows.map((each) => each.seconds));
  const [shaded, setShaded] = useState(windows.findIndex((each) => each.seconds === longest));
  const shadings = windows.map(({ name }, at): [number, string] => [at, printable(name)]);
  return (
    <>
      <div class="toolbar">
        {picker}
        {hostPicker}
        {devicePicker}
        {windows.length > 0 && (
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
          <SpanBar run={run} energy={energy} axis={axis} />
          {windows.length > 0 && <WindowLanes axis={axis} windows={windows} />}
          {tracks.slice(0, limit).map((track) => (
            <TimeChart key={track.title} run={run} axis={axis} track={track} shaded={windows[shaded]} />
          ))}
          <More left={tracks.length - limit} noun="chart" onClick={() => setLimit(limit + CHARTS_AT_ONCE)} />
          <p class="note">
            Times count from {new Date(extent.origin * 1000).toUTCString()}. Shift and drag to pan; Control and the
            wheel to zoom.
          </p>
          {windows.length > 0 && <CoreTable table={windowsTable} onSpan={(span) => axis.show(span)} />}
          <CoreTable table={seriesTable} />
        </>
      )}
    </>
  );
}

/** The series of one host or device, or of all, and the control that chooses. */
function useNarrowing(series: Numbered[], part: "host" | "device", label: string) {
  const [wanted, setWanted] = useState("");
  const names = useMemo(() => [...new Set(series.flatMap((each) => each[part] ?? []))], [series]);
  const chosen = names.includes(wanted) ? wanted : "";
  const kept = useMemo(() => (chosen ? series.filter((each) => each[part] === chosen) : series), [series, chosen]);
  const options = names.map((name): [string, string] => [name, printable(shortId(name))]);
  const picker = names.length > 1 && (
    <Select label={label} value={chosen} options={[["", "all"], ...options]} onChange={setWanted} />
  );
  return [kept, picker] as const;
}
