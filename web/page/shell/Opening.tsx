// The three ways to open files: dropping, pasting and picking.

import { useEffect, useRef, useState } from "preact/hooks";
import { fromPicker, fromTransfer } from "../input/dropped";
import { open } from "../state/actions";
import { complain } from "../state/notices";
import { Icon } from "../ui/Icon";

/** Takes drops and pastes anywhere on the page. */
export function DropTarget() {
  // Crossing from one element to another is an entry and then an exit, so they are counted.
  const [entered, setEntered] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
    const take = (event: Event, transfer: DataTransfer | null) => {
      const dropped = transfer && fromTransfer(transfer);
      if (!dropped) return;
      event.preventDefault();
      open(dropped);
    };
    addEventListener("dragenter", (event) => hasFiles(event) && setEntered((count) => count + 1), listening);
    addEventListener("dragleave", () => setEntered((count) => Math.max(0, count - 1)), listening);
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault(), listening);
    const drop = (event: DragEvent) => {
      setEntered(0);
      if (hasFiles(event)) take(event, event.dataTransfer);
    };
    addEventListener("drop", drop, listening);
    const paste = (event: ClipboardEvent) =>
      event.target instanceof HTMLInputElement || take(event, event.clipboardData);
    addEventListener("paste", paste, listening);
    return () => listening.abort();
  }, []);
  return entered > 0 ? <div class="dropping">Drop to open as a new run</div> : null;
}

export function Pickers({ look, files, folder }: { look: string; files: string; folder: string }) {
  return (
    <>
      <Picker look={look} label={files} folder={false} />
      <Picker look={look === "primary" ? "" : look} label={folder} folder />
    </>
  );
}

function Picker({ look, label, folder }: { look: string; label: string; folder: boolean }) {
  const input = useRef<HTMLInputElement>(null);
  const pick = () => {
    if (!input.current) return;
    input.current.webkitdirectory = folder;
    input.current.click();
  };
  // Browsers say the same of an empty folder as of a dialog that was closed.
  const nothingPicked = () => {
    if (folder) complain("Nothing was opened: no folder was chosen, or it holds no file.");
  };
  const picked = () => {
    if (!input.current?.files?.length) return nothingPicked();
    open(fromPicker(input.current.files));
    // Otherwise the same file could not be picked twice.
    input.current.value = "";
  };
  return (
    <>
      <button type="button" class={look} onClick={pick}>
        <Icon name={folder ? "folder" : "add"} />
        {label}
      </button>
      <input ref={input} type="file" multiple hidden onChange={picked} onCancel={nothingPicked} />
    </>
  );
}
