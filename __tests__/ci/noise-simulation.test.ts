import { describe, expect, test } from "vitest";
import { modelsFrom, PULL_REQUESTS, simulate } from "../../bench/noise-simulation.ts";
import { PUBLIC_DATA } from "../harness/process.ts";

describe.each(modelsFrom(PUBLIC_DATA))("100 cases on the $name model", (model) => {
  // Damage to graded scores is caught so surely that few trials show it.
  const damagingTrials = model.name === "recorded" ? 1000 : 200;

  test("a harmless PR is blocked at most 1% of the time, for at most 1.5 times the calls", async () => {
    const { blocked, calls, covered } = await simulate(
      { model, size: 100, edit: PULL_REQUESTS.harmless },
      2000,
    );
    expect(blocked).toBeLessThanOrEqual(0.01);
    expect(calls).toBeLessThanOrEqual(1.5);
    expect(covered).toBeGreaterThanOrEqual(0.95);
  });

  test.each([
    ["sixBroken", 0.99],
    ["tenPointsThinly", 0.9],
  ] as const)("%s is caught at least %d of the time", async (name, target) => {
    const { blocked, covered } = await simulate(
      { model, size: 100, edit: PULL_REQUESTS[name] },
      damagingTrials,
    );
    expect(blocked).toBeGreaterThanOrEqual(target);
    expect(covered).toBeGreaterThanOrEqual(0.92);
  });

  test.each([0, 1, 6])(
    "a recorded night with %i more answers a case is no cause of false alarms",
    async (baseDraws) => {
      const { blocked } = await simulate({ model, size: 100, edit: PULL_REQUESTS.harmless, baseDraws }, 500);
      expect(blocked).toBeLessThanOrEqual(0.01);
    },
  );
});
