import { posix } from "node:path";
import type { CheckSpec, CheckType, SuiteConfig } from "../config/types.ts";
import { problemsInCheck } from "../config/validate.ts";
import type { Case, Expectations } from "../dataset/case.ts";
import { readText } from "../formats/text.ts";
import { parseYaml } from "../formats/yaml.ts";
import type { Files } from "../git/revision.ts";
import type { Json } from "../json.ts";
import { EvaluationError, mapOrReportAll, type Problem, problemsOf } from "../problem.ts";
import { CaseKeys, CaseSource } from "./case-source.ts";
import type { Source } from "./contract.ts";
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
  const sameForEveryCase = new Map<CheckSpec, BoundCheck>();

  async function bind(spec: CheckSpec, testCase: Case, keys: CaseKeys): Promise<BoundCheck> {
    const source = new CaseSource(suite, readData, testCase.vars, keys);
    const dependsOnCase = () => source.wasConsulted || testCase.checks.includes(spec);
    try {
      const check = await KINDS[spec.type].bind(spec, source);
      if (!dependsOnCase()) sameForEveryCase.set(spec, check);
      return check;
    } catch (error) {
      // A fault of the suite reads alike for every case, and so is reported once.
      throw placed(problemsOf(error), dependsOnCase() ? testCase : suite);
    }
  }

  return async (testCase) => {
    const problems = testCase.checks.flatMap((check) => problemsInCheck(check));
    if (problems.length > 0) throw placed(problems, testCase);
    const keys = new CaseKeys(testCase.expects);
    const bindAll = (specs: CheckSpec[]) =>
      mapOrReportAll(specs, (spec) => sameForEveryCase.get(spec) ?? bind(spec, testCase, keys));
    const declared = await bindAll([...suite.checks, ...testCase.checks]);
    const implied = await bindAll(
      IMPLIED.filter(([key]) => keys.isUnread(key)).map(([, type]) => ({ type })),
    );
    if (declared.length + implied.length === 0) throw placed([NOTHING_TO_CHECK], testCase);
    return declared.concat(implied);
  };
}

const NOTHING_TO_CHECK = {
  message: "There is nothing to check.",
  help:
    'Add "expected", "expected_<field>", "expected_schema", "reference_output" or "checks" to the case, or ' +
    '"checks" to the suite; "columns" maps other names. Mind the spelling and the indentation.',
};

function placed(problems: Problem[], owner: Case | SuiteConfig): EvaluationError {
  const [name, place] =
    "id" in owner
      ? [`Case "${owner.id}"`, { file: owner.file, line: owner.line }]
      : [`Suite "${owner.name}"`, {}];
  return new EvaluationError(
    problems.map((problem) =>
      problem.file ? problem : { ...problem, ...place, message: `${name}: ${problem.message}` },
    ),
  );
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
