import { useState } from "preact/hooks";
import { printable } from "sampler-web";
import { More } from "./Table";

const BRIEF = 3;
const MORE = 200;

export function Warnings({ warnings }: { warnings: string[] }) {
  const [limit, setLimit] = useState(BRIEF);
  if (warnings.length === 0) return null;
  return (
    <div class="callout caution">
      <ul aria-label="Warnings">
        {warnings.slice(0, limit).map((warning) => (
          <li key={warning}>{printable(warning)}</li>
        ))}
      </ul>
      <More left={warnings.length - limit} noun="warning" onClick={() => setLimit(limit + MORE)} />
    </div>
  );
}
