import type { ComponentChildren } from "preact";
import { useEffect, useId, useLayoutEffect, useRef } from "preact/hooks";
import { printable } from "sampler-web";
import type { Fact } from "../engine/types";
import { onKeys } from "./hooks";
import { Icon } from "./Icon";

interface SelectProps {
  label: string;
  value: string | number;
  options: [value: string | number, label: string][];
  onChange(value: string): void;
}

export function Select({ label, value, options, onChange }: SelectProps) {
  return (
    <label class="field">
      <span>{label}</span>
      <select value={String(value)} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map(([each, text]) => (
          <option key={each} value={String(each)}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** A few choices side by side, one of them pressed. */
export function Choice({ label, value, options, onChange }: SelectProps) {
  return (
    <fieldset class="choice" aria-label={label}>
      {options.map(([each, text]) => (
        <button key={each} type="button" aria-pressed={each === value} onClick={() => onChange(String(each))}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

/** A button that opens a list of others. */
export function Menu({ label, children }: { label: string; children: ComponentChildren }) {
  const menu = useRef<HTMLDetailsElement>(null);
  const close = () => {
    menu.current?.removeAttribute("open");
    menu.current?.querySelector("summary")?.focus();
  };
  useEffect(() => {
    const closeIfLeft = ({ target }: Event) => {
      if (!menu.current?.contains(target as Node)) menu.current?.removeAttribute("open");
    };
    const listening = new AbortController();
    for (const kind of ["pointerdown", "focusin"]) addEventListener(kind, closeIfLeft, listening);
    return () => listening.abort();
  }, []);
  return (
    <details class="menu" ref={menu} onKeyDown={onKeys({ Escape: close })}>
      <summary>
        {label}
        <Icon name="down" />
      </summary>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the clicks are those of its buttons, which keys make too */}
      <fieldset aria-label={label} onClick={close}>
        {children}
      </fieldset>
    </details>
  );
}

/** The few figures that head a view, each with where it came from. */
export function Facts({ facts }: { facts: Fact[] }) {
  if (facts.length === 0) return null;
  return (
    <dl class="facts">
      {facts.map(({ label, value, note }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd class="value">{value}</dd>
          {note && <dd class="note">{printable(note)}</dd>}
        </div>
      ))}
    </dl>
  );
}

interface EntryProps {
  label: string;
  /** The label is only for those who cannot see where the entry is. */
  bare?: boolean;
  value: string | number | null | undefined;
  placeholder: string;
  numeric?: { min: number; max?: number; step: number | "any" };
  suggestions?: string[] | undefined;
  onChange(text: string): void;
}

/** A text or a number, which takes effect when the user has finished typing a valid one. */
export function Entry({ label, bare, value, placeholder, numeric, suggestions, onChange }: EntryProps) {
  const input = useRef<HTMLInputElement>(null);
  const list = useId();
  // It follows the state, but keeps what is being typed through every other render.
  useLayoutEffect(() => {
    if (input.current) input.current.value = String(value ?? "");
  }, [value]);
  return (
    <label class="field">
      {!bare && <span>{label}</span>}
      <input
        {...(numeric ? { type: "number" as const, ...numeric } : { type: "text" as const })}
        aria-label={label}
        ref={input}
        list={suggestions && list}
        placeholder={placeholder}
        onChange={({ currentTarget }) => {
          if (currentTarget.reportValidity()) onChange(currentTarget.value.trim());
        }}
      />
      {suggestions && <Suggestions id={list} names={suggestions} />}
    </label>
  );
}

export function Suggestions({ id, names }: { id: string; names: string[] }) {
  return (
    <datalist id={id}>
      {names.map((name) => (
        <option key={name} value={name} />
      ))}
    </datalist>
  );
}
