import { calcPrice, findProvider, type ModelPrice } from "@pydantic/genai-prices";
import type { Price } from "../config/types.ts";
import { splitModel } from "./endpoint.ts";

/** A long prompt can move the whole call to dearer rates. */
export type Tariff = (inputTokens: number) => Price;

/** Open models cost what their host asks, so their bare names say nothing about the price. */
const SOLE_SELLERS = ["anthropic", "openai", "google", "x-ai"];
const OPEN_MODELS = /^(gpt-oss|gemma)/;

/** Reads the model's rates once, because `calcPrice` is too slow to call for every answer. */
export function listedTariff(model: string): Tariff | undefined {
  const { provider, name } = splitModel(model);
  const providerId = provider || soleSellerOf(name);
  const rates = providerId ? calcPrice({}, name, { providerId })?.model_price : undefined;
  if (rates?.input_mtok === undefined) return undefined;
  return (tokens) => ({
    input: rateAt(rates.input_mtok, tokens) ?? 0,
    output: rateAt(rates.output_mtok, tokens) ?? 0,
    cache_read: rateAt(rates.cache_read_mtok, tokens),
    cache_write: rateAt(rates.cache_write_mtok, tokens),
  });
}

function soleSellerOf(name: string): string | undefined {
  // The list finds no seller for OpenAI's embedding models by name.
  const seller = findProvider({ modelId: name })?.id ?? "openai";
  return SOLE_SELLERS.includes(seller) && !OPEN_MODELS.test(name) ? seller : undefined;
}

function rateAt(rate: ModelPrice[string], inputTokens: number): number | undefined {
  if (typeof rate !== "object") return rate;
  return rate.tiers.findLast(({ start }) => inputTokens > start)?.price ?? rate.base;
}
