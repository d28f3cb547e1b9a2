import { appendFileSync, existsSync, lstatSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { decodeText } from "../formats/text.ts";
import { isOutside, outsideFile } from "../git/refusals.ts";
import { repositoryPath } from "../git/working-tree.ts";
import { EvaluationError } from "../problem.ts";
import { keyOf, type Label, parseLabels } from "./labels.ts";

export interface LabelsFile {
  labels: Map<string, Label>;
  /** Writes at once, so that a session that is broken off loses nothing. */
  add(label: Label): void;
}

export function openLabelsFile(root: string, file: string): LabelsFile {
  const path = join(root, file);
  if (onDisk(file, () => leadsOutside(root, path))) throw outsideFile(file);
  const text = existsSync(path)
    ? decodeText(
        onDisk(file, () => readFileSync(path)),
        file,
      )
    : "";
  const labels = parseLabels(text, file);
  let unendedLine = text === "" || text.endsWith("\n") ? "" : "\n";
  return {
    labels,
    add(label) {
      onDisk(file, () => {
        mkdirSync(dirname(path), { recursive: true });
        appendFileSync(path, `${unendedLine}${JSON.stringify(label)}\n`);
      });
      unendedLine = "";
      labels.set(keyOf(label), label);
    },
  };
}

/** The file need not exist yet, so its nearest folder that does decides. A dangling link could lead anywhere. */
function leadsOutside(root: string, path: string): boolean {
  if (existsSync(path)) return isOutside(repositoryPath(realpathSync(root), realpathSync(path)));
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined || leadsOutside(root, dirname(path));
}

function onDisk<T>(file: string, access: () => T): T {
  try {
    return access();
  } catch (error) {
    const message = `Cannot use the labels file: ${(error as Error).message}.`;
    throw new EvaluationError({
      file,
      message,
      help: 'Point the suite\'s "labels" at a file that you can write.',
    });
  }
}
