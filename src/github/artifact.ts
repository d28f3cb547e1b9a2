import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { dirname } from "node:path";
import { DefaultArtifactClient } from "@actions/artifact";
import { within } from "./deadline.ts";
import { runUrl } from "./trigger.ts";

const SECONDS_TO_START = 8;
const SLOWEST_BYTES_PER_SECOND = 1_000_000;

/** Gives the address of the uploaded file. */
export async function uploadArtifact(title: string, file: string): Promise<string> {
  // A name can be used once in a run, and its attempts and matrix jobs share a run.
  const name = `${title.replace(/[^\w.]+/g, "-").replace(/-$/, "")}-${randomUUID().slice(0, 8)}`;
  const seconds = SECONDS_TO_START + Math.floor(statSync(file).size / SLOWEST_BYTES_PER_SECOND);
  const { id } = await within(
    seconds,
    new DefaultArtifactClient().uploadArtifact(name, [file], dirname(file)),
  );
  return `${runUrl()}/artifacts/${id}`;
}
