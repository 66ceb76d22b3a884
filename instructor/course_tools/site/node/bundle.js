// Runs esbuild with the JSON options on standard input. Of KaTeX's fonts it keeps only WOFF2.
import { json } from "node:stream/consumers";
import { build } from "esbuild";

await build({
  bundle: true,
  minify: true,
  charset: "utf8",
  target: ["chrome111", "firefox115", "safari16.4"],
  loader: { ".woff2": "file" },
  external: ["*.woff", "*.ttf"],
  assetNames: "fonts/[name]-[hash]",
  logLevel: "error",
  ...(await json(process.stdin)),
}).catch(() => process.exit(1));
