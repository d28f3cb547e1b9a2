import pLimit, { type LimitFunction } from "p-limit";
import { gradeAnswer } from "../checks/grade.ts";
import type { Graded, GradingContext } from "../checks/types.ts";
import { Programs } from "../command/programs.ts";
import { answerFrom } from "../command/reply.ts";
import type { Config } from "../config/types.ts";
import type { Json, JsonObject } from "../json.ts";
import { openCaller } from "../models/caller.ts";
import type { Answer, Caller } from "../models/types.ts";
import type { RunOptions } from "../options.ts";
import type { Trial } from "../plan/trials.ts";
import type { Problem } from "../problem.ts";
import type { Question } from "../suite/subject.ts";

export interface Attempt {
  answer: Answer;
  graded: Graded;
}

/** Far more than any provider admits, yet few enough that a large suite's prompts are not all in memory at once. */
const CASES_IN_FLIGHT = 1024;

/** All that answers and grades during one run: the models, the team's commands, the cache. */
export class Session {
  readonly caller: Caller;
  readonly warnings: Problem[];
  /** Answers asked for so far, cached or not, so that it is the same in a re-run. */
  asked = 0;
  private readonly options: RunOptions;
  private readonly programs: Programs;
  private readonly window: LimitFunction;
  private readonly scored = new Map<string, Promise<JsonObject>>();
  private readonly progress = { done: 0, total: 0 };

  private constructor(caller: Caller, warnings: Problem[], options: RunOptions) {
    this.caller = caller;
    this.warnings = warnings;
    this.options = options;
    this.programs = new Programs(options.env);
    this.window = pLimit(options.batch ? Infinity : CASES_IN_FLIGHT);
  }

  /** Whatever happens in `work`, no process or worktree is left and every answer is stored. */
  static async during<T>(
    config: Config,
    options: RunOptions,
    work: (session: Session) => Promise<T>,
  ): Promise<T> {
    const warnings: Problem[] = [];
    const caller = await openCaller({
      ...options,
      cacheDays: config.cache_days,
      concurrency: config.concurrency,
      prices: config.prices,
      budgetUsd: config.budget_usd,
      onWarning: (problem) => warnings.push(problem),
    });
    const session = new Session(caller, warnings, options);
    const endPrograms = () => void session.programs.close();
    options.signal.addEventListener("abort", endPrograms);
    try {
      return await work(session);
    } finally {
      options.signal.removeEventListener("abort", endPrograms);
      await session.programs.close();
      await caller.close();
    }
  }

  /** Runs one case's work when its turn comes, and counts it as progress. Not to be nested. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const { progress, options } = this;
    progress.total++;
    return this.window(() => work().finally(() => options.onProgress?.(++progress.done, progress.total)));
  }

  async attempt(trial: Trial, sample: string): Promise<Attempt> {
    const answer = await this.answer(trial, sample);
    return { answer, graded: await this.grade(trial, answer, isFirstSample(sample) ? "" : sample) };
  }

  async answer(trial: Trial, sample: string): Promise<Answer> {
    this.asked++;
    const question = questionOf(trial);
    if ("request" in question) {
      const timeoutSeconds = trial.testCase.origin.suite.timeout;
      return this.caller.ask(question.request, {
        sample,
        timeoutSeconds,
        batchable: isFirstSample(sample),
        prompt: trial.subject,
      });
    }
    const { program, id, vars } = question;
    return this.caller.answerOnce([identityOf(question), sample], async (signal) =>
      answerFrom(await this.programs.ask(program, { id, vars }, signal), program.suite.reasoning_chars),
    );
  }

  grade(trial: Trial, answer: Answer, draw = ""): Promise<Graded> {
    return gradeAnswer(trial.testCase.yardstick, answer, this.gradingContext(trial, draw));
  }

  /** The stored answer, if any, without a call. */
  peek(trial: Trial, sample: string): Answer | undefined {
    const question = questionOf(trial);
    if ("request" in question) return this.caller.peek(question.request, sample);
    return this.caller.peekOnce([identityOf(question), sample]);
  }

  gradingContext({ testCase, suiteVars }: Trial, draw = ""): GradingContext {
    const { suite, revision } = testCase.origin;
    return {
      caseId: testCase.id,
      vars: { ...suiteVars, ...testCase.vars },
      draw,
      caller: this.caller,
      timeoutSeconds: suite.timeout,
      runScorer: (command, line) => {
        const key = JSON.stringify([revision.commit, revision.edited, command, line, draw]);
        const reply =
          this.scored.get(key) ?? this.programs.ask({ command, suite, revision }, line).then((r) => r.reply);
        this.scored.set(key, reply);
        return reply;
      },
    };
  }
}

export function questionOf({ subject, testCase, vars }: Trial): Question {
  return subject.question(testCase.id, vars);
}

/** Equal for questions that are the same. A command is known by its whole tree, never by `watch` alone. */
export function identityOf(question: Question): Json {
  if ("request" in question) return { ...question.request };
  const { command, treeId, suite } = question.program;
  const { setup = null, model = null, folder, reasoning_chars } = suite;
  return { treeId, folder, command, setup, model, reasoning_chars, id: question.id, vars: question.vars };
}

/** The samples of the first look: "0", and with `repeats` "1", "2", … */
export function firstSamples(repeats: number): string[] {
  return Array.from({ length: repeats }, (_, index) => String(index));
}

function isFirstSample(sample: string): boolean {
  return /^\d+$/.test(sample);
}
