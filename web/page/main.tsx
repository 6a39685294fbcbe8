import { render } from "preact";
import { loadCore } from "./engine/engine";
import { App } from "./shell/App";
import { complain } from "./state/notices";
import { openPacked } from "./state/runs";

async function start(root: HTMLElement) {
  try {
    await loadCore();
  } catch (error) {
    root.textContent = `This browser cannot run Sampler's viewer, which needs WebAssembly (${error}).`;
    return;
  }
  render(<App />, root);
  await openPacked().catch(complain);
}

start(document.getElementById("app") ?? document.body);
