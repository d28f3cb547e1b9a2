import type { CheckType } from "../config/types.ts";
import type { CheckKind } from "./contract.ts";
import { command } from "./kinds/command.ts";
import { contains } from "./kinds/contains.ts";
import { exact } from "./kinds/exact.ts";
import { fields } from "./kinds/fields.ts";
import { judge } from "./kinds/judge.ts";
import { levenshtein } from "./kinds/levenshtein.ts";
import { precision } from "./kinds/precision.ts";
import { regex } from "./kinds/regex.ts";
import { schema } from "./kinds/schema.ts";
import { similarity } from "./kinds/similarity.ts";
import { trail } from "./kinds/trail.ts";

export const KINDS: Record<CheckType, CheckKind> = {
  exact,
  fields,
  contains,
  regex,
  schema,
  levenshtein,
  similarity,
  judge,
  precision,
  trail,
  command,
};
