// Builds dist/: the Action and the CLI, with heavy libraries in chunks that load on first use.
import { readFile, rm } from "node:fs/promises";
import { Ajv } from "ajv";
import standaloneCode from "ajv/dist/standalone/index.js";
import { build } from "esbuild";

/** Compiling the config schema here saves every run about 80 ms. */
const configValidators = {
  name: "config-validators",
  setup(bundler) {
    bundler.onResolve({ filter: /^virtual:validators$/ }, ({ path }) => ({ path, namespace: "validators" }));
    bundler.onLoad({ filter: /./, namespace: "validators" }, async () => {
      const schema = JSON.parse(await readFile("schema/prompt-evals.schema.json", "utf8"));
      const ajv = new Ajv({
        allErrors: true,
        verbose: true,
        strict: false,
        code: { source: true, esm: true },
      });
      ajv.addSchema(schema, "config");
      const exported = { validateConfig: "config", validateCheck: "config#/definitions/check" };
      return { contents: standaloneCode(ajv, exported), resolveDir: "." };
    });
  },
};

/** `import source from "./page.ts?inline"` gives a browser bundle of that file as a string. */
const inlineAssets = {
  name: "inline-assets",
  setup(bundler) {
    bundler.onLoad({ filter: /\.(ts|css)$/ }, async ({ path, suffix }) => {
      if (suffix !== "?inline") return undefined;
      const { outputFiles } = await build({ entryPoints: [path], bundle: true, minify: true, write: false });
      return { contents: outputFiles[0].text, loader: "text" };
    });
  },
};

await rm("dist", { recursive: true, force: true });
await build({
  entryPoints: { index: "src/action/main.ts", cli: "src/cli/main.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  platform: "node",
  target: "node20",
  legalComments: "eof",
  // Bundled CommonJS packages call `require` for Node's own modules.
  banner: {
    js: 'import{createRequire as $createRequire}from"node:module";const require=$createRequire(import.meta.url);',
  },
  plugins: [configValidators, inlineAssets],
});
