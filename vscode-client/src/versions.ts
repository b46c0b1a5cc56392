// Choose a moment in history by its time and message.
import { type QuickPickItem, window } from "vscode";
import type { App } from "./app";
import { stop } from "./messages";
import type { Version } from "./protocol";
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

/** `skip` leaves out that many of the newest. */
export async function pickVersion(app: App, title: string, scope: Scope, skip = 0): Promise<Version> {
  for (let limit = PAGE; ; limit *= 5) {
    const { versions, has_more } = await app.server.call("editor.versions", { ...scope, limit });
    if (versions.length <= skip) {
      stop(versions.length ? "There is no earlier version yet." : `This ${nameOf(scope)} has not been saved yet.`);
    }
    const items: (QuickPickItem & { version?: Version })[] = versions.slice(skip).map((version) => ({
      label: plain(version.title),
      description: plain(`${time(version.created_at)} · ${version.author}`),
      detail: scope.node_id && plain(shorten(version.new ?? "(removed)", 160)),
      version,
    }));
    const chosen = await window.showQuickPick(has_more ? [...items, { label: "$(history) Older…" }] : items, {
      title,
      placeHolder: "Filter by message, time or author",
      matchOnDescription: true,
      matchOnDetail: true,
    });
    const { version } = chosen ?? stop();
    if (version) {
      return version;
    }
  }
}
