import type { Config, SuiteConfig } from "../config/types.ts";
import { readText } from "../formats/text.ts";
import type { Files } from "../git/revision.ts";
import { asText, type Json } from "../json.ts";
import type { Side, SuitePlan } from "../plan/suite-plan.ts";
import type { Blame, SuiteReport } from "../report/types.ts";
import { reachOf } from "../suite/reach.ts";
import { loadPromptSubject, type Subject } from "../suite/subject.ts";
import { segmentsOf } from "./segments.ts";

/** One piece of the PR's change that can be undone by itself. */
export type Part = Pick<Blame, "file" | "line" | "setting" | "before" | "after">;

export interface SplitChange {
  parts: Part[];
  /** Head with these parts as base had them. */
  undo(parts: ReadonlySet<Part>): Promise<Subject>;
}

/** The prompt's files that differ, under head's names. */
export async function promptChangesOf({ base, head }: SuitePlan): Promise<SuiteReport["promptChanges"]> {
  if (!base?.suite.prompt || !head?.suite.prompt) return [];
  const formerNames = new Map([[head.suite.prompt, base.suite.prompt]]);
  for (const [name, path] of Object.entries(head.suite.varFiles))
    formerNames.set(path, base.suite.varFiles[name] ?? path);

  const changes: SuiteReport["promptChanges"] = [];
  for (const file of new Set((await reachOf(head.suite, head.revision)).prompt)) {
    const former = formerNames.get(file) ?? file;
    const [before, after] = await Promise.all([textOrNothing(base, former), textOrNothing(head, file)]);
    if (before !== after) changes.push({ file, base: before, head: after });
  }
  return changes;
}

function textOrNothing({ revision }: Side, path: string): Promise<string> {
  return readText(revision, path).catch(() => "");
}

export async function splitChange(
  plan: SuitePlan,
  base: Side,
  head: Side,
  config: Config,
): Promise<SplitChange> {
  const files = (await promptChangesOf(plan)).map(({ file, ...texts }) => ({
    file,
    pieces: segmentsOf(texts.base, texts.head).map(({ line, base: before, head: after }) => ({
      file,
      line,
      before,
      after,
    })),
  }));
  const settings = changedSettings(base.suite, head.suite, config);
  return {
    parts: [
      ...files.flatMap(({ pieces }) => pieces.filter(({ before, after }) => before !== after)),
      ...settings,
    ],
    undo(undone) {
      const overlay: Files = {
        async read(path) {
          const pieces = files.find(({ file }) => file === path)?.pieces;
          if (pieces)
            return Buffer.from(
              pieces.map((piece) => (undone.has(piece) ? piece.before : piece.after)).join(""),
            );
          // Undoing a line can bring back an include that only base has.
          return ((await head.revision.idOf(path)) === null ? base : head).revision.read(path);
        },
      };
      const suite = settings.reduce(
        (mixed, part) => (undone.has(part) ? part.undo(mixed) : mixed),
        head.suite,
      );
      return loadPromptSubject(suite, overlay);
    },
  };
}

type Setting = Part & { undo(suite: SuiteConfig): SuiteConfig };

/** The model, each parameter and each variable written in the config. */
function changedSettings(base: SuiteConfig, head: SuiteConfig, config: Config): Setting[] {
  const shown = (value: Json | undefined) => (value === undefined ? "" : asText(value));
  function setting(
    keys: string[],
    before: Json | undefined,
    after: Json | undefined,
    own: boolean,
    undo: Setting["undo"],
  ) {
    const line = config.lineOf(own ? ["suites", head.name, ...keys] : keys);
    const part = {
      file: config.path,
      line,
      setting: keys.join("."),
      before: shown(before),
      after: shown(after),
      undo,
    };
    return JSON.stringify(before) === JSON.stringify(after) ? [] : [part];
  }
  const restoring = (map: "params" | "ownParams" | "vars", key: string, suite: SuiteConfig) => {
    const { [key]: _, ...rest } = suite[map];
    return { ...suite, [map]: key in base[map] ? { ...suite[map], [key]: base[map][key] } : rest };
  };
  return [
    ...setting(["model"], base.model, head.model, Boolean(head.ownModel ?? base.ownModel), (suite) => ({
      ...suite,
      model: base.model,
      ownModel: base.ownModel,
    })),
    ...Object.keys({ ...base.params, ...head.params }).flatMap((key) =>
      setting(
        ["params", key],
        base.params[key],
        head.params[key],
        key in { ...base.ownParams, ...head.ownParams },
        (suite) => restoring("params", key, restoring("ownParams", key, suite)),
      ),
    ),
    ...Object.keys({ ...base.vars, ...head.vars }).flatMap((key) =>
      setting(["vars", key], base.vars[key], head.vars[key], true, (suite) => restoring("vars", key, suite)),
    ),
  ];
}
