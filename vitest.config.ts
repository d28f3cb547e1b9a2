import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // `ci/` needs Ruby, Python, Chromium, act or the public data; `live/` needs a real model.
    include: [`__tests__/${process.env.TEST_FOLDER ?? "."}/*.test.ts`],
    // The tests mostly wait for other processes.
    maxWorkers: 3,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
