import type { SuiteConfig } from "../config/types.ts";
import type { Expectations } from "../dataset/case.ts";
import type { Json, JsonObject } from "../json.ts";
import type { Source } from "./contract.ts";

type Key = keyof Expectations;

/** Hands out a case's keys to its checks, and remembers which were taken. */
export class CaseKeys {
  private readonly taken = new Set<Key>();
  private readonly takenFields = new Set<string>();

  constructor(private readonly expects: Expectations) {}

  isUnread(key: Key): boolean {
    return !this.taken.has(key) && this.read(key) !== undefined;
  }

  take(key: Key): Json | undefined {
    this.taken.add(key);
    return this.read(key);
  }

  takeField(field: string): Json | undefined {
    const { fields = {} } = this.expects;
    this.takenFields.add(field);
    return Object.hasOwn(fields, field) ? fields[field] : undefined;
  }

  private read(key: Key): Json | undefined {
    if (key !== "fields") return this.expects[key];
    const left = Object.entries(this.expects.fields ?? {}).filter(([field]) => !this.takenFields.has(field));
    return left.length > 0 ? Object.fromEntries(left) : undefined;
  }
}

/** One check's view of a case. A check that never consults the case is the same for all of them. */
export class CaseSource implements Source {
  wasConsulted = false;

  constructor(
    readonly suite: SuiteConfig,
    readonly readData: Source["readData"],
    private readonly vars: JsonObject,
    private readonly keys: CaseKeys,
  ) {}

  variables(): string[] {
    this.wasConsulted = true;
    return [this.vars, this.suite.vars, this.suite.varFiles].flatMap(Object.keys);
  }

  take(...keys: Key[]): Json | undefined {
    this.wasConsulted = true;
    for (const key of keys) {
      const value = this.keys.take(key);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  takeField(field: string): Json | undefined {
    this.wasConsulted = true;
    return this.keys.takeField(field);
  }
}
