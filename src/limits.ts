/** Input past these is refused at once. docs/limits.md lists them. */
export const LIMITS = {
  fileBytes: 100 * 1024 * 1024,
  promptBytes: 10 * 1024 * 1024,
  casesPerSuite: 200_000,
  valuesPerFile: 5_000_000,
  answerChars: 1_000_000,
  nestingDepth: 100,
  /** Characters that a YAML file may stand for once its aliases are written out. */
  expandedYamlChars: 200_000_000,
} as const;
