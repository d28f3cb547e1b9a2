// Modules that scripts/bundle.mjs generates.

declare module "virtual:validators" {
  import type { ValidateFunction } from "ajv";
  export const validateConfig: ValidateFunction;
  export const validateCheck: ValidateFunction;
}

declare module "*?inline" {
  const source: string;
  export default source;
}
