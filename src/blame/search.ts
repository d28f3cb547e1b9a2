/**
 * Whether a broken case passes with these parts undone. Each `sample` is an independent answer, and the same
 * sample always gives the same result. It may throw to end the search; the causes found so far stand.
 */
export type Probe<Part, Case> = (undone: Part[], broken: Case, sample: number) => Promise<boolean>;

export interface Cause<Part, Case> {
  parts: Part[];
  /** With several parts: they harm only `together`, or `each` does. */
  harms?: "together" | "each";
  repaired: Case[];
  tried: number;
}

/** A larger set says no more than "the rewrite did it". */
const MOST_PARTS = 3;
const MOST_MISSES = 3;

/** Finds the smallest sets of parts whose undoing repairs the broken cases, one cause after another. */
export async function* findCauses<Part, Case>(parts: Part[], broken: Case[], probe: Probe<Part, Case>) {
  let unexplained = broken;
  const passedOver = new Set<Case>();
  const found: Cause<Part, Case>[] = [];
  for (let misses = 0; misses < MOST_MISSES; ) {
    const lead = unexplained.find((testCase) => !passedOver.has(testCase));
    if (lead === undefined) return;
    const answers = (undone: Part[], sample: number) => probe(undone, lead, sample);
    const known = await causeOnRetrying(found, answers);
    if (known) {
      known.repaired.push(lead);
      unexplained = unexplained.filter((testCase) => testCase !== lead);
      continue;
    }
    const culprits =
      (await confirmedCulprits(parts, answers, 1)) ?? (await confirmedCulprits(parts, answers, 3));
    if (!culprits) {
      passedOver.add(lead);
      misses++;
      continue;
    }

    const tried = unexplained;
    const results = await Promise.all(
      tried.map((testCase) => testCase === lead || probe(culprits, testCase, 0)),
    );
    unexplained = tried.filter((_, index) => !results[index]);
    const cause: Cause<Part, Case> = {
      parts: culprits,
      harms: culprits.length > 1 ? "each" : undefined,
      repaired: tried.filter((_, index) => results[index]),
      tried: tried.length,
    };
    // Given out before its partners are sought, in case the allowance runs out meanwhile.
    yield cause;
    found.push(cause);
    const partners = culprits.length === 1 ? await partnersOf(culprits, parts, answers) : [];
    if (partners.length > 0) Object.assign(cause, { parts: [...culprits, ...partners], harms: "together" });
  }
}

type Answers<Part> = (undone: Part[], sample: number) => Promise<boolean>;

/** Samples that the search itself never uses, so that luck in the search cannot also confirm it. */
const FRESH = [3, 4];

/** A case that is flaky as well as broken may have failed its one trial by chance, and has no cause of its own. */
async function causeOnRetrying<Part, Case>(found: Cause<Part, Case>[], answers: Answers<Part>) {
  for (const cause of found) {
    for (const sample of [1, 2, ...FRESH]) if (await answers(cause.parts, sample)) return cause;
  }
  return undefined;
}

async function confirmedCulprits<Part>(parts: Part[], answers: Answers<Part>, votes: 1 | 3) {
  // Undoing the only part gives base, which is known to pass.
  if (parts.length === 1) return (await answers(parts, 0)) ? parts : undefined;
  const culprits = await smallestSet(parts, (undone) => majority(answers, undone, votes));
  if (!culprits) return undefined;
  for (const sample of FRESH) if (!(await answers(culprits, sample))) return undefined;
  return culprits;
}

/** The other parts without which the culprit does no harm. */
async function partnersOf<Part>(culprits: Part[], parts: Part[], answers: Answers<Part>): Promise<Part[]> {
  const others = parts.filter((part) => !culprits.includes(part));
  const undoingAllBut = (kept: Part[]) => others.filter((part) => !kept.includes(part));
  if (others.length === 0 || !(await answers(others, 0))) return [];
  const partners = await smallestSet(others, async (kept) => !(await answers(undoingAllBut(kept), 0)));
  for (const partner of partners ?? []) {
    for (const sample of FRESH) if (!(await answers([partner], sample))) return [];
  }
  return partners ?? [];
}

/** Given that `holds` is true of all the items and false of none, bisects for one needed item after another. */
async function smallestSet<Item>(items: Item[], holds: (chosen: Item[]) => Promise<boolean>) {
  const needed: Item[] = [];
  let candidates = items;
  while (needed.length < MOST_PARTS && candidates.length > 0) {
    let [tooFew, enough] = [0, candidates.length];
    while (enough - tooFew > 1) {
      const middle = Math.floor((tooFew + enough) / 2);
      if (await holds([...needed, ...candidates.slice(0, middle)])) enough = middle;
      else tooFew = middle;
    }
    needed.unshift(...candidates.slice(tooFew, enough));
    candidates = candidates.slice(0, tooFew);
    if (await holds(needed)) return needed;
  }
  return undefined;
}

async function majority<Part>(answers: Answers<Part>, undone: Part[], votes: 1 | 3): Promise<boolean> {
  const first = await answers(undone, 0);
  return votes === 1 || first === (await answers(undone, 1)) ? first : answers(undone, 2);
}
