// Everything that is known of one region.

import { ask, type Run, type RunTable } from "../../state/runs";
import { Bar } from "../../ui/bars";
import { useAnswer } from "../../ui/hooks";
import { Icon } from "../../ui/Icon";
import { ancestors, type Rows } from "./rows";

const NEAREST_ANCESTORS = 8;

interface Props {
  run: Run;
  table: RunTable;
  flat: boolean;
  rows: Rows;
  index: number;
  onSelect(row: number | undefined): void;
}

export function Details({ run, table, flat, rows, index, onSelect }: Props) {
  const details = useAnswer(() => ask(run, "details", table.index, flat, index), [rows, index]);
  const files = run.dropped.files.filter(({ path }) => path === table.source || path.endsWith(`/${table.source}`));
  const file = files.length === 1 ? files[0] : undefined;
  const line = useAnswer(
    () => file && run.engine.call("line", run.id, table.index, flat, index, file.blob),
    [rows, index],
  );
  const path = [...ancestors(rows, index)].slice(0, NEAREST_ANCESTORS).reverse();
  return (
    <aside class="details" aria-label="Selected region">
      <header>
        <h2>{rows.name(index)}</h2>
        <button type="button" class="quiet small" aria-label="Close" onClick={() => onSelect(undefined)}>
          <Icon name="close" />
        </button>
      </header>
      {path.length > 0 && (
        <ol class="path" aria-label="Its parents">
          {path.map((above) => (
            <li key={above}>
              <button type="button" onClick={() => onSelect(above)}>
                {rows.name(above)}
              </button>
            </li>
          ))}
        </ol>
      )}
      {table.hasSpread && (
        <Bar value={rows.spent[index]} min={rows.min[index]} max={rows.max[index]} scale={rows.max[index] ?? 0} />
      )}
      {details && (
        <>
          <dl>
            {details.fields.map(([label, text]) => (
              <div key={label}>
                <dt>{label}</dt>
                <dd>{text}</dd>
              </div>
            ))}
          </dl>
          <p class="note source">{details.origin}</p>
        </>
      )}
      {line && <pre>{line.trim()}</pre>}
    </aside>
  );
}
