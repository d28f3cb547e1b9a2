import { asText, isObject, type Json } from "../json.ts";
import { parseJson } from "./answer-json.ts";
import { listOf } from "./values.ts";

export interface RankingMetrics {
  precision: number;
  recall: number;
  ndcg: number;
}

/** Over the first `k` places. An item that is ranked twice counts the first time only. */
export function rankingMetrics(ranking: string[], relevant: Json, k: number): RankingMetrics {
  const gainOf = gainsIn(relevant);
  if (gainOf.size === 0) return { precision: 0, recall: 0, ndcg: 0 };
  const unseen = new Map(gainOf);
  const gains = ranking.slice(0, k).map((id) => {
    const gain = unseen.get(id) ?? 0;
    unseen.delete(id);
    return gain;
  });
  const hits = gainOf.size - unseen.size;
  const ideal = [...gainOf.values()].sort((a, b) => b - a).slice(0, k);
  return { precision: hits / k, recall: hits / gainOf.size, ndcg: discounted(gains) / discounted(ideal) };
}

/** Relevant id → its grade. Labels are a list of ids, id → grade, or either of these as a CSV cell's text. */
export function gainsIn(relevant: Json): Map<string, number> {
  const labels = typeof relevant === "string" ? readCell(relevant) : relevant;
  const graded: [string, number][] = isObject(labels)
    ? Object.entries(labels).map(([id, grade]) => [id, Number(grade)])
    : listOf(labels ?? undefined).map((item) => [idOf(item), 1]);
  return new Map(graded.filter(([id, grade]) => id !== "" && grade !== 0));
}

export function idOf(item: Json): string {
  return asText(isObject(item) ? (item.id ?? item) : item).trim();
}

function readCell(cell: string): Json {
  const json = parseJson(cell);
  return typeof json === "object" ? json : cell.split(/[,;\n]/);
}

function discounted(gains: number[]): number {
  return gains.reduce((sum, gain, place) => sum + gain / Math.log2(place + 2), 0);
}
