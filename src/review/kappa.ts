export interface Agreement {
  labels: number;
  /** 0..1 */
  agreement: number;
  /** Cohen's kappa. Null where both gave one and the same verdict throughout, which chance explains. */
  kappa: number | null;
}

export interface VerdictPair {
  person: boolean;
  judge: boolean;
}

export function agreementOf(pairs: VerdictPair[]): Agreement | undefined {
  if (pairs.length === 0) return undefined;
  const share = (holds: (pair: VerdictPair) => boolean) => pairs.filter(holds).length / pairs.length;
  const agreement = share(({ person, judge }) => person === judge);
  const [byPerson, byJudge] = [share(({ person }) => person), share(({ judge }) => judge)];
  const byChance = byPerson * byJudge + (1 - byPerson) * (1 - byJudge);
  return {
    labels: pairs.length,
    agreement,
    kappa: byChance === 1 ? null : (agreement - byChance) / (1 - byChance),
  };
}
