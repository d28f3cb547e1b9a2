import { writeFile } from "node:fs/promises";
import { describeInput, spreadSample } from "../dataset/likeness.ts";
import { Session } from "../evaluate/session.ts";
import { EvaluationError } from "../problem.ts";
import { CALIBRATION_SHARE, measureDrift } from "../production/drift.ts";
import { readRuns } from "../production/runs.ts";
import { clip } from "../report/document.ts";
import { singleLine } from "../report/escape.ts";
import { percent } from "../report/format.ts";
import { readSuiteCases } from "../suite/cases.ts";
import { readNamedFile } from "./files.ts";
import { type CallFlags, optionsFrom } from "./flags.ts";
import { say } from "./output.ts";
import { chooseSuite, openProject } from "./project.ts";

export interface DriftFlags extends CallFlags {
  suite?: string;
  embedding?: string;
  sample: number;
  threshold?: number;
  out?: string;
}

const FEWEST_TO_CALIBRATE = 10;

export async function drift(log: string, { suite: suiteName, ...flags }: DriftFlags): Promise<number> {
  const { head, config } = await openProject(flags.config);
  const suite = chooseSuite(config, suiteName);
  const model = flags.embedding ?? suite.embedding;
  if (!model) {
    throw new EvaluationError({
      message: "No embedding model is set.",
      help: 'Pass --embedding, or set "embedding" in the config.',
    });
  }
  const cases = await readSuiteCases(suite, head);
  const texts = [...new Set(cases.map(({ vars }) => describeInput(vars)))];
  if (flags.threshold === undefined && texts.length < FEWEST_TO_CALIBRATE) {
    const help = "Pass --threshold, the least cosine similarity that counts as resembling a case.";
    throw new EvaluationError({
      message: "The dataset has too few cases to show what resemblance means.",
      help,
    });
  }
  const variables = [...new Set(cases.flatMap(({ vars }) => Object.keys(vars)))];
  const runs = spreadSample(
    await readRuns(await readNamedFile(log), log, suite.name, variables),
    flags.sample,
  );

  const { threshold, uncovered, representatives } = await Session.during(
    config,
    optionsFrom(flags),
    async ({ caller }) => {
      const embed = (text: string) => caller.embed(model, text, suite.timeout);
      const [traffic, vectors] = await Promise.all([
        Promise.all(runs.map(async (item) => ({ item, vector: await embed(describeInput(item.vars)) }))),
        Promise.all(texts.map(embed)),
      ]);
      return measureDrift(traffic, vectors, flags.threshold);
    },
  );

  say(
    `${percent(uncovered / runs.length)} of the traffic (${uncovered} of ${runs.length}) resembles no case of ${suite.name}.`,
  );
  const basis =
    flags.threshold === undefined
      ? `, which ${percent(1 - CALIBRATION_SHARE)} of the cases reach with another case`
      : "";
  say(`Resembling means a similarity of at least ${threshold.toFixed(2)}${basis}.`);
  for (const { item, standsFor } of representatives) {
    say(singleLine(`  ${item.id}  like ${standsFor}  ${clip(describeInput(item.vars), 100)}`));
  }
  if (representatives.length === 0) return 0;
  if (flags.out) {
    const lines = representatives.map(
      ({ item: { id, vars, output } }) => `${JSON.stringify({ id, vars, output })}\n`,
    );
    await writeFile(flags.out, lines.join(""), { flag: "wx" }).catch(({ code }) => {
      throw new EvaluationError({
        file: flags.out,
        message: `It was not written (${code}).`,
        help: "Name a new file.",
      });
    });
  }
  say(
    flags.out
      ? `To make cases of them: prompt-evals promote ${flags.out}`
      : "To make a case of one: prompt-evals promote LOG --id ID",
  );
  return 0;
}
