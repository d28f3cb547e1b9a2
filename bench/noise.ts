// Prints the tables of docs/noise.md.
import { modelsFrom, type Outcome, PULL_REQUESTS, simulate } from "./noise-simulation.ts";

const SIZES = [20, 50, 100, 200];
const TRIALS = Number(process.env.TRIALS ?? 2000);

const percent = (share: number) => `${(share * 100).toFixed(1)}%`;
const printRow = (cells: (string | number)[]) => console.log(`| ${cells.join(" | ")} |`);

function printHeader(names: string[]) {
  printRow(names);
  printRow(names.map(() => "---"));
}

const rows: { label: (string | number)[]; outcomes: Outcome[] }[] = [];
for (const model of modelsFrom(process.env.PUBLIC_DATA ?? "../shared/data")) {
  for (const size of SIZES) {
    const outcomes: Outcome[] = [];
    for (const edit of Object.values(PULL_REQUESTS))
      outcomes.push(await simulate({ model, size, edit }, TRIALS));
    rows.push({ label: [model.name, size], outcomes });
  }
}

printHeader([
  "model",
  "cases",
  "gate",
  "harmless: blocked",
  "six broken: caught",
  "ten points thinly: caught",
]);
for (const { label, outcomes } of rows) {
  printRow([...label, "**prompt-evals**", ...outcomes.map(({ blocked }) => `**${percent(blocked)}**`)]);
  printRow(["", "", "plain limit", ...outcomes.map(({ plainLimit }) => percent(plainLimit))]);
  printRow(["", "", "McNemar", ...outcomes.map(({ mcNemar }) => percent(mcNemar))]);
}

console.log();
printHeader(["model", "cases", "calls", "warned", "interval holds the truth"]);
for (const { label, outcomes } of rows) {
  const each = (show: (outcome: Outcome) => string) => outcomes.map(show).join(" / ");
  printRow([
    ...label,
    each(({ calls }) => `${calls.toFixed(2)}×`),
    each(({ warned }) => percent(warned)),
    each(({ covered }) => percent(covered)),
  ]);
}
