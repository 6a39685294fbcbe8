// Says what the browser keeps, and has it forget that.

import { useEffect } from "preact/hooks";
import { counted } from "sampler-web";
import { earlier, forget, hasKept, lookForEarlier, reopenEarlier } from "../state/session";
import { areAllKept, isStorageRefused } from "../state/sources";
import { entries } from "../state/store";

/** Beside the list of runs. */
export function Keeping() {
  if (entries.value.every((run) => run.opened === 0)) return null;
  const waiting = isStorageRefused.value ? "This browser will not keep them; save before you leave." : "Keeping…";
  return (
    <p class="note keeping">
      {areAllKept.value ? "Kept in this browser." : waiting}{" "}
      {!isStorageRefused.value && (
        <button type="button" class="link" onClick={forget}>
          Close and forget
        </button>
      )}
    </p>
  );
}

/** On the empty page. */
export function Earlier() {
  useEffect(() => void lookForEarlier(), []);
  if (!hasKept.value) return null;
  return (
    <div class="callout row earlier">
      <p>This browser has kept runs that were opened earlier.</p>
      {earlier.value && (
        <button type="button" class="small" onClick={reopenEarlier}>
          Reopen the last {counted(earlier.value.runs.length, "run")}
        </button>
      )}
      <button type="button" class="small" onClick={forget}>
        Forget them
      </button>
    </div>
  );
}
