import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { likenessKey } from "../dataset/likeness.ts";
import { readCases } from "../dataset/read.ts";
import { formatOf } from "../dataset/row.ts";
import { type NewCase, toRow } from "../dataset/to-row.ts";
import { Session } from "../evaluate/session.ts";
import {
  type Commission,
  commissions,
  KINDS,
  type Kind,
  requestFor,
  variationIn,
  variedCase,
} from "../generate/variations.ts";
import { EvaluationError } from "../problem.ts";
import { counted, dollars } from "../report/format.ts";
import { readSuiteCases } from "../suite/cases.ts";
import { matcherOf } from "../suite/globs.ts";
import { appendToDataset } from "./files.ts";
import { type CallFlags, optionsFrom } from "./flags.ts";
import { say } from "./output.ts";
import { chooseSuite, openProject } from "./project.ts";

export interface GenerateFlags extends CallFlags {
  suite?: string;
  count: number;
  kind?: Kind[];
  out?: string;
}

/** Duplicates and unreadable replies are made up for, until this many times the wanted number has been asked. */
const MOST_ASKS_PER_CASE = 3;

export async function generate({ suite: suiteName, count, ...flags }: GenerateFlags): Promise<number> {
  const { repository, head, config } = await openProject(flags.config);
  const suite = chooseSuite(config, suiteName);
  const model = flags.model ?? suite.judge.at(-1);
  if (!model)
    throw new EvaluationError({
      message: "No model is set to write the cases.",
      help: "Pass a strong one as --model.",
    });
  const fallback = posix.join(
    suite.folder,
    ".prompt-evals/generated",
    `${encodeURIComponent(suite.name)}.yml`,
  );
  const file = flags.out ? repository.relative(flags.out) : fallback;
  formatOf(file);
  if (matcherOf(suite.dataset)(file)) {
    const help = "Pass another --out; add the cases to the suite once they are reviewed.";
    throw new EvaluationError({
      file,
      message: "This file is part of the suite, so unreviewed cases would gate PRs.",
      help,
    });
  }

  const cases = await readSuiteCases(suite, head);
  const path = join(repository.root, file);
  const earlier = existsSync(path)
    ? await readCases(head, [file], { columns: suite.columns, typedBooleans: false })
    : [];
  const known = new Set([...cases, ...earlier].map(({ vars }) => likenessKey(vars)));
  const queue = commissions(cases, flags.kind ?? (Object.keys(KINDS) as Kind[]));

  const written: NewCase[] = [];
  const spend = await Session.during(config, optionsFrom(flags), async (session) => {
    async function write(commission: Commission): Promise<NewCase | undefined> {
      const options = {
        sample: `generate/${earlier.length}/${commission.pass}`,
        timeoutSeconds: suite.timeout,
      };
      const isUsable = (answer: Parameters<typeof variationIn>[0]) => variationIn(answer) !== undefined;
      const text = variationIn(
        await session.caller.ask(requestFor(commission, model as string), { ...options, isUsable }),
      );
      return text === undefined ? undefined : variedCase(commission, text, model as string);
    }
    for (let asked = 0; written.length < count && asked < MOST_ASKS_PER_CASE * count; ) {
      const batch = Array.from(
        { length: count - written.length },
        () => queue.next().value as Commission | undefined,
      );
      asked += batch.length;
      for (const varied of await Promise.all(
        batch.map((next) => next && session.inTurn(() => write(next))),
      )) {
        if (!varied || known.has(likenessKey(varied.vars))) continue;
        known.add(likenessKey(varied.vars));
        written.push(varied);
      }
    }
    return session.caller.spend();
  });
  if (written.length === 0) {
    const help = "Cases need a variable that is text; if they have one, try a stronger --model.";
    throw new EvaluationError({ message: `${model} wrote no new case.`, help });
  }

  await appendToDataset(
    path,
    written.map((varied) => toRow(varied, suite.columns)),
  );
  say(
    `Wrote ${counted(written.length, "model-generated case")} to ${file} (${counted(spend.calls, "call")}, spend ${dollars(spend.usd)}).`,
  );
  say(
    "Each keeps the expectations of the case that it varies. Review them, then add them to the suite's dataset.",
  );
  return 0;
}
