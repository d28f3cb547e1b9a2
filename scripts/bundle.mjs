// Builds dist/: the Action and the CLI, with heavy libraries in chunks that load on first use.
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { isBuiltin } from "node:module";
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
        inlineRefs: false,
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

/** An `import` of one of Node's modules runs all its lazy getters; that of node:http loads a second HTTP client. */
const requiredBuiltins = {
  name: "required-builtins",
  setup(bundler) {
    bundler.onResolve({ filter: /^[\w:/]+$/ }, ({ path, kind }) =>
      kind === "import-statement" && isBuiltin(path) ? { path, namespace: "builtin" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = require("${path}");`,
    }));
  },
};

/** @actions/core and @actions/github import undici, which takes long to start and is seldom called. */
const lazyUndici = {
  name: "lazy-undici",
  setup(bundler) {
    bundler.onResolve({ filter: /^undici$/ }, ({ path, namespace }) =>
      namespace === "lazy" ? undefined : { path, namespace: "lazy" },
    );
    bundler.onLoad({ filter: /./, namespace: "lazy" }, () => ({
      contents: `export const fetch = (...request) => require("undici").fetch(...request);
        export function ProxyAgent(options) { return new (require("undici").ProxyAgent)(options); }`,
      resolveDir: ".",
    }));
  },
};

await rm("dist", { recursive: true, force: true });
const { metafile } = await build({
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
  metafile: true,
  // Bundled CommonJS packages call `require` for Node's own modules.
  banner: {
    js: 'import{createRequire as $createRequire}from"node:module";const require=$createRequire(import.meta.url);',
  },
  plugins: [configValidators, inlineAssets, requiredBuiltins, lazyUndici],
});

// The bundled packages' licences ask that their notices travel with their code.
const packages = Object.keys(metafile.inputs).flatMap(
  (path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
const notices = await Promise.all([...new Set(packages)].sort().map(noticeOf));
await writeFile("dist/licenses.txt", notices.join("\n\n"));

async function noticeOf(folder) {
  const { name, license } = JSON.parse(await readFile(`${folder}/package.json`, "utf8"));
  const file = (await readdir(folder)).sort().find((entry) => /^licen[cs]e/i.test(entry));
  const text = file ? await readFile(`${folder}/${file}`, "utf8") : "";
  return `== ${name} (${license})\n\n${text.replaceAll("\r", "").trim()}\n`;
}
