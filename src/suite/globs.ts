import picomatch from "picomatch";

const GLOB_CHARACTERS = /[*?[{]/;

export function isGlob(pattern: string): boolean {
  return pattern.startsWith("!") || GLOB_CHARACTERS.test(pattern);
}

/** A plain path matches itself and, as a folder, all below it. A pattern that starts with `!` excludes. */
export function matcherOf(patterns: string[]): (path: string) => boolean {
  const included = patterns.filter((pattern) => !pattern.startsWith("!")).map(matcherOfOne);
  const excluded = patterns
    .filter((pattern) => pattern.startsWith("!"))
    .map((pattern) => matcherOfOne(pattern.slice(1)));
  return (path) => included.some((matches) => matches(path)) && !excluded.some((matches) => matches(path));
}

function matcherOfOne(pattern: string): (path: string) => boolean {
  if (pattern === ".") return () => true;
  if (isGlob(pattern)) return picomatch(pattern, { dot: true });
  return (path) => path === pattern || path.startsWith(`${pattern}/`);
}
