import { type Redact, redactorFor } from "../secrets.ts";
import { type Endpoint, endpointOf, splitModel } from "./endpoint.ts";
import { estimateTokens, mostOutputTokens } from "./estimate.ts";
import { Halt } from "./halt.ts";
import { Lane } from "./lane.ts";
import { Ledger, type Purchase } from "./ledger.ts";
import { loadPricing, type Pricing } from "./prices.ts";
import type { CallerOptions, ChatRequest, Spend } from "./types.ts";

/** What all of a run's calls share. Each part is made when it is first needed: a cached run loads no SDK. */
export class Connections {
  readonly halt = new Halt();
  readonly redact: Redact;
  readonly options: CallerOptions;
  readonly #endpoints = new Map<string, Endpoint>();
  readonly #lanes = new Map<Endpoint, Lane>();
  #pricing: Promise<Pricing> | undefined;
  #ledger: Ledger | undefined;

  constructor(options: CallerOptions) {
    this.options = options;
    this.redact = redactorFor(options.env);
  }

  endpoint(model: string): Endpoint {
    const { provider } = splitModel(model);
    const endpoint = this.#endpoints.get(provider) ?? endpointOf(provider, this.options.env);
    this.#endpoints.set(provider, endpoint);
    return endpoint;
  }

  lane(model: string): Lane {
    const endpoint = this.endpoint(model);
    const lane = this.#lanes.get(endpoint) ?? new Lane(endpoint, this.options, this.halt, this.redact);
    this.#lanes.set(endpoint, lane);
    return lane;
  }

  pricing(): Promise<Pricing> {
    this.#pricing ??= loadPricing(this.options.prices);
    return this.#pricing;
  }

  async ledger(): Promise<Ledger> {
    const pricing = await this.pricing();
    this.#ledger ??= new Ledger(pricing, this.options.budgetUsd, this.halt);
    return this.#ledger;
  }

  async reserve(purchase: Purchase) {
    return (this.#ledger ?? (await this.ledger())).reserve(purchase);
  }

  spend(): Omit<Spend, "cached"> {
    return this.#ledger?.spend() ?? { calls: 0, usd: 0 };
  }
}

export function purchaseOf(request: ChatRequest): Purchase {
  const { model } = request;
  return {
    name: model,
    atMost: () => ({ model, input: estimateTokens(request), output: mostOutputTokens(request) }),
  };
}
