// Light or dark: the system's choice until the user makes one.

import { computed, effect, signal } from "@preact/signals";

const system = matchMedia("(prefers-color-scheme: dark)");

export const dark = signal(system.matches);

system.addEventListener("change", () => {
  dark.value = system.matches;
});

const SERIES_COLOURS = 8;

/** The style sheet's colours, for canvases. */
export const palette = computed(() => {
  document.documentElement.dataset.theme = dark.value ? "dark" : "light";
  const style = getComputedStyle(document.documentElement);
  const read = (name: string) => style.getPropertyValue(`--${name}`).trim();
  const series = Array.from({ length: SERIES_COLOURS }, (_, index) => read(`series-${index}`));
  return {
    paper: read("paper"),
    ink: read("ink"),
    muted: read("muted"),
    rule: read("rule"),
    edge: read("edge"),
    wash: read("wash"),
    accent: read("accent"),
    caution: read("caution-fill"),
    bad: read("bad-fill"),
    heat: read("heat").split(/\s+/),
    series: (index: number) => series[index % SERIES_COLOURS] ?? "",
    font: (size = 12, weight = 400) => `${weight} ${size}px ${read("sans")}`,
  };
});

export type Palette = typeof palette.value;

// Applies the theme even while no canvas is asking for its colours.
effect(() => void palette.value);
