import { Fragment } from "preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { printable, shortId } from "sampler-web";
import { detail } from "../../state/history";
import { ask, type Run } from "../../state/runs";
import { WithCaveats } from "../../ui/Caveats";
import { CoreTable } from "../../ui/CoreTable";
import { Select } from "../../ui/controls";
import { greatest } from "../../ui/format";
import { useAnswer } from "../../ui/hooks";
import { More } from "../../ui/Table";
import { KEYS } from "./AxisControls";
import { Axis, type Span } from "./axis";
import { RegionLanes } from "./RegionLanes";
import { SpanBar } from "./SpanBar";
import { TimeChart } from "./TimeChart";
import { indicesOf, type Numbered, useTrial } from "./useTrial";
import { WindowLanes } from "./Windows";

const CHARTS_AT_ONCE = 30;
const NO_SHADE = "nothing";

const shadeOf = (window: string) => `during ${window}`;

export function Timeline({ run }: { run: Run }) {
  const { series, picker, extent, energy } = useTrial(run);
  const axis = useAxis(run, extent?.whole);
  const host = useNarrowing(run, series, "host", "Host");
  const device = useNarrowing(run, host.kept, "device", "Device");
  const shown = device.kept;
  const tracks = useAnswer(() => ask(run, "tracks", indicesOf(shown)), [shown]) ?? [];
  const seriesTable = useAnswer(() => ask(run, "seriesTable", indicesOf(shown)), [shown]);
  const windowTables = useAnswer(() => ask(run, "windowTables"), [run]) ?? [];
  const [limit, setLimit] = useState(CHARTS_AT_ONCE);
  const windows = energy?.windows ?? [];
  const longest = greatest(windows.map((each) => each.seconds));
  const [wantedShade, setShade] = detail("shade", run);
  const shaded = windows.find(({ name, seconds }) =>
    wantedShade ? shadeOf(name) === wantedShade : seconds === longest,
  );
  const shadings = windows.map(({ name }): [string, string] => [shadeOf(name), printable(name)]);
  return (
    <WithCaveats caveats={run.caveats.energy}>
      <div class="toolbar">
        {picker}
        {axis && energy && <SegmentPicker run={run} axis={axis} />}
        {host.picker}
        {device.picker}
        {windows.length > 0 && (
          <Select
            label="Shade"
            value={shaded ? shadeOf(shaded.name) : NO_SHADE}
            options={[...shadings, [NO_SHADE, "nothing"]]}
            onChange={setShade}
          />
        )}
      </div>
      {axis && extent && (
        <>
          <SpanBar run={run} energy={energy} axis={axis} host={host.chosen} device={device.chosen} />
          {windows.length > 0 && <WindowLanes axis={axis} windows={windows} />}
          {tracks.slice(0, limit).map((track, at) => (
            <Fragment key={track.title}>
              <TimeChart run={run} axis={axis} track={track} shaded={shaded} />
              {at === 0 && energy && <RegionLanes run={run} axis={axis} host={host.chosen} />}
            </Fragment>
          ))}
          <More left={tracks.length - limit} noun="chart" onClick={() => setLimit(limit + CHARTS_AT_ONCE)} />
          <p class="note">
            Times count from {new Date(extent.origin * 1000).toUTCString()}. A recorded rate is flat over the interval
            that it is the mean of. Shift and drag to pan; Control and the wheel to zoom. {KEYS}
          </p>
          {windows.length > 0 &&
            windowTables.map((table) => (
              <CoreTable
                key={table.title}
                table={
                  host.chosen || device.chosen ? { ...table, title: `${table.title}, all hosts and devices` } : table
                }
                onLink={(link) => link.to === "span" && axis.show([link.start, link.end])}
              />
            ))}
          <CoreTable table={seriesTable} />
        </>
      )}
    </WithCaveats>
  );
}

/** An axis that shows the state's span, and amends it after each move. */
function useAxis(run: Run, whole: Span | undefined) {
  const [text, setText] = detail("span", run);
  const axis = useMemo(() => whole && new Axis(whole, (span) => setText(span?.join("_"))), [whole]);
  useLayoutEffect(() => {
    const [from = Number.NaN, to = Number.NaN] = text?.split("_").map(Number) ?? [];
    axis?.restore(from < to ? [from, to] : undefined);
  }, [axis, text]);
  useEffect(() => {
    // A link's address is made from the state, which must by then have the span.
    const listening = new AbortController();
    for (const kind of ["pointerdown", "focusout"]) addEventListener(kind, () => axis?.settle(), listening);
    return () => listening.abort();
  }, [axis]);
  return axis;
}

/** Segments may be days apart, and each then too narrow to drag over. */
function SegmentPicker({ run, axis }: { run: Run; axis: Axis }) {
  const segments = useAnswer(() => ask(run, "recordedSegments"), [run]) ?? [];
  if (segments.length < 2) return null;
  const [from, to] = axis.settled.value;
  const overlapping = segments.filter(([, [start, end]]) => start < to && from < end);
  const options = segments.map(([name]): [string, string] => [name, printable(name)]);
  return (
    <Select
      label="Segment"
      value={overlapping.length === 1 ? (overlapping[0]?.[0] ?? "") : ""}
      options={[["", "all"], ...options]}
      onChange={(chosen) => axis.show(segments.find(([name]) => name === chosen)?.[1] ?? axis.whole)}
    />
  );
}

/** The series of one host or device, or of all, and the control that chooses. */
function useNarrowing(run: Run, series: Numbered[], part: "host" | "device", label: string) {
  const [wanted, setWanted] = detail(part, run);
  const ids = useMemo(() => [...new Set(series.flatMap((each) => each[part] ?? []))], [series]);
  const names = useAnswer(() => (part === "device" ? ask(run, "deviceNames", ids) : undefined), [ids]);
  const chosen = ids.find((id) => id === wanted);
  const kept = useMemo(() => (chosen ? series.filter((each) => each[part] === chosen) : series), [series, chosen]);
  const hosts = new Set(series.map((each) => each.host));
  const nameOf = (id: string, at: number) => {
    const name = names?.[at] ?? shortId(id);
    // Every node has a first GPU.
    const isShared = hosts.size > 1 && names?.some((other, place) => other === name && place !== at);
    return isShared ? `${name} on ${series.find((each) => each.device === id)?.host}` : name;
  };
  const options = useMemo(() => ids.map((id, at): [string, string] => [id, printable(nameOf(id, at))]), [ids, names]);
  const narrows = ids.length > (part === "host" ? 1 : 0);
  const picker = narrows && (
    <Select label={label} value={chosen ?? ""} options={[["", "all"], ...options]} onChange={setWanted} />
  );
  return { chosen, kept, picker };
}
