/** What Python takes for whitespace. JavaScript's `\s` adds U+FEFF and lacks five control characters. */
export const SPACE = String.raw`\t-\r\x1c-\x1f\x85\p{Z}`;
const IS_SPACE = new RegExp(`[${SPACE}]`, "u");

/** `str.strip`, `lstrip` and `rstrip`. A pattern anchored at the end would take quadratic time. */
export function strip(text: string, sides = { start: true, end: true }): string {
  let [start, end] = [0, text.length];
  while (sides.start && start < end && IS_SPACE.test(text.charAt(start))) start++;
  while (sides.end && start < end && IS_SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}
