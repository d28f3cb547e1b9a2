import { posix } from "node:path";
import type { CheckSpec, CheckType, SuiteConfig } from "../config/types.ts";
import { problemsInCheck } from "../config/validate.ts";
import type { Case, Expectations } from "../dataset/case.ts";
import { readText } from "../formats/text.ts";
import { parseYaml } from "../formats/yaml.ts";
import type { Files } from "../git/revision.ts";
import type { Json } from "../json.ts";
import { EvaluationError, mapOrReportAll, problemsOf } from "../problem.ts";
import { fault, type Source } from "./contract.ts";
import { KINDS } from "./kinds.ts";
import type { BoundCheck } from "./types.ts";

const IMPLIED: [keyof Expectations, CheckType][] = [
  ["schema", "schema"],
  ["expected", "exact"],
  ["fields", "fields"],
  ["relevant", "precision"],
  ["reference", "judge"],
];

/** Gives each case its checks: the suite's, its own, and those implied by the keys that neither reads. */
export function checkBinder(suite: SuiteConfig, files: Files): (testCase: Case) => Promise<BoundCheck[]> {
  const readData = dataReader(files, suite.folder);
  return async (testCase) => {
    try {
      const problems = testCase.checks.flatMap((check) => problemsInCheck(check));
      if (problems.length > 0) throw new EvaluationError(problems);
      return await bindAll(testCase, suite, readData);
    } catch (error) {
      const { file, line, id } = testCase;
      throw new EvaluationError(
        problemsOf(error).map((problem) =>
          problem.file ? problem : { ...problem, file, line, message: `Case "${id}": ${problem.message}` },
        ),
      );
    }
  };
}

async function bindAll(
  testCase: Case,
  suite: SuiteConfig,
  readData: Source["readData"],
): Promise<BoundCheck[]> {
  const { isUnread, ...keys } = keyReader(testCase.expects);
  const source: Source = { suite, vars: testCase.vars, readData, ...keys };
  const bind = (spec: CheckSpec) => KINDS[spec.type].bind(spec, source);
  const checks = await mapOrReportAll([...suite.checks, ...testCase.checks], bind);
  for (const [key, type] of IMPLIED) if (isUnread(key)) checks.push(await bind({ type }));
  if (checks.length === 0) {
    fault(
      "There is nothing to check.",
      'Add "expected", "expected_<field>", "expected_schema", "reference_output" or "checks" to the case, ' +
        'or "checks" to the suite; "columns" maps other names. Mind the spelling and the indentation.',
    );
  }
  return checks;
}

/** Hands out a case's keys, and remembers which were taken. */
function keyReader(expects: Expectations) {
  const taken = new Set<keyof Expectations>();
  const fields = expects.fields ?? {};
  const takenFields = new Set<string>();
  const otherFields = () => Object.entries(fields).filter(([field]) => !takenFields.has(field));
  const has = (key: keyof Expectations) =>
    key === "fields" ? otherFields().length > 0 : expects[key] !== undefined;
  return {
    isUnread: (key: keyof Expectations) => has(key) && !taken.has(key),
    take(...keys: (keyof Expectations)[]): Json | undefined {
      const key = keys.find(has);
      if (key === undefined) return undefined;
      taken.add(key);
      return key === "fields" ? Object.fromEntries(otherFields()) : expects[key];
    },
    takeField(field: string): Json | undefined {
      takenFields.add(field);
      return Object.hasOwn(fields, field) ? fields[field] : undefined;
    },
  };
}

function dataReader(files: Files, folder: string): Source["readData"] {
  const known = new Map<string, Promise<Json>>();
  const read = async (file: string) => parseYaml(await readText(files, file), file).value;
  return (path) => {
    const data = known.get(path) ?? read(posix.join(folder, path));
    known.set(path, data);
    return data;
  };
}
