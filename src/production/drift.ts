import { dot } from "../checks/kinds/similarity.ts";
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
  inputs: Embedded<T>[],
  caseVectors: Float32Array[],
  given?: number,
): Drift<T> {
  const traffic = inputs.map(({ item, vector }) => ({ item, vector: toUnitLength(vector) }));
  const cases = caseVectors.map(toUnitLength);
  const threshold = given ?? calibrate(cases);
  const resembles = (a: Float32Array, b: Float32Array) => dot(a, b) >= threshold - 1e-6;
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

/** The cosine is then one dot product in place of three. */
function toUnitLength(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector));
  return vector.map((value) => value / length);
}

function calibrate(cases: Float32Array[]): number {
  const nearest = spreadSample(cases, CALIBRATION_CASES)
    .map((one) => cases.reduce((best, other) => (other === one ? best : Math.max(best, dot(one, other))), -1))
    .sort((a, b) => a - b);
  return nearest[Math.floor(nearest.length * CALIBRATION_SHARE)] ?? 1;
}
