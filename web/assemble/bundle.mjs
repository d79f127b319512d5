// Usage: bundle.mjs SITE ASSETS_JSON. Bundles the page's scripts and styles, then writes index.html
// and the service worker, which between them name every other file.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { build } from "esbuild";

const [site, assetsJson] = process.argv.slice(2);
const assets = JSON.parse(assetsJson);

const inSite = (path) => relative(site, resolve(path)).replaceAll("\\", "/");
const read = (path) => readFileSync(join(site, path));
const hash = (content) => `sha256-${createHash("sha256").update(content).digest("base64")}`;

const COMMON = {
  target: ["chrome123", "firefox128", "safari17.5"],
  bundle: true,
  minify: true,
  logLevel: "warning",
};

/** Bundles a module into app/, and returns the paths of its script, styles and first chunks. */
async function bundle(entry, splitting) {
  const { metafile } = await build({
    ...COMMON,
    entryPoints: [entry],
    outdir: join(site, "app"),
    entryNames: "[name]-[hash]",
    chunkNames: "[name]-[hash]",
    loader: { ".woff2": "file" },
    define: { ASSETS: JSON.stringify(assets) },
    format: "esm",
    splitting,
    metafile: true,
  });
  const [script, output] = Object.entries(metafile.outputs).find(([, o]) => o.entryPoint === entry);
  return {
    script: inSite(script),
    styles: output.cssBundle && inSite(output.cssBundle),
    chunks: output.imports.filter((i) => i.kind === "import-statement").map((i) => inSite(i.path)),
  };
}

async function plainScript(entry, define) {
  const { outputFiles } = await build({ ...COMMON, entryPoints: [entry], define, write: false });
  return outputFiles[0].text;
}

const { script: boot } = await bundle("src/python/boot.ts", false);
assets.starters.boot = { path: boot, size: read(boot).length };
const main = await bundle("src/main.tsx", true);
const guard = await plainScript("src/shell/guard.ts");
const head = [
  `<script>${guard}</script>`,
  `<link rel="stylesheet" href="${main.styles}" integrity="${hash(read(main.styles))}">`,
  `<script type="module" src="${main.script}" integrity="${hash(read(main.script))}"></script>`,
  ...main.chunks.map((chunk) => `<link rel="modulepreload" href="${chunk}">`),
];
const page = readFileSync("index.html", "utf8")
  .replace("GUARD_HASH", hash(guard))
  .replace("<!-- bundle -->", () => head.join("\n    "));
writeFileSync(join(site, "index.html"), page);

// MNIST is not part of a release: the page stores it when it is first fetched. The first style
// sheet holds every view's styles, so the views' own are never asked for.
const unused = (url) => /^(\.|mnist\/)/.test(url) || (url.endsWith(".css") && url !== main.styles);
const release = readdirSync(site, { recursive: true })
  .map((name) => name.replaceAll("\\", "/"))
  .filter((url) => statSync(join(site, url)).isFile() && !unused(url))
  .sort()
  .map((url) => ({
    url,
    integrity: hash(read(url)),
    revision: url.includes("/") ? null : hash(read(url)), // in folders, names hold their hashes
  }));
const define = { RELEASE: JSON.stringify(release), "process.env.NODE_ENV": '"production"' };
writeFileSync(join(site, "sw.js"), await plainScript("src/offline/sw.ts", define));
