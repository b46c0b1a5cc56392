// Keeps the text of each editable comparison in a file, so that a reload or a crash does not lose it.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ExtensionContext } from "vscode";

export interface Draft {
  /** The two sides, so that a tab which VS Code restores can be filled again. */
  uris: string[];
  text: string;
  /** What the comparison is made from. */
  origin: unknown;
}

export class Drafts {
  private readonly folder: string;

  constructor(context: ExtensionContext) {
    this.folder = join((context.storageUri ?? context.globalStorageUri).fsPath, "drafts");
  }

  all(): Draft[] {
    mkdirSync(this.folder, { recursive: true });
    const names = readdirSync(this.folder).filter((name) => name.endsWith(".json"));
    return names.map((name) => JSON.parse(readFileSync(join(this.folder, name), "utf8")));
  }

  keep(id: string, draft: Draft): void {
    const temporary = join(this.folder, `${id}.tmp`);
    writeFileSync(temporary, JSON.stringify(draft), { mode: 0o600 });
    renameSync(temporary, join(this.folder, `${id}.json`));
  }

  drop(id: string): void {
    rmSync(join(this.folder, `${id}.json`), { force: true });
  }
}
