import { compareQuality } from "../compare/quality.ts";
import { compareCost, compareLatency, type Rise } from "../compare/rise.ts";
import type { QualityFindings, Sides } from "../compare/types.ts";
import type { Gates } from "../config/types.ts";
import type { CostEvidence } from "../gates/evidence.ts";
import { isLocal, type Pricing } from "../models/prices.ts";
import type { Answer } from "../models/types.ts";
import { listPriceOf, meanOf, tokensOf } from "./measures.ts";
import { type AnsweredRecord, type BaseKind, type Look, lookAgainAtBoth, type SideRecord } from "./record.ts";
import type { Session } from "./session.ts";

/** The cases that both sides answered, and the means to ask them again. */
export interface Pairing {
  pairs: ({ record: AnsweredRecord } & Sides<SideRecord>)[];
  askAgain(pair: Sides<SideRecord> | undefined, draw: number): Promise<Sides<Look>>;
}

export function pairUp(
  session: Session,
  records: AnsweredRecord[],
  kind: BaseKind,
  repeats: number,
): Pairing {
  return {
    pairs: records.flatMap((record) =>
      record[kind] ? [{ record, base: record[kind], head: record.head }] : [],
    ),
    askAgain(pair, draw) {
      if (!pair) throw new RangeError("A comparison asked for a case that it was not given.");
      return lookAgainAtBoth(session, pair.base, pair.head, draw, repeats);
    },
  };
}

export async function qualityOf(
  { pairs, askAgain }: Pairing,
  gates: Gates,
): Promise<QualityFindings | undefined> {
  if (pairs.length === 0) return undefined;
  const cases = pairs.map(({ base, head }) => ({
    weight: base.trial.testCase.weight,
    first: { base: base.first, head: head.first },
  }));
  const limits = { passRate: gates.max_pass_rate_drop, score: gates.max_score_drop };
  return compareQuality(cases, limits, async (index, draw) => {
    const looks = await askAgain(pairs[index], draw);
    const recorded = pairs[index]?.base.recorded;
    return recorded ? { base: recorded[draw], head: looks.head } : looks;
  });
}

/** Each side's own tokens at list price; judges are left out. */
export async function costOf(
  { pairs, askAgain }: Pairing,
  gates: Gates,
  pricing: Pricing,
): Promise<CostEvidence | undefined> {
  if (gates.max_cost_increase === false || pairs.length === 0) return undefined;
  const isCounted = ({ first }: SideRecord) => first.attempts.every(({ answer }) => answer.usage);
  const counted = pairs.filter(({ base, head }) => isCounted(base) && isCounted(head));
  if (counted.length === 0)
    return { basis: "unreported", onlyOnHead: pairs.some(({ base }) => isCounted(base)) };

  const [onBase, onHead] = (["base", "head"] as const).map((side) =>
    modelsIn(counted.map((pair) => pair[side].first)),
  );
  const unpriced = [...new Set([...(onBase ?? []), ...(onHead ?? [])])].filter(
    (model) => !pricing.isPriced(model),
  );
  const switched = unpriced.filter((model) => !isLocal(model) && onBase?.has(model) !== onHead?.has(model));
  if (switched.length > 0) return { basis: "unpriced-switch", models: switched };

  const basis = unpriced.length > 0 ? "tokens" : "usd";
  const measure = basis === "usd" ? (answer: Answer) => listPriceOf(answer, pricing) : tokensOf;
  const first = counted.map(({ base, head }) => measureBoth({ base: base.first, head: head.first }, measure));
  const rise = await compareCost(first, gates.max_cost_increase, async (index, draw) =>
    measureBoth(await askAgain(counted[index], draw), measure, first[index]),
  );
  return { basis, ...rise };
}

/** From fresh pairs only: a cached timing may be a week old. */
export async function latencyOf({ pairs, askAgain }: Pairing, gates: Gates): Promise<Rise | undefined> {
  const timed = pairs.filter(({ head }) => !head.unanswerable);
  if (gates.max_latency_increase === false || timed.length === 0) return undefined;
  return compareLatency(timed.length, gates.max_latency_increase, async (index, draw) =>
    measureBoth(await askAgain(timed[index], draw), ({ latencyMs }) => latencyMs),
  );
}

function measureBoth(
  looks: Sides<Look>,
  measure: (answer: Answer) => number | null,
  whereUnknown: Sides<number> = { base: 0, head: 0 },
): Sides<number> {
  const [base, head] = [looks.base, looks.head].map(({ attempts }) =>
    meanOf(attempts.map(({ answer }) => measure(answer))),
  );
  return base == null || head == null ? whereUnknown : { base, head };
}

function modelsIn(looks: Look[]): Set<string> {
  const usages = looks.flatMap(({ attempts }) => attempts.flatMap(({ answer }) => answer.usage ?? []));
  return new Set(usages.map(({ model }) => model));
}
