import { firstSamples, questionOf, type Session } from "../evaluate/session.ts";
import { readText } from "../formats/text.ts";
import { estimateTokens } from "../models/estimate.ts";
import type { Side } from "../plan/suite-plan.ts";
import type { Trial } from "../plan/trials.ts";
import { problemsOf } from "../problem.ts";
import { loadPromptSubject, type Subject } from "../suite/subject.ts";
import { type Piece, piecesOf } from "./instructions.ts";

export interface Mutant extends Piece {
  /** The prompt without this piece; absent where that is no longer the same kind of prompt. */
  subject?: Subject;
  tokens: number;
}

/** Each case is asked this often on the whole prompt, and a failure without a piece must recur as often. */
export const SAMPLES = firstSamples(3);

export async function mutantsOf({ suite, revision }: Side, example: Trial): Promise<Mutant[]> {
  const path = suite.prompt ?? "";
  const pieces = piecesOf(await readText(revision, path), /\.(ya?ml|json)$/i.test(path));
  const messagesOf = (subject: Subject) => {
    const question = questionOf({ ...example, subject });
    return "request" in question ? question.request.messages : [];
  };
  const shapeOf = (subject: Subject) =>
    messagesOf(subject)
      .map(({ role }) => role)
      .join();

  async function subjectWithout({ without }: Piece): Promise<Subject | undefined> {
    if (without === undefined) return undefined;
    const files = {
      read: async (file: string) => (file === path ? Buffer.from(without) : revision.read(file)),
    };
    try {
      const subject = await loadPromptSubject(suite, files);
      return shapeOf(subject) === shapeOf(example.subject) ? subject : undefined;
    } catch (error) {
      return void problemsOf(error);
    }
  }
  const tokensOf = (subject: Subject) => estimateTokens({ messages: messagesOf(subject), params: {} });
  return Promise.all(
    pieces.map(async (piece) => {
      const subject = await subjectWithout(piece);
      const saved = subject ? tokensOf(example.subject) - tokensOf(subject) : 0;
      // A line under a condition saves nothing on a case that does not meet it.
      return { ...piece, subject, tokens: saved || Math.ceil(piece.text.length / 4) };
    }),
  );
}

/** How many of SAMPLES each trial passes. */
export function passCounts(session: Session, trials: Trial[]): Promise<number[]> {
  return Promise.all(
    trials.map((trial) =>
      session.inTurn(async () => {
        const attempts = await Promise.all(SAMPLES.map((sample) => session.attempt(trial, sample)));
        return attempts.filter(({ graded }) => graded.pass).length;
      }),
    ),
  );
}

/** The ids of the reliably passing cases that reliably fail on this subject. */
export async function guardsOf(session: Session, subject: Subject, reliable: Trial[]): Promise<string[]> {
  async function alwaysFails(trial: Trial): Promise<boolean> {
    for (const sample of SAMPLES)
      if ((await session.attempt({ ...trial, subject }, sample)).graded.pass) return false;
    return true;
  }
  const failing = await Promise.all(reliable.map((trial) => session.inTurn(() => alwaysFails(trial))));
  return reliable.filter((_, index) => failing[index]).map(({ testCase }) => testCase.id);
}
