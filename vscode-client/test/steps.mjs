// What tests/editors/test_vscode.py hands over, and steps that share one window.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { Window } from "./window.mjs";

const { SCRATCH, CODE_SERVER, CHROMIUM, PYTHON, NOTES } = process.env;
const run = promisify(execFile);

export const scratch = SCRATCH;
export const python = PYTHON;
export const server = join(dirname(PYTHON), "remind-ls");
export const folder = NOTES ?? join(scratch, "notes");
export const programs = join(scratch, "programs");
export const user = new Window();

export function write(files, mode) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof text === "string" ? text : JSON.stringify(text), { mode });
  }
}

export function putOnPath(program, name) {
  symlinkSync(realpathSync(program), join(programs, name));
}

/** Makes `programs` a PATH that has only what code-server's launcher needs. */
export function withShellOnly() {
  mkdirSync(programs);
  for (const name of ["sh", "bash", "dirname", "readlink", "realpath", "uname"]) {
    putOnPath(["/bin", "/usr/bin"].map((one) => join(one, name)).find(existsSync), name);
  }
}

/** The command line, as a script or another editor would use it beside this one. */
export async function shell(...words) {
  return JSON.parse((await run(server, [...words, "--json"], { cwd: folder })).stdout);
}

/** One call of an agent, over MCP. */
export async function agent(tool, parameters) {
  return (await run(python, ["../tests/editors/agent_call.py", folder, tool, JSON.stringify(parameters)])).stdout;
}

export function inOneWindow(prepare) {
  const places = { codeServer: CODE_SERVER, browser: CHROMIUM, vsix: resolve("remind-ls.vsix"), scratch, folder };
  before(async () => user.start({ ...places, ...(await prepare()) }));
  after(() => user.stop());
  process.once("SIGTERM", () => user.stop().finally(() => process.exit(1)));
}

let hasFailed = false;

/** After a failure the window is in no known state, and each later step would only wait out its patience. */
export function step(name, body) {
  test(name, async (context) => {
    if (hasFailed) {
      return context.skip("an earlier step failed");
    }
    try {
      await body();
    } catch (error) {
      hasFailed = true;
      await user.page?.screenshot({ path: join(scratch, "failure.png") });
      console.log(`The window is shown in ${join(scratch, "failure.png")}`);
      throw error;
    }
  });
}
