// Stand-ins for what Firefox's driver cannot do: dropping files, a double click, and telling of a download.

import { readdirSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

export const isFirefox = (page) => page.context().browser().browserType().name() === "firefox";

/** A file is its place in `files`, to which its path is added, and a folder is its children. */
function describe(path, files) {
  const name = basename(path);
  if (!statSync(path).isDirectory()) return { name, file: files.push(path) - 1 };
  return { name, children: readdirSync(path).map((child) => describe(join(path, child), files)) };
}

/** The files are real ones from the disk; the event and its folders are made up. */
export async function dropInFirefox(page, paths) {
  const files = [];
  const dropped = paths.map((path) => describe(path, files));
  const input = await page.evaluateHandle(() => {
    const attributes = { type: "file", multiple: true, hidden: true };
    return document.body.appendChild(Object.assign(document.createElement("input"), attributes));
  });
  if (files.length > 0) await input.setInputFiles(files);
  await input.evaluate((input, dropped) => {
    input.remove();
    const entryOf = ({ name, file, children }, parent) => {
      const fullPath = `${parent}/${name}`;
      if (!children) return { name, fullPath, isFile: true, file: (give) => give(input.files[file]) };
      const unread = children.map((child) => entryOf(child, fullPath));
      const reader = { readEntries: (give) => give(unread.splice(0, 100)) };
      return { name, fullPath, isDirectory: true, createReader: () => reader };
    };
    const items = dropped.map((each) => ({
      kind: "file",
      webkitGetAsEntry: () => entryOf(each, ""),
      getAsFile: () => input.files[each.file],
    }));
    dispatchEvent(Object.assign(new Event("drop"), { dataTransfer: { types: ["Files"], items } }));
  }, dropped);
}

/** Writes into `folder` what the page hands to the browser after `press`, and returns its path. */
export async function saveInFirefox(page, press, folder, patienceMs) {
  await page.evaluate((patienceMs) => {
    window.saved = new Promise((resolve) => {
      setTimeout(() => resolve([]), patienceMs);
      let content;
      URL.createObjectURL = (blob) => {
        content = blob;
        return "about:blank";
      };
      HTMLAnchorElement.prototype.click = function () {
        const reader = new FileReader();
        reader.onload = () => resolve([this.download, reader.result.replace(/^.*,/, "")]);
        reader.readAsDataURL(content);
      };
    });
  }, patienceMs);
  await press();
  const [name, base64] = await page.evaluate(() => window.saved);
  if (!name) throw new Error("the page saved nothing");
  writeFileSync(join(folder, name), base64, "base64");
  return join(folder, name);
}

/** The first click is a real one. Firefox forgets it between the driver's commands, so the second is made up. */
export async function doubleClickInFirefox(locator, options) {
  const page = locator.page();
  await page.evaluate(() => {
    window.clicked = new Promise((resolve) => addEventListener("click", resolve, { once: true, capture: true }));
  });
  await locator.click(options);
  await page.evaluate(async () => {
    const { clientX, clientY } = await window.clicked;
    for (const type of ["click", "dblclick"]) {
      const event = new MouseEvent(type, { bubbles: true, detail: 2, clientX, clientY });
      document.elementFromPoint(clientX, clientY).dispatchEvent(event);
    }
  });
}
