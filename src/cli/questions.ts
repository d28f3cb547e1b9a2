import { createInterface } from "node:readline";

export interface Questions {
  /** The next line, trimmed; undefined once the input has ended. */
  ask(question: string): Promise<string | undefined>;
  /** Asks until the reply is one of the choices or its first letter. */
  choose<Choice extends string>(question: string, choices: readonly Choice[]): Promise<Choice | undefined>;
  close(): void;
}

/** Reads from a terminal or a pipe. `readline.question` would lose piped lines that arrive before it is asked. */
export function openQuestions(): Questions {
  const reader = createInterface({ input: process.stdin, terminal: false });
  const lines = reader[Symbol.asyncIterator]();

  async function ask(question: string): Promise<string | undefined> {
    process.stdout.write(`${question} `);
    const { value, done } = await lines.next();
    if (done || !process.stdin.isTTY) process.stdout.write("\n");
    return done ? undefined : value.trim();
  }

  async function choose<Choice extends string>(question: string, choices: readonly Choice[]) {
    const menu = choices.map((choice) => `[${choice[0]}]${choice.slice(1)}`).join(", ");
    for (;;) {
      const reply = (await ask(`${question} ${menu}:`))?.toLowerCase();
      const chosen = choices.find((choice) => reply === choice || reply === choice[0]);
      if (reply === undefined || chosen) return chosen;
    }
  }

  return { ask, choose, close: () => reader.close() };
}
