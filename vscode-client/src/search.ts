import { window } from "vscode";
import type { App } from "./app";
import { type Found, find } from "./finder";
import type { Hit } from "./protocol";
import * as words from "./words";

const MOST_HITS = 30;
// A workspace's budget suits an agent's context, and would cut the list short.
export const AMPLE_BUDGET = 100_000;

export function registerSearch(app: App): void {
  app.command("search", () =>
    find(app, {
      title: "Search Notes",
      placeholder: "Words or a question",
      value: selectedWords(),
      items: async (query) => {
        const { hits } = await app.server.call("search", { query, peek: true, limit: MOST_HITS, budget: AMPLE_BUDGET });
        return hits.map((hit) => itemOf(app, hit));
      },
    }),
  );
}

export function selectedWords(): string {
  const editor = window.activeTextEditor;
  return editor?.selection.isSingleLine ? editor.document.getText(editor.selection) : "";
}

function itemOf(app: App, hit: Hit): Found {
  const name = words.baseName(hit.file).replace(/\.(md|markdown)$/i, "");
  const folder = words.folderName(hit.file);
  return {
    label: words.plain(name),
    description: words.plain([folder, `line ${hit.line}`, words.heat(hit)].filter(Boolean).join(" · ")),
    detail: words.plain(hit.snippet),
    place: hit,
    // The search was a peek, so only the hit that is chosen gets warmer.
    onOpen: () => app.server.call("fetchBatch", { node_ids: [hit.id], workspace: hit.uri, budget: AMPLE_BUDGET }),
  };
}
