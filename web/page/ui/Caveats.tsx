// What to beware of in some figures. Every table and chart within them is saved with it.

import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import { Warnings } from "./Warnings";

const NONE: string[] = [];

export const Caveats = createContext(NONE);

export const useCaveats = () => useContext(Caveats);

/** Also shows them, above the figures. */
export function WithCaveats({ caveats, children }: { caveats: string[]; children: ComponentChildren }) {
  return (
    <Caveats.Provider value={caveats}>
      <Warnings warnings={caveats} />
      {children}
    </Caveats.Provider>
  );
}
