import { refuse } from "../errors.ts";
import type { Source, Template } from "../types.ts";

export async function compileJinja(
  _source: Source,
  _read: (name: string) => Promise<Source>,
): Promise<Template> {
  return refuse("Jinja");
}
