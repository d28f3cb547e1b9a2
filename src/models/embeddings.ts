import type { Connections } from "./connections.ts";
import { estimateTokens } from "./estimate.ts";
import { gatherer } from "./gather.ts";
import type { Embedded } from "./provider.ts";

interface Wanted {
  text: string;
  timeoutSeconds: number;
}

/** Gives a vector as base64, the form in which it is cached. */
export function embedder(connections: Connections): (model: string, wanted: Wanted) => Promise<string> {
  const bounds = { quietMs: 10, mostItems: 64, mostSize: 200_000, sizeOf: ({ text }: Wanted) => text.length };
  return gatherer<Wanted, string>(bounds, async (model, group) => {
    const texts = group.map(({ item }) => item.text);
    const atMost = () => ({ model, input: estimateTokens({ messages: [], params: { texts } }), output: 0 });
    const { value } = await connections.lane(model).call<Embedded>({
      target: model,
      timeoutSeconds: Math.max(...group.map(({ item }) => item.timeoutSeconds)),
      send: (provider, signal) => provider.embed(model, texts, signal),
      billing: { reserve: () => connections.reserve({ name: model, atMost }), usageOf: ({ usage }) => usage },
    });
    for (const [index, vector] of value.vectors.entries()) {
      group[index]?.resolve(Buffer.from(vector.buffer).toString("base64"));
    }
  });
}

export function vectorOf(base64: string): Float32Array {
  return new Float32Array(new Uint8Array(Buffer.from(base64, "base64")).buffer);
}
