export type Environment = Record<string, string | undefined>;
export type Redact = (text: string) => string;

const SECRET_NAME = /(API[-_]KEY|TOKEN|SECRET|PASSWORD|WEBHOOK|WEBHOOK_URL)$/i;
// Local servers take placeholders such as "ollama" or "EMPTY", which are also words in answers.
const SHORTEST_SECRET = 8;

/** Every secret in the environment, and the base64 form in which git sends a token. */
export function secretsIn(env: Environment): string[] {
  return Object.entries(env)
    .map(([name, value]) => (SECRET_NAME.test(name) ? (value?.trim() ?? "") : ""))
    .filter((value) => value.length >= SHORTEST_SECRET)
    .flatMap((value) => [btoaUtf8(`x-access-token:${value}`), btoaUtf8(value), value]);
}

export function redactorFor(env: Environment): Redact {
  const secrets = secretsIn(env).sort((a, b) => b.length - a.length);
  return (text) =>
    text.length < SHORTEST_SECRET
      ? text
      : secrets.reduce((clean, secret) => clean.replaceAll(secret, "***"), text);
}

/** A plain value with every string in it redacted. Only the parts that hold a secret are copied. */
export function redactAll<T>(value: T, redact: Redact): T {
  if (typeof value === "string") return redact(value) as T;
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value);
  const clean = entries.map(([key, inner]) => [redact(key), redactAll(inner, redact)] as const);
  const isSame = clean.every(
    ([key, inner], index) => key === entries[index]?.[0] && inner === entries[index][1],
  );
  if (isSame) return value;
  return (Array.isArray(value) ? clean.map(([, inner]) => inner) : Object.fromEntries(clean)) as T;
}

function btoaUtf8(text: string): string {
  return Buffer.from(text).toString("base64");
}
