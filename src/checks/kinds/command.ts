import { asText, digest } from "../../json.ts";
import { againstMin, type CheckKind, DEFAULT_MIN, fault } from "../contract.ts";
import { optionalValue, quote, shorten } from "../values.ts";

export const command: CheckKind = {
  paid: true,

  bind(spec, source) {
    if (spec.command === undefined) fault('The command check has no "command".', "Name the scorer to run.");
    const value = optionalValue(spec, source, "reference", "expected") ?? null;
    return { ...spec, value, min: spec.min ?? DEFAULT_MIN };
  },

  async grade(check, subject, { caseId, vars, runScorer }) {
    const question = { vars, output: subject.text, value: check.value ?? null };
    const id = `${caseId}:${digest(question).slice(0, 12)}`;
    const reply = await runScorer(String(check.command), { id, ...question });
    const { score, pass = null, reason = null, error = null } = reply;
    const scorer = `The scorer "${check.command}"`;
    if (error !== null) {
      fault(`${scorer} failed: ${shorten(asText(error), 500)}`, "Fix the scorer or the case.");
    }
    if (typeof score !== "number" || score < 0 || score > 1 || (pass !== null && typeof pass !== "boolean")) {
      fault(
        `${scorer} gave no usable score.`,
        `It must give a "score" from 0 to 1, and may add "pass" (true or false), but replied ${quote(reply, 200)}.`,
      );
    }
    const byMin = againstMin(check, "score", score);
    const ownReason = reason === null ? undefined : shorten(asText(reason), 500);
    return {
      score,
      pass: pass ?? byMin.pass,
      reason: ownReason ?? (pass === null ? byMin.reason : `score ${score}`),
    };
  },

  describe: (check) => `passes ${check.command}`,
};
