import { renderAudit } from "../audit/coverage.ts";
import { duplicatesIn, missingKinds } from "../audit/dataset-health.ts";
import { guardsOf, type Mutant, mutantsOf, passCounts, SAMPLES } from "../audit/mutants.ts";
import { describeForecast, forecast } from "../evaluate/forecast.ts";
import { Session } from "../evaluate/session.ts";
import { loadPricing } from "../models/prices.ts";
import { loadHead, withOverrides } from "../plan/suite-plan.ts";
import { smokeSample } from "../plan/tier.ts";
import { type Trial, trialOf } from "../plan/trials.ts";
import { EvaluationError } from "../problem.ts";
import { counted, dollars } from "../report/format.ts";
import { type CallFlags, optionsFrom } from "./flags.ts";
import { say } from "./output.ts";
import { chooseSuite, openProject } from "./project.ts";
import { openQuestions } from "./questions.ts";

export interface AuditFlags extends CallFlags {
  suite?: string;
  tier: "smoke" | "full";
  yes?: boolean;
}

export async function audit({ suite: suiteName, ...flags }: AuditFlags): Promise<number> {
  const { head, config } = await openProject(flags.config);
  const suite = withOverrides(chooseSuite(config, suiteName), flags);
  const { prompt } = suite;
  if (!prompt)
    throw new EvaluationError({ message: `Suite "${suite.name}" runs a command; an audit needs a prompt.` });
  const { side, cases } = await loadHead(suite, head);
  const trials = (flags.tier === "smoke" ? [...smokeSample(cases)] : cases).map((testCase) =>
    trialOf(side.subject, testCase),
  );
  const mutants = await mutantsOf(side, trials[0] as Trial);

  return Session.during(config, optionsFrom(flags), async (session) => {
    const expected = forecast(session, asksOf(trials, mutants), await loadPricing(config.prices));
    const instructions = counted(mutants.filter(({ subject }) => subject).length, "instruction");
    say(
      `Estimate for ${instructions} and ${counted(trials.length, "case")}: ${describeForecast(expected)}. Failures are asked twice more.\n`,
    );
    if (!flags.yes && expected.calls > 0 && !(await isConfirmed())) return 2;

    const passes = await passCounts(session, trials);
    const passing = (matches: (count: number) => boolean) =>
      trials.filter((_, index) => matches(passes[index] ?? 0));
    const idsOf = (some: Trial[]) => some.map(({ testCase }) => testCase.id);
    const reliable = passing((count) => count === SAMPLES.length);
    const pieces = await Promise.all(
      mutants.map(async (mutant) => ({
        ...mutant,
        guards: mutant.subject && (await guardsOf(session, mutant.subject, reliable)),
      })),
    );
    say(
      renderAudit({
        prompt,
        pieces,
        duplicates: duplicatesIn(cases),
        alwaysFailing: idsOf(passing((count) => count === 0)),
        flaky: idsOf(passing((count) => count > 0 && count < SAMPLES.length)),
        missingKinds: missingKinds(cases),
      }),
    );
    const { calls, cached, usd } = session.caller.spend();
    say(`${counted(calls, "call")} · ${cached} cached · spend ${dollars(usd)}`);
    return 0;
  });
}

function* asksOf(trials: Trial[], mutants: Mutant[]) {
  for (const trial of trials) {
    for (const sample of SAMPLES) yield { trial, sample };
    for (const { subject } of mutants) if (subject) yield { trial: { ...trial, subject }, sample: "0" };
  }
}

/** Only a person at a terminal is asked; a script has `budget_usd`. */
async function isConfirmed(): Promise<boolean> {
  if (!process.stdin.isTTY) return true;
  const questions = openQuestions();
  return (await questions.choose("Go on?", ["yes", "no"]).finally(questions.close)) === "yes";
}
