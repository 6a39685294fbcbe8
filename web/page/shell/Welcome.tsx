import { knownFormats } from "sampler-web";
import { stored } from "../input/inert";
import { openExample } from "../state/actions";
import { readings } from "../state/reading";
import { Earlier } from "./Keeping";
import { Pickers } from "./Opening";

export function Welcome() {
  const busy = readings.value.length > 0;
  return (
    <div class="welcome">
      <h1>Where did this run’s time and energy go?</h1>
      <div class="dropzone">
        <p>Drop or paste a timing log, a recording, a run folder or an archive.</p>
        <div class="row">
          <Pickers look="primary" files="Choose files" folder="Choose a folder" />
          <button type="button" class="quiet" disabled={busy} onClick={openExample}>
            Try an example
          </button>
        </div>
      </div>
      <Earlier />
      <dl class="about">
        <div>
          <dt>What it reads</dt>
          <dd>{knownFormats()}; also folders, .gz and .tar files of these.</dd>
        </div>
        <div>
          <dt>One run or many</dt>
          <dd>
            A run’s files are joined, and other runs stay apart. Open several to compare them, or to see their trend or
            how they scale.
          </dd>
        </div>
        <div>
          <dt>Nothing is uploaded</dt>
          <dd>
            Your files are read here, and kept only in this browser. The page works offline and is barred from using the
            network.
          </dd>
        </div>
      </dl>
      <details class="licences">
        <summary>Licences</summary>
        <pre>{stored("licences")}</pre>
      </details>
    </div>
  );
}
