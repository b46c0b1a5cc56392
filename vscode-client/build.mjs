// Bundles the extension and its webview, and builds the server's wheel for them to carry.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const shared = { bundle: true, minify: true, metafile: true, logLevel: "warning" };
const results = await Promise.all([
  build({
    ...shared,
    entryPoints: ["src/extension.ts"],
    platform: "node",
    external: ["vscode"],
    outfile: "dist/extension.js",
  }),
  build({ ...shared, entryPoints: ["src/webview/graph.ts"], outfile: "dist/graph.js" }),
]);

// The bundled libraries' licences ask to travel with their code.
const inputs = results.flatMap((result) => Object.keys(result.metafile.inputs));
const libraries = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
const notices = [...libraries].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((one) => /^licen[cs]e/i.test(one));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, "utf8") : ""}`;
});
writeFileSync("dist/third-party-notices.txt", notices.join("\n\n"));

if (process.argv.includes("--wheel")) {
  const python = process.env.PYTHON ?? (process.platform === "win32" ? "python" : "python3");
  rmSync("server", { recursive: true, force: true });
  execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "server", ".."], {
    stdio: "inherit",
  });
}
