import { counted, printable } from "sampler-web";
import { remove } from "../state/actions";
import { linkTo } from "../state/history";
import { current, type Run, runs } from "../state/runs";
import { duration, isKnown } from "../ui/format";
import { Icon } from "../ui/Icon";
import { isAcrossRuns } from "./RunPage";

export function RunList() {
  const across = isAcrossRuns();
  return (
    <nav class="runs" aria-label="Runs">
      <ul>
        {runs.value.map((run) => {
          const name = printable(run.name);
          // The second click of two lands on the next run.
          const removeOnce = ({ detail }: MouseEvent) => {
            if (detail < 2) remove(run);
          };
          const here = !across && run === current.value;
          return (
            <li key={run.source} class={here ? "here" : undefined}>
              <a href={linkTo({ run: run.name, ...(across && { view: undefined }) })} aria-current={here} title={name}>
                <b>{name}</b>
                <span>{inBrief(run)}</span>
              </a>
              <button type="button" class="quiet small" aria-label={`Remove ${name}`} onClick={removeOnce}>
                <Icon name="close" />
              </button>
            </li>
          );
        })}
      </ul>
    </nav>
  );
}

function inBrief({ summary: { run } }: Run): string {
  const parts = [isKnown(run.seconds) && duration(run.seconds), isKnown(run.cores) && counted(run.cores, "core")];
  if (run.exit_status) parts.push("failed");
  else if (!run.complete) parts.push("incomplete");
  return parts.filter(Boolean).join(" · ");
}
