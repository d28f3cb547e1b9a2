// Loaded as one, because each lazy import splits the bundle further and so slows the start of `run`.
export { audit } from "./audit.ts";
export { demo } from "./demo.ts";
export { drift } from "./drift.ts";
export { generate } from "./generate.ts";
export { init } from "./init.ts";
export { plan } from "./plan.ts";
export { promote } from "./promote.ts";
export { review } from "./review.ts";
