import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** Imports a module of src/ that needs no running VS Code. Node.js 20 cannot read TypeScript by itself. */
export async function load(name) {
  const source = fileURLToPath(new URL(`../../src/${name}.ts`, import.meta.url));
  const options = { bundle: true, write: false, format: "esm", platform: "node" };
  const { outputFiles } = await build({ ...options, entryPoints: [source] });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}
