import { absent, againstMin, type CheckKind, DEFAULT_MIN, fault, type Subject } from "../contract.ts";
import { gainsIn, idOf, rankingMetrics } from "../ranking.ts";
import type { BoundCheck } from "../types.ts";
import { requiredValue, shorten } from "../values.ts";

const DEFAULTS = { k: 5, metric: "precision", min: DEFAULT_MIN } as const;

export const precision: CheckKind = {
  bind(spec, source) {
    const value = requiredValue(spec, source, "relevant");
    const grades = [...gainsIn(value).values()];
    if (grades.length === 0 || !grades.every((grade) => grade > 0 && Number.isFinite(grade))) {
      fault(
        "The precision check has no usable labels.",
        'Make "relevant" a list of ids, or map ids to grades of 0 or more with at least one above 0.',
      );
    }
    return { ...DEFAULTS, ...spec, value };
  },

  grade(check, subject) {
    const ranking = rankingOf(subject, check);
    if (!ranking) return absent("there is no ranking, and the answer is not a JSON list");
    const { k, metric, min, value = [] } = { ...DEFAULTS, ...check };
    const metrics = rankingMetrics(ranking, value, k);
    const outcome = againstMin(check, `${metric}@${k}`, metrics[metric]);
    const others = Object.entries(metrics)
      .filter(([name]) => name !== metric)
      .map(([name, figure]) => `, ${name} ${figure.toFixed(2)}`);
    const best = rankingMetrics([...gainsIn(value).keys()], value, k)[metric];
    const ceiling = metric !== "ndcg" && best < min ? `; these labels allow at most ${best.toFixed(2)}` : "";
    return { ...outcome, reason: outcome.reason + others.join("") + ceiling };
  },

  describe: ({ metric, k, min, value = [] }) =>
    `${metric}@${k} of at least ${min} for ${shorten([...gainsIn(value).keys()].join(", "))}`,
};

function rankingOf(subject: Subject, { field }: BoundCheck): string[] | undefined {
  if (field === undefined && subject.agent?.ranking) return subject.agent.ranking;
  const json = subject.json();
  return Array.isArray(json) ? json.map(idOf) : undefined;
}
