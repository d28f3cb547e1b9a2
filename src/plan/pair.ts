import type { SuiteConfig } from "../config/types.ts";

/** A new suite has no base, and a dropped one no head. */
export type SuitePair = { base?: SuiteConfig; head: SuiteConfig } | { base: SuiteConfig; head?: undefined };

const IDENTITIES: ((suite: SuiteConfig) => string | undefined)[] = [
  ({ name }) => name,
  // Both first, so that renamed suites which share a prompt or a dataset each find their own base.
  ({ prompt, command, dataset }) => JSON.stringify([prompt, command, dataset]),
  ({ prompt }) => prompt,
  ({ command }) => command,
  ({ dataset }) => JSON.stringify(dataset),
];

export function pairSuites(base: SuiteConfig[], head: SuiteConfig[]): SuitePair[] {
  const unpaired = new Set(base);
  const baseOf = new Map<SuiteConfig, SuiteConfig>();
  for (const identity of IDENTITIES) {
    const candidates = new Map([...unpaired].reverse().map((suite) => [identity(suite), suite]));
    candidates.delete(undefined);
    for (const suite of head) {
      const match = baseOf.has(suite) ? undefined : candidates.get(identity(suite));
      if (match && unpaired.delete(match)) baseOf.set(suite, match);
    }
  }
  return [
    ...head.map((suite) => ({ base: baseOf.get(suite), head: suite })),
    ...[...unpaired].map((suite) => ({ base: suite })),
  ];
}
