import { cosine } from "../checks/kinds/similarity.ts";
import { spreadSample } from "../dataset/likeness.ts";

export interface Embedded<T> {
  item: T;
  vector: Float32Array;
}

export interface Drift<T> {
  threshold: number;
  /** How many inputs resemble no case. */
  uncovered: number;
  /** One input for each group of such inputs, the largest group first. */
  representatives: { item: T; standsFor: number }[];
}

/** The share of a dataset's own cases that the calibrated threshold leaves without a neighbour. */
export const CALIBRATION_SHARE = 0.05;
const CALIBRATION_CASES = 200;
const MOST_REPRESENTATIVES = 10;

/** Each embedding model has its own scale, so by default "resembles" means as closely as the cases do each other. */
export function measureDrift<T>(
  traffic: Embedded<T>[],
  cases: Float32Array[],
  threshold = calibrate(cases),
): Drift<T> {
  const resembles = (a: Float32Array, b: Float32Array) => cosine(a, b) >= threshold - 1e-6;
  const uncovered = traffic.filter(({ vector }) => !cases.some((testCase) => resembles(vector, testCase)));
  const neighbours = new Map(
    uncovered.map((one) => [
      one,
      uncovered.filter((other) => one === other || resembles(one.vector, other.vector)),
    ]),
  );

  const left = new Set(uncovered);
  const representatives: Drift<T>["representatives"] = [];
  while (left.size > 0 && representatives.length < MOST_REPRESENTATIVES) {
    const groups = [...left].map((centre) => ({
      centre,
      group: neighbours.get(centre)?.filter((one) => left.has(one)) ?? [],
    }));
    const { centre, group } = groups.reduce((largest, next) =>
      next.group.length > largest.group.length ? next : largest,
    );
    representatives.push({ item: centre.item, standsFor: group.length });
    for (const member of group) left.delete(member);
  }
  return { threshold, uncovered: uncovered.length, representatives };
}

function calibrate(cases: Float32Array[]): number {
  const nearest = spreadSample(cases, CALIBRATION_CASES)
    .map((one) =>
      cases.reduce((best, other) => (other === one ? best : Math.max(best, cosine(one, other))), -1),
    )
    .sort((a, b) => a - b);
  return nearest[Math.floor(nearest.length * CALIBRATION_SHARE)] ?? 1;
}
