import { setFlagsFromString } from "node:v8";

/** Left alone, V8 lets the garbage of many short calls grow to several times what a run holds. */
export function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=50");
  setFlagsFromString("--semi-space-growth-factor=1");
}
