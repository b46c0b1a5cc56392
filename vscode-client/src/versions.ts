// Choose a moment in history by its time and message.
import { type QuickPickItem, window } from "vscode";
import type { App } from "./app";
import { stop } from "./messages";
import type { Version } from "./verbs";
import { plain, shorten, time } from "./words";

/** A block, a note or a whole workspace, as the server's arguments. */
export interface Scope {
  workspace?: string;
  file?: string;
  node_id?: string;
}

export function nameOf(scope: Scope): "block" | "note" | "workspace" {
  return scope.node_id ? "block" : scope.file ? "note" : "workspace";
}

const PAGE = 100;

interface Choice extends QuickPickItem {
  version?: Version;
  /** The run of saves that this choice opens. */
  run?: number;
}

/** `skip` leaves out that many of the newest. With `run`, the saves of that run are offered. */
export async function pickVersion(app: App, title: string, scope: Scope, skip = 0, run?: number): Promise<Version> {
  for (let limit = PAGE; ; limit *= 5) {
    const { versions, has_more } = await app.server.call("editor.versions", { ...scope, run, limit });
    const items = versions.flatMap((version, at): Choice[] => {
      const choice = {
        label: plain(version.title),
        description: plain(`${time(version.created_at)} · ${version.author}`),
        detail: scope.node_id && plain(shorten(version.new ?? "(removed)", 160)),
        version,
      };
      const opener = { label: `$(list-tree) Each of the ${version.saves} saves…`, run: version.snapshot_id };
      return [...(at < skip ? [] : [choice]), ...(version.saves > 1 ? [opener] : [])];
    });
    if (!items.length) {
      stop(versions.length ? "There is no earlier version yet." : `This ${nameOf(scope)} has not been saved yet.`);
    }
    const older: Choice[] = has_more ? [{ label: "$(history) Older…" }] : [];
    const options = {
      title,
      placeHolder: "Filter by message, time or author",
      matchOnDescription: true,
      matchOnDetail: true,
    };
    const chosen = (await window.showQuickPick([...items, ...older], options)) ?? stop();
    if (chosen.run) {
      return pickVersion(app, title, scope, 0, chosen.run);
    }
    if (chosen.version) {
      return chosen.version;
    }
  }
}
