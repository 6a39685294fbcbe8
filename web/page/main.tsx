import { render } from "preact";
import { loadCore } from "./engine/engine";
import { App } from "./shell/App";
import { startSession } from "./state/session";

async function start(root: HTMLElement) {
  try {
    await loadCore();
  } catch (error) {
    root.textContent = `This browser cannot run Sampler's viewer, which needs WebAssembly (${error}).`;
    return;
  }
  startSession();
  render(<App />, root);
}

start(document.getElementById("app") ?? document.body);
