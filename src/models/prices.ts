import type { Price } from "../config/types.ts";
import { splitModel } from "./endpoint.ts";
import type { Tariff } from "./price-list.ts";
import type { Usage } from "./types.ts";

/** In USD. Null where any of the models has no known price. */
export interface Pricing {
  /** As if nothing was cached. */
  listPrice(usage: Usage[]): number | null;
  paid(usage: Usage[]): number | null;
  isPriced(model: string): boolean;
}

export function isLocal(model: string): boolean {
  return splitModel(model).provider === "ollama";
}

/** A model's price is the first found in `overrides`, the bundled price list and `fallbacks`. */
export async function loadPricing(
  overrides: Record<string, Price>,
  fallbacks: Record<string, Price> = {},
): Promise<Pricing> {
  const { listedTariff } = await import("./price-list.ts");
  const tariffs = new Map<string, Tariff | undefined>();
  const tariffOf = (model: string) => {
    if (!tariffs.has(model)) {
      const listed = () => (isLocal(model) ? undefined : listedTariff(model));
      tariffs.set(model, writtenTariff(overrides, model) ?? listed() ?? writtenTariff(fallbacks, model));
    }
    return tariffs.get(model);
  };
  const paid = (usage: Usage[]) => {
    let usd = 0;
    for (const part of usage) {
      const tariff = tariffOf(part.model);
      if (!tariff) return null;
      usd += cost(part, tariff(part.input));
    }
    return usd;
  };
  return {
    paid,
    listPrice: (usage) => paid(usage.map(({ model, input, output }) => ({ model, input, output }))),
    isPriced: (model) => tariffOf(model) !== undefined,
  };
}

/** A name without its provider, on either side, matches where only one entry fits. */
function writtenTariff(prices: Record<string, Price>, model: string): Tariff | undefined {
  const entries = Object.entries(prices);
  const exact = entries.find(([written]) => written === model);
  const near = entries.filter(
    ([written]) => splitModel(written).name === model || written === splitModel(model).name,
  );
  const price = (exact ?? (near.length === 1 ? near[0] : undefined))?.[1];
  return price && (() => price);
}

function cost({ input, output, cacheRead = 0, cacheWrite = 0 }: Usage, price: Price): number {
  const perMillion =
    Math.max(0, input - cacheRead - cacheWrite) * price.input +
    cacheRead * (price.cache_read ?? price.input) +
    cacheWrite * (price.cache_write ?? price.input) +
    output * price.output;
  return perMillion / 1e6;
}
