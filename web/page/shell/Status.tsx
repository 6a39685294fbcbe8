// Reads that are under way, and messages about what failed.

import { firstFew, printable, reading } from "sampler-web";
import { awaited, stopAwaiting } from "../state/awaited";
import { lastStep } from "../state/history";
import { dismiss, notices } from "../state/notices";
import { type Reading, readings } from "../state/reading";
import { Icon } from "../ui/Icon";

export function Status() {
  return (
    <div class="status">
      {readings.value.map((reading, index) => (
        <Progress key={index} reading={reading} />
      ))}
      {lastStep.value && <Undo step={lastStep.value} />}
      {awaited.value.length > 0 && <Awaited names={awaited.value} />}
      {notices.value.map((message) => (
        <div key={message} class="callout bad">
          <p role="alert">{message.split("\n").map(printable).join("\n")}</p>
          <button type="button" class="quiet small" aria-label="Dismiss" onClick={() => dismiss(message)}>
            <Icon name="close" />
          </button>
        </div>
      ))}
    </div>
  );
}

function Progress({ reading: { name, bytes, done, cancel } }: { reading: Reading }) {
  return (
    <div class="callout reading">
      <p role="status">Reading {printable(name)}</p>
      <progress aria-label="Bytes read" max={bytes} value={done.value} />
      <span class="note">
        {reading(done.value, "B")} of {reading(bytes, "B")}
      </span>
      <button type="button" class="small" onClick={cancel}>
        Cancel
      </button>
    </div>
  );
}

function Undo({ step }: { step: string }) {
  const dismissStep = () => {
    lastStep.value = undefined;
  };
  return (
    <div class="callout undo">
      <p role="status">{printable(step)}</p>
      <button type="button" class="small" onClick={() => history.back()}>
        Undo
      </button>
      <button type="button" class="quiet small" aria-label="Dismiss" onClick={dismissStep}>
        <Icon name="close" />
      </button>
    </div>
  );
}

function Awaited({ names }: { names: string[] }) {
  return (
    <div class="callout caution awaited">
      <p role="status">
        This address has choices about {printable(firstFew(names))}. Open the files, and split them if they were split.
      </p>
      <button type="button" class="small" onClick={stopAwaiting}>
        Go on without
      </button>
    </div>
  );
}
