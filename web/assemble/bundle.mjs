// Usage: bundle.mjs SITE ASSETS_JSON. Bundles the page's scripts and styles, and writes index.html.
import { readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { build } from "esbuild";

const [site, assetsJson] = process.argv.slice(2);
const assets = JSON.parse(assetsJson);

/** Bundles one entry point, and returns its script and styles as paths within the site. */
async function bundle(entry, options = {}) {
  const { metafile } = await build({
    entryPoints: [entry],
    outdir: join(site, "app"),
    entryNames: "[name]-[hash]",
    chunkNames: "[name]-[hash]",
    loader: { ".woff2": "file" },
    define: { ASSETS: JSON.stringify(assets) },
    target: ["chrome123", "firefox128", "safari17.5"],
    format: "esm",
    bundle: true,
    minify: true,
    metafile: true,
    logLevel: "warning",
    ...options,
  });
  const [script, output] = Object.entries(metafile.outputs).find(([, o]) => o.entryPoint === entry);
  const inSite = (path) => relative(site, path).replaceAll("\\", "/");
  return {
    script: inSite(script),
    styles: output.cssBundle && inSite(output.cssBundle),
    chunks: output.imports.filter((i) => i.kind === "import-statement").map((i) => inSite(i.path)),
  };
}

assets.boot = (await bundle("src/python/boot.ts")).script;
const main = await bundle("src/main.tsx", { splitting: true });
const head = [
  `<link rel="stylesheet" href="${main.styles}">`,
  `<script type="module" src="${main.script}"></script>`,
  ...main.chunks.map((chunk) => `<link rel="modulepreload" href="${chunk}">`),
];
const page = readFileSync("index.html", "utf8").replace("<!-- bundle -->", head.join("\n    "));
writeFileSync(join(site, "index.html"), page);
