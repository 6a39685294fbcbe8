import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { complain } from "../state/notices";

/**
 * The answer to a question for a Worker, asked again whenever `inputs` change. One question is out at a time, so a
 * drag never builds a queue. An answer to earlier inputs is withheld, except for a change in the `loose` ones.
 */
export function useAnswer<T>(ask: () => Promise<T> | undefined, inputs: unknown[], loose: unknown[] = []) {
  const [answer, setAnswer] = useState<{ value: T | undefined; inputs: unknown[] }>();
  const queue = useRef<{ busy: boolean; next?: () => Promise<void> }>({ busy: false }).current;
  const same = (other: unknown[]) => other.every((input, index) => Object.is(input, inputs[index]));

  useLayoutEffect(() => {
    queue.next = async () => setAnswer({ value: await ask(), inputs });
    const drain = async () => {
      queue.busy = true;
      for (let next = queue.next; next; next = queue.next) {
        queue.next = undefined;
        await next().catch(complain);
      }
      queue.busy = false;
    };
    if (!queue.busy) drain();
    return () => {
      queue.next = undefined;
    };
  }, [...inputs, ...loose]);

  return answer && same(answer.inputs) ? answer.value : undefined;
}

/** An element's inner size, which is 0 until it has been laid out. */
export function useSize(element: RefObject<HTMLElement | null>) {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const target = element.current;
    if (!target) return;
    const measure = () => {
      const [width, height] = [target.clientWidth, target.clientHeight];
      setSize((old) => (old.width === width && old.height === height ? old : { width, height }));
    };
    // Redrawing within the observer's own turn would change sizes under it.
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    observer.observe(target);
    measure();
    return () => observer.disconnect();
  }, [element]);
  return size;
}

/** Whether an element is on screen or nearly so. */
export function useVisible(element: RefObject<HTMLElement | null>) {
  const [visible, setVisible] = useState(false);
  useLayoutEffect(() => {
    const observer = new IntersectionObserver((changes) => setVisible(changes.at(-1)?.isIntersecting ?? false), {
      rootMargin: "100px",
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return visible;
}

/** A handler that runs the action listed for the key pressed, and leaves the browser's own shortcuts alone. */
export function onKeys(actions: Record<string, () => void>) {
  return (event: KeyboardEvent) => {
    const action = Object.hasOwn(actions, event.key) && actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
}

export function clamp(value: number, least: number, most: number) {
  return Math.max(least, Math.min(most, value));
}
