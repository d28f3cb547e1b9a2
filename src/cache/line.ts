import { hash } from "node:crypto";
import type { Json } from "../json.ts";

// A line is {"sum":"…","key":"…","at":…,"value":…}. Its head has a fixed shape, so that a large cache
// is indexed without being parsed, and only the lines that are used are checked.
const HEAD = /^\{"sum":"[0-9a-f]{12}","key":"([0-9a-f]{32})","at":(\d{1,15}),"value":/;
const SIGNED_FROM = '{"sum":"0123456789ab",'.length;

export interface Line {
  key: string;
  /** When the value was made, in milliseconds since 1970. */
  at: number;
  text: string;
}

export function writeLine(key: string, at: number, value: unknown): Line {
  return { key, at, text: sign(`"key":"${key}","at":${at},"value":${JSON.stringify(value)}}`) };
}

export function indexLine(text: string): Line | undefined {
  const [, key, at] = HEAD.exec(text) ?? [];
  return key ? { key, at: Number(at), text } : undefined;
}

export function isIntact({ text }: Line): boolean {
  return sign(text.slice(SIGNED_FROM)) === text;
}

export function valueIn({ text }: Line): Json {
  return JSON.parse(text).value;
}

function sign(rest: string): string {
  return `{"sum":"${hash("sha256", rest).slice(0, 12)}",${rest}`;
}
