import { window } from "vscode";
import type { App } from "./app";
import { deletedItem } from "./deleted";
import { AMPLE_BUDGET, type Found, find, titled } from "./finder";
import { stop } from "./messages";
import type { NodeHit } from "./protocol";
import type { UserHit } from "./verbs";
import * as words from "./words";

const MOST_HITS = 30;
const LONGEST_MESSAGE_SHOWN = 3000;

export function registerSearch(app: App): void {
  app.command("search", () =>
    find(app, {
      title: "Search Notes",
      placeholder: "Words or a question",
      value: selectedWords(),
      items: async (query, remark) => {
        const request = { query, peek: true, limit: MOST_HITS, budget: AMPLE_BUDGET };
        const { hits, note } = await app.server.call("search", request);
        remark(note);
        return hits.map((hit) => ("temperature" in hit ? itemOf(app, hit) : userItemOf(app, hit)));
      },
    }),
  );
  app.command("similar", async () => {
    const node = await app.nodeAtCursor();
    const request = { anchor: node.id, workspace: node.uri, budget: AMPLE_BUDGET };
    const { hits, note } = await app.server.call("similar", request);
    if (!hits.length) {
      stop(`No unlinked note is like ${words.quoted(node)}.`);
    }
    await find(app, {
      title: titled(`Notes Like ${words.plain(words.quoted(node))}`, note),
      placeholder: "Enter opens a note, and its button inserts a link",
      items: hits.map((hit) => ({ ...itemOf(app, hit), link: hit.link })),
    });
  });
}

export function selectedWords(): string {
  const editor = window.activeTextEditor;
  return editor?.selection.isSingleLine ? editor.document.getText(editor.selection) : "";
}

function itemOf(app: App, hit: NodeHit): Found {
  if (hit.restore) {
    return deletedItem(app, hit, hit.restore);
  }
  const name = words.baseName(hit.file).replace(/\.(md|markdown)$/i, "");
  const folder = words.folderName(hit.file);
  return {
    label: words.plain(name),
    description: words.plain(words.facts(words.standing(hit), folder, `line ${hit.line}`, words.heat(hit))),
    detail: words.plain(hit.snippet),
    place: hit,
    // The search was a peek, so only the hit that is chosen gets warmer.
    onOpen: () => warm(app, hit.id, hit.uri),
  };
}

function userItemOf(app: App, hit: UserHit): Found {
  const { uri, file, line } = hit;
  const detail = words.plain(hit.snippet);
  if (uri && file && line) {
    const label = words.plain(words.baseName(uri));
    return { label, description: `personal · line ${line}`, detail, place: { uri, file, line } };
  }
  const title = hit.conversation ?? "";
  const show = async () => {
    const { nodes } = await app.server.call("fetch", { anchor: hit.id });
    const text = nodes[0]?.content ?? "";
    const cut = text.length > LONGEST_MESSAGE_SHOWN ? `${text.slice(0, LONGEST_MESSAGE_SHOWN)}…` : text;
    await window.showInformationMessage(title, { modal: true, detail: cut });
  };
  return { label: words.plain(title), description: `message · ${hit.author}`, detail, onOpen: show };
}

export function warm(app: App, id: string, workspace: string): Promise<unknown> {
  return app.server.call("fetchBatch", { node_ids: [id], workspace, budget: AMPLE_BUDGET });
}
