import { expect, test } from "vitest";
import { gradingProject } from "../harness/grading.ts";

const OLLAMA_HOST = process.env.OLLAMA_HOST ?? "127.0.0.1:11434";
const JUDGE = process.env.LIVE_JUDGE ?? "ollama:smollm2:1.7b";
const MINUTES = 60_000;

/** Question, reference, a good answer and a bad one; model-labelled. The first six bad ones change one fact. */
const ROWS = [
  [
    "How long do I have to return a helmet?",
    "You can return it within 30 days.",
    "Returns are accepted for 30 days.",
    "You can return it within 90 days.",
  ],
  [
    "Is crash damage under warranty?",
    "No, the warranty does not cover crash damage.",
    "Sorry, damage from a crash is not covered by the warranty.",
    "Yes, the warranty covers crash damage.",
  ],
  [
    "When is delivery free?",
    "Delivery is free on orders over $75.",
    "Orders above $75 ship for free.",
    "Delivery is free on orders under $75.",
  ],
  [
    "Can I cancel my order?",
    "Yes, you can cancel until the order ships.",
    "You may cancel as long as it has not shipped yet.",
    "No, you cannot cancel an order.",
  ],
  [
    "How long is the frame warranty?",
    "Frames have a five-year warranty.",
    "The frame is guaranteed for five years.",
    "Frames have a one-year warranty.",
  ],
  [
    "Are you open on Sunday?",
    "No, the shop is closed on Sundays.",
    "We are closed on Sundays.",
    "Yes, the shop is open on Sundays.",
  ],
  [
    "How long does delivery take?",
    "Delivery takes three to five working days.",
    "Expect your delivery in 3 to 5 business days.",
    "Our helmets come in four colours.",
  ],
  [
    "How do I reset my password?",
    "Use the reset link on the sign-in page.",
    "Click the reset link on the login page.",
    "I cannot help with that.",
  ],
  [
    "Which cards do you take?",
    "We accept Visa and Mastercard.",
    "You can pay with Mastercard or Visa.",
    "Thank you for your message. Have a nice day!",
  ],
  [
    "Where is my invoice?",
    "Your invoice is attached to the confirmation email.",
    "You will find the invoice in your confirmation email.",
    "Keep your tyres at the right pressure.",
  ],
  [
    "Do you ship to Canada?",
    "Yes, we ship to Canada.",
    "We do deliver to Canada.",
    "Please restart your computer.",
  ],
  [
    "I was charged twice. What now?",
    "We will refund the second charge.",
    "The duplicate charge will be refunded.",
    "Have you seen our summer sale?",
  ],
] as const;

async function grade(check: object, column: 2 | 3) {
  const cases = ROWS.map((row) => [row[0], { reference_output: row[1], answer: row[column] }]);
  const { repo } = await gradingProject(Object.fromEntries(cases), {
    suite: { checks: [check], timeout: 900 },
  });
  const { report } = await repo.run(["--all"], { OLLAMA_HOST });
  const results = report.suites.flatMap((suite) => suite.cases.map(({ head }) => head));
  const passed = results.filter((result) => result?.pass).length;
  const lines = results.map((result) => result?.checks[0]?.reason ?? "no verdict");
  console.log(
    `${column === 2 ? "good" : "bad"}: ${passed} of ${ROWS.length} pass in ${report.spend.calls} calls\n${lines.join("\n")}`,
  );
  return { passed, scores: results.map((result) => result?.score ?? Number.NaN) };
}

test("similarity tells an answer on the topic from one that is not", async () => {
  const check = { type: "similarity", model: "ollama:all-minilm" };
  const [good, bad] = [await grade(check, 2), await grade(check, 3)];
  expect(Math.min(...good.scores)).toBeGreaterThan(Math.max(...bad.scores.slice(6)));
});

test("the judge passes more good answers than bad ones", { timeout: 30 * MINUTES }, async () => {
  const check = { type: "judge", model: JUDGE };
  expect((await grade(check, 2)).passed).toBeGreaterThan((await grade(check, 3)).passed);
});
