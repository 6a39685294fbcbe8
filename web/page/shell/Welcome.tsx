import { knownFormats } from "sampler-web";
import { stored } from "../input/inert";
import { complain } from "../state/notices";
import { openExample, readings } from "../state/runs";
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
          <button type="button" class="quiet" disabled={busy} onClick={() => openExample().catch(complain)}>
            Try an example
          </button>
        </div>
      </div>
      <dl class="about">
        <div>
          <dt>What it reads</dt>
          <dd>{knownFormats()}; also folders, .gz and .tar files of these.</dd>
        </div>
        <div>
          <dt>One drop, one run</dt>
          <dd>Files dropped together are one run. Drop another to compare them, or to see how they scale.</dd>
        </div>
        <div>
          <dt>Nothing is uploaded</dt>
          <dd>Your files are read here, in this tab. The page works offline and is barred from using the network.</dd>
        </div>
      </dl>
      <details class="licences">
        <summary>Licences</summary>
        <pre>{stored("licences")}</pre>
      </details>
    </div>
  );
}
