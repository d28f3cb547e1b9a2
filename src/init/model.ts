import type { Environment } from "../secrets.ts";

/** What a workflow must pass to the Action. */
export interface Keys {
  secrets: string[];
  variables: string[];
}

export function defaultModel(env: Environment): string {
  return env.OPENAI_API_KEY && !env.ANTHROPIC_API_KEY ? "openai:gpt-6.1-sol" : "anthropic:claude-sonnet-5-5";
}

/** Newer hosted models answer a temperature with a 400, so it is set only where it is known to be taken. */
export function takesTemperature(model: string): boolean {
  return /^(ollama:|openai:gpt-(3\.5|4))/.test(model);
}

export function keysFor(models: string[]): Keys {
  const keys: Keys = { secrets: [], variables: [] };
  for (const provider of new Set(models.map((model) => model.split(":")[0] ?? ""))) {
    const prefix = provider.toUpperCase().replaceAll("-", "_");
    if (provider !== "ollama") keys.secrets.push(`${prefix}_API_KEY`);
    if (provider !== "anthropic" && provider !== "openai")
      keys.variables.push(provider === "ollama" ? "OLLAMA_HOST" : `${prefix}_BASE_URL`);
  }
  return keys;
}
