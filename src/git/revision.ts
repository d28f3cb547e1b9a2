/** Read access to one side's files. Paths are relative to the repository root, with forward slashes. */
export interface Files {
  /** Follows symlinks inside the repository. Throws an EvaluationError for a missing, outside or oversized file. */
  read(path: string): Promise<Buffer>;
}

/** One side of the comparison: a commit, the index or the working tree. */
export interface Revision extends Files {
  /** For the index and the working tree, the commit that they stand on; null before the first commit. */
  commit: string | null;
  /** Whether the files differ from `commit`. */
  edited: boolean;
  paths: string[];
  /** Equal ids mean equal content. Null for a file that does not exist. */
  idOf(path: string): Promise<string | null>;
  /** Changes whenever any file does. */
  treeId(): Promise<string>;
  /** A folder that holds these files, for commands. `remove` never touches the user's own checkout. */
  checkOut(): Promise<{ root: string; remove(): Promise<void> }>;
}

export interface Revisions {
  head: Revision;
  /** Null where there is nothing to compare with: every suite runs, against absolute gates. */
  base: Revision | null;
  /** Of the config, relative to the repository root. */
  configPath: string;
}
