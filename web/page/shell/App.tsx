import { useEffect } from "preact/hooks";
import { printable } from "sampler-web";
import { current } from "../state/runs";
import { entries } from "../state/store";
import { dark } from "../state/theme";
import { Icon } from "../ui/Icon";
import { Keeping } from "./Keeping";
import { DropTarget, Pickers } from "./Opening";
import { RunList } from "./RunList";
import { RunPage } from "./RunPage";
import { Status } from "./Status";
import { Welcome } from "./Welcome";

export function App() {
  const run = current.value;
  const name = run?.name;
  useEffect(() => {
    document.title = name ? `${printable(name)} · Sampler` : "Sampler";
  }, [name]);
  const toggleTheme = () => {
    dark.value = !dark.value;
  };
  return (
    <div class={run ? "app" : "app empty"}>
      <header class="side">
        <p class="brand">
          <svg viewBox="0 0 20 20" aria-hidden="true">
            <path d="M2 3h16v3.5H2zM2 8.25h10.5v3.5H2zM2 13.5h5V17H2z" />
            <circle cx="16.25" cy="10" r="1.75" />
          </svg>
          Sampler
        </p>
        {run && <RunList />}
        {run && <Keeping />}
        {run && (
          <div class="pickers">
            <Pickers look="quiet" files="Add files" folder="Add folder" />
          </div>
        )}
        <button
          type="button"
          class="quiet theme"
          aria-label="Dark theme"
          aria-pressed={dark.value}
          onClick={toggleTheme}
        >
          <Icon name="theme" />
        </button>
      </header>
      <main>
        <Status />
        {run ? <RunPage run={run} /> : entries.value.length === 0 && <Welcome />}
      </main>
      <DropTarget />
    </div>
  );
}
