import { absent, againstMin, type CheckKind, DEFAULT_MIN, fault } from "../contract.ts";
import { quoteReference, referencesIn, requiredTexts } from "../values.ts";

export const similarity: CheckKind = {
  paid: true,

  bind(spec, source) {
    const [model, ...others] = [spec.model ?? source.suite.embedding ?? []].flat();
    if (model === undefined || others.length > 0) {
      fault(
        "The similarity check needs one embedding model.",
        'Set "embedding" in the config, such as openai:text-embedding-3-small or ollama:all-minilm.',
      );
    }
    const value = requiredTexts(spec, source, "reference", "expected");
    return { ...spec, value, model, min: spec.min ?? DEFAULT_MIN };
  },

  async grade(check, subject, { caller, timeoutSeconds }) {
    if (subject.text.trim() === "") return absent("the answer is empty");
    const model = String(check.model);
    const embed = (text: string) => caller.embed(model, text.trim(), timeoutSeconds);
    const [answer, references] = await Promise.all([
      embed(subject.text),
      Promise.all(referencesIn(check.value).map(embed)),
    ]);
    const nearest = references.reduce((best, reference) => Math.max(best, cosine(answer, reference)), 0);
    if (Number.isNaN(nearest)) {
      fault(`${model} gave embeddings that cannot be compared.`, "Check that it is an embedding model.");
    }
    return againstMin(check, "similarity", Math.min(nearest, 1));
  },

  describe: ({ value }) => `similar to ${quoteReference(value)}`,
};

/** NaN for vectors of zeros or of different lengths. */
export function cosine(a: Float32Array, b: Float32Array): number {
  return a.length === b.length ? dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) : Number.NaN;
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] as number) * (b[index] as number);
  return sum;
}
