import type { LimitFunction } from "p-limit";

export type Enqueue = <T>(work: () => Promise<T>, prompt: object | undefined) => Promise<T>;

/**
 * A local server remembers the start of its last request only, and reading a prompt anew takes most of an
 * answer's time. So each free slot goes to the prompt that has waited longest, until it has no call left.
 */
export function samePromptFirst(queue: LimitFunction): Enqueue {
  const waiting = new Map<object | undefined, (() => Promise<void>)[]>();
  function startNext() {
    const [[prompt, calls] = [undefined, []]] = waiting;
    if (calls.length === 1) waiting.delete(prompt);
    return calls.shift()?.();
  }
  return (work, prompt) =>
    new Promise((resolve, reject) => {
      const calls = waiting.get(prompt) ?? [];
      waiting.set(prompt, calls);
      calls.push(() => work().then(resolve, reject));
      void queue(startNext);
    });
}
