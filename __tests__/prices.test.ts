import fc from "fast-check";
import { expect, test } from "vitest";
import { loadPricing } from "../src/models/prices.ts";
import { anthropicMessage, completion, projectOf } from "./harness/replies.ts";

const openaiUsage = {
  prompt_tokens: 2000,
  completion_tokens: 100,
  prompt_tokens_details: { cached_tokens: 1500 },
};
const anthropicUsage = { input_tokens: 500, output_tokens: 100, cache_read_input_tokens: 1500 };

test.each([
  ["acme:large", completion({ content: "ok" }, "stop", openaiUsage)],
  ["anthropic:large", anthropicMessage([{ type: "text", text: "ok" }], "end_turn", anthropicUsage)],
])("%s: cached tokens lower the spend and not the cost per case", async (model, reply) => {
  const prices = { [model]: { input: 2, cache_read: 0.5, output: 8 } };
  const { repo } = await projectOf(model, 1, () => reply, { prices });

  const { report } = await repo.run(["--all"]);

  expect(report.spend.usd).toBe(0.00255);
  expect(report.suites[0]?.head?.costPerCase).toBeCloseTo(0.0048, 10);
});

test.each([
  ["acme:large", "ok"],
  ["ollama:gpt-4o", "ok"],
  ["openai:gpt-4o", completion({ content: "ok" })],
])("%s with no price or no usage is unknown, not free", async (model, reply) => {
  const { repo } = await projectOf(model, 1, () => reply);

  const { code, report } = await repo.run(["--all"]);

  expect([code, report.spend.usd, report.suites[0]?.head?.costPerCase]).toEqual([0, null, null]);
});

test("overrides come first, then the list, then fallbacks; bare names resolve where they are plain", async () => {
  const flat = (input: number) => ({ input, output: 0 });
  const pricing = await loadPricing(
    { "openai:gpt-4o-mini": flat(7), "a:twin": flat(1), "b:twin": flat(2) },
    { "openai:gpt-4o": flat(0), "acme:large": flat(3) },
  );
  const rate = (model: string) => pricing.listPrice([{ model, input: 1_000_000, output: 0 }]);

  const priced = ["openai:gpt-4o-mini", "gpt-4o-mini", "openai:gpt-4o", "gpt-4o", "acme:large", "large"];
  expect(priced.map(rate)).toEqual([7, 7, 2.5, 2.5, 3, 3]);
  expect(rate("text-embedding-3-small")).toBeCloseTo(0.02);
  for (const model of ["twin", "deepseek-r1", "deepseek-r1:8b", "acme:gpt-4o", "constructor"]) {
    expect([model, rate(model)]).toEqual([model, null]);
  }
});

test("derived rates agree with the price list's own sums, long prompts included", async () => {
  const { calcPrice } = await import("@pydantic/genai-prices");
  const pricing = await loadPricing({});
  const tokens = fc.nat(150_000);
  const models = fc.constantFrom(
    ["anthropic", "claude-haiku-5-5"],
    ["openai", "gpt-6.1-sol"],
    ["openai", "gpt-4o"],
  );
  const property = fc.property(
    models,
    tokens,
    tokens,
    tokens,
    tokens,
    (model, plain, cacheRead, cacheWrite, output) => {
      const input = plain + cacheRead + cacheWrite;
      const usage = {
        input_tokens: input,
        output_tokens: output,
        cache_read_tokens: cacheRead,
        cache_write_tokens: cacheWrite,
      };
      const listed = calcPrice(usage, model[1], { providerId: model[0] })?.total_price ?? Number.NaN;
      expect(pricing.paid([{ model: model.join(":"), input, output, cacheRead, cacheWrite }])).toBeCloseTo(
        listed,
        9,
      );
    },
  );
  fc.assert(property, { seed: 1 });
});
