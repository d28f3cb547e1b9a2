import type { CaseReport, CaseSide, SuiteReport } from "../report/types.ts";
import { keyOf } from "./labels.ts";

export interface JudgedAnswer {
  key: string;
  id: string;
  input: string;
  expected: string;
  answer: string;
  judgePassed: boolean;
}

/**
 * Each answer that a judge graded, once. They are in the order of their hashes, so the first few are a sample
 * that tells nothing of side or verdict, is the same each time, and lies within every larger one.
 */
export function judgedAnswers(suite: SuiteReport): JudgedAnswer[] {
  const answers = suite.cases.flatMap((testCase) =>
    [testCase.base, testCase.head].flatMap((side) => judged(testCase, side)),
  );
  const distinct = new Map(answers.map((answer) => [answer.key, answer]));
  return [...distinct.values()].sort((a, b) => (a.key < b.key ? -1 : 1));
}

function judged({ id, input, expected }: CaseReport, side: CaseSide | null): JudgedAnswer[] {
  const verdicts = side?.checks.filter(({ type }) => type === "judge") ?? [];
  if (!side || side.cut || verdicts.length === 0) return [];
  const { answer } = side;
  return [
    {
      key: keyOf({ id, answer }),
      id,
      input,
      expected,
      answer,
      judgePassed: verdicts.every(({ pass }) => pass),
    },
  ];
}
