import { counted, printable } from "sampler-web";
import { linkTo, route } from "../state/route";
import { current, type Run, remove, runs } from "../state/runs";
import { duration, isKnown } from "../ui/format";
import { Icon } from "../ui/Icon";
import { isAcrossRuns } from "./RunPage";

export function RunList() {
  const across = isAcrossRuns();
  return (
    <nav class="runs" aria-label="Runs">
      <ul>
        {runs.value.map((run, index) => {
          const name = printable(run.summary.run.name);
          const here = !across && run === current.value;
          return (
            <li key={run.key} class={here ? "here" : undefined}>
              <a
                href={linkTo({ run: String(index), view: across ? undefined : route.value.view })}
                aria-current={here}
                title={name}
              >
                <b>{name}</b>
                <span>{inBrief(run)}</span>
              </a>
              <button type="button" class="quiet small" aria-label={`Remove ${name}`} onClick={() => remove(run)}>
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
  return parts.filter(Boolean).join(" · ");
}
