// Installs the wheel that the extension carries into a Python environment of its own.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type CancellationToken, type ExtensionContext, type OutputChannel, ProgressLocation, window } from "vscode";
import { stop } from "./messages";
import { EXECUTABLE_SUFFIX, isExecutable, onPath } from "./program";

const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const NO_PYTHON =
  "remind-ls needs Python 3.11 or later, and there is none on the PATH. Install it from python.org or with your " +
  "package manager and restart VS Code, or set remind.path to a remind-ls that you have installed.";
const ABANDONED_AFTER_MS = 30_000;

export class PrivateCopy {
  private readonly storage: string;
  private readonly folder: string;
  private readonly stamp: string;

  constructor(
    private readonly context: ExtensionContext,
    private readonly log: OutputChannel,
  ) {
    this.storage = context.globalStorageUri.fsPath;
    this.folder = join(this.storage, "server");
    this.stamp = join(this.storage, "installed");
  }

  get program(): string {
    return this.inside("remind-ls");
  }

  /** Whether the person has agreed to a copy before, so that a new version needs no asking. */
  get wasInstalled(): boolean {
    return existsSync(this.stamp);
  }

  get isCurrent(): boolean {
    // The environment's Python is a link, which an upgrade of the system can break.
    const isWhole = isExecutable(this.program) && isExecutable(this.inside("python"));
    return this.wasInstalled && isWhole && readFileSync(this.stamp, "utf8") === this.digest();
  }

  async install(): Promise<void> {
    mkdirSync(this.storage, { recursive: true });
    const options = { location: ProgressLocation.Notification, title: "Installing remind-ls", cancellable: true };
    await window.withProgress(options, async (progress, token) => {
      const say = (message: string) => progress.report({ message });
      const release = await this.lock(say, token);
      try {
        if (!this.isCurrent) {
          await this.build(say, token);
        }
      } finally {
        release();
      }
    });
  }

  private async build(say: (message: string) => void, token: CancellationToken): Promise<void> {
    const python = this.inside("python");
    if (!(this.wasInstalled && isExecutable(python))) {
      say("looking for Python");
      const base = await this.findPython(token);
      say("making an environment");
      await this.run(base, ["-m", "venv", "--clear", this.folder], token);
    }
    const pip = ["-m", "pip", "install", "--disable-pip-version-check", "--no-input", this.wheel()];
    await this.run(python, pip, token, (output) => {
      const fetching = /^Collecting ([\w.-]+)/m.exec(output)?.[1];
      if (fetching || output.includes("Installing collected")) {
        say(fetching ? `fetching ${fetching}` : "unpacking");
      }
    });
    if (this.wasInstalled) {
      // pip leaves another build of the same version in place.
      await this.run(python, [...pip, "--force-reinstall", "--no-deps"], token);
    }
    writeFileSync(this.stamp, this.digest());
  }

  /** After an update, every open window comes here at once. */
  private async lock(say: (message: string) => void, token: CancellationToken): Promise<() => void> {
    const path = join(this.storage, "installing");
    while (!token.isCancellationRequested) {
      if (Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > ABANDONED_AFTER_MS) {
        rmSync(path, { recursive: true, force: true });
      }
      if (mkdirSync(path, { recursive: true })) {
        const beat = setInterval(() => existsSync(path) && utimesSync(path, new Date(), new Date()), 2000);
        return () => {
          clearInterval(beat);
          rmSync(path, { recursive: true, force: true });
        };
      }
      say("waiting for another window");
      await new Promise((resolve) => setTimeout(resolve, 500));
    }
    stop();
  }

  private async findPython(token: CancellationToken): Promise<string> {
    for (const python of PYTHONS.flatMap((name) => onPath(name) ?? [])) {
      try {
        await this.run(python, ["-c", "import sys; sys.exit(sys.version_info < (3, 11))"], token);
        return python;
      } catch {
        if (token.isCancellationRequested) {
          stop();
        }
      }
    }
    throw new Error(NO_PYTHON);
  }

  private run(python: string, args: string[], token: CancellationToken, onOutput?: (text: string) => void) {
    this.log.appendLine([python, ...args].join(" "));
    return new Promise<void>((resolve, reject) => {
      // Isolated, so that nothing is imported from the current folder or PYTHONPATH.
      const child = spawn(python, ["-I", "-u", ...args], { cwd: this.storage, windowsHide: true });
      const cancelling = token.onCancellationRequested(() => child.kill());
      let output = "";
      for (const stream of [child.stdout, child.stderr]) {
        stream.setEncoding("utf8").on("data", (text: string) => {
          output += text;
          this.log.appendLine(text.trimEnd());
          onOutput?.(text);
        });
      }
      child.on("error", reject).on("close", (status) => {
        cancelling.dispose();
        const cause = /^.*(?:ERROR:|apt install).*$/m.exec(output)?.[0] ?? output.trim().split("\n").at(-1);
        const reason = token.isCancellationRequested ? "it was cancelled" : cause?.trim();
        status === 0 ? resolve() : reject(new Error(`remind-ls was not installed: ${reason}`));
      });
    });
  }

  private inside(name: string): string {
    return join(this.folder, process.platform === "win32" ? "Scripts" : "bin", name + EXECUTABLE_SUFFIX);
  }

  private wheel(): string {
    const folder = this.context.asAbsolutePath("server");
    const name = existsSync(folder) && readdirSync(folder).find((one) => one.endsWith(".whl"));
    if (!name) {
      throw new Error("This build of the extension carries no server; set remind.path");
    }
    return join(folder, name);
  }

  private digest(): string {
    return createHash("sha256").update(readFileSync(this.wheel())).digest("hex");
  }
}
