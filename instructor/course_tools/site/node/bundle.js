// Run esbuild with these JSON options, and with KaTeX's fonts in the one format that is needed.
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
