import { expect, test } from "vitest";
import { digest } from "../src/json.ts";
import { configWith, labeller, labellingProject, promptThatBreaks } from "./harness/labelling.ts";
import { headAnswers, REWORDED } from "./harness/outcomes.ts";
import { PASSING_FAULTS } from "./harness/passing-faults.ts";

const FAULT_SHARE = 0.2;
const SIGNALS = ["SIGKILL", "SIGTERM", "SIGINT"] as const;
/** SOAK_SEEDS=40 soaks for longer. */
const SEEDS = Array.from({ length: Number(process.env.SOAK_SEEDS ?? 4) }, (_, seed) => seed);

/** A number in 0..1 that depends on its arguments alone, so that the order of calls cannot change it. */
const chance = (...parts: unknown[]) => Number.parseInt(digest(parts).slice(0, 8), 16) / 2 ** 32;

test.each(SEEDS)(
  "seed %i: faults, kills and restarts end in a clean run's verdict or an error",
  async (seed) => {
    const attempts = new Map<string, number>();
    const storm = { isOn: false, faults: 0, callsToKill: -1, kill: () => {} };
    const config = configWith({}, { model: seed % 4 < 2 ? "acme:large" : "anthropic:large", timeout: 1 });
    const { repo } = await labellingProject({ "prompt-evals.yml": config }, (call) => {
      if (!storm.isOn) return labeller(call);
      if (storm.callsToKill-- === 0) storm.kill();
      const attempt = (attempts.get(call.text) ?? 0) + 1;
      attempts.set(call.text, attempt);
      const fault =
        PASSING_FAULTS[Math.floor((chance(seed, call.text, attempt) / FAULT_SHARE) * PASSING_FAULTS.length)];
      if (fault) storm.faults++;
      return fault ? fault(call) : labeller(call);
    });
    repo.commit(seed % 2 === 0 ? REWORDED : { "prompt.md": promptThatBreaks(4) });
    const clean = await repo.run(["--no-cache"]);
    expect(clean.code).toBe(seed % 2);

    storm.isOn = true;
    for (const signal of SIGNALS) {
      const { child, finished } = repo.start(["run", "--base", "main"]);
      storm.callsToKill = Math.floor((chance(seed, signal) * clean.report.spend.calls) / 2);
      storm.kill = () => void child.kill(signal);
      expect([clean.code, 2, null]).toContain((await finished).code);
    }
    storm.callsToKill = -1;
    let last = await repo.run();
    // One call in thousands fails all its attempts. That is an error, and a restart must recover from it.
    if (last.code === 2) last = await repo.run();

    expect(storm.faults).toBeGreaterThan(0);
    expect([last.code, last.report.verdict]).toEqual([clean.code, clean.report.verdict]);
    expect(headAnswers(last.report)).toEqual(headAnswers(clean.report));
    expect(last.report.suites[0]?.gates).toEqual(clean.report.suites[0]?.gates);
  },
);
