declare module "*.css";

/** A file of the site, with the size it must have. */
interface Asset {
  path: string;
  size: number;
}

/** Where the build put everything. Paths are relative to the site's root. */
declare const ASSETS: {
  archives: Record<"interpreter" | "library" | "numpy" | "pynn", Asset>;
  mnist: Record<string, Asset>;
  /** The small scripts that start a worker: PyScript's, and ours. */
  starters: Record<"core.js" | "worker" | "boot", Asset>;
  pyodide: string;
  pyodideInfo: object;
};
