// Finds text that is gone, and puts it back in one step.
import { workspace as editorWorkspace, Uri } from "vscode";
import { type App, open } from "./app";
import { AMPLE_BUDGET, type Found, find } from "./finder";
import { stop } from "./messages";
import type { NodeHit, Place } from "./protocol";
import { acrossCheckouts, offerRevert, rollBackTo } from "./rollback";
import type { PutBack } from "./verbs";
import { baseName, plain, time } from "./words";

interface Gone extends Pick<Place, "file" | "uri"> {
  text: string;
  deletedAt: number;
  wayBack: PutBack;
}

const REMOVALS_LISTED = 4000;
const MOST_SHOWN = 100;

export function registerDeleted(app: App): void {
  app.command("restoreDeleted", async () => {
    // From MEMORY.md or USER.md, what was deleted there is meant.
    const workspace = app.note && !app.note.isUntitled ? app.note.uri.toString() : app.workspace;
    // Only the search knows lost sentences, and only this list has a note or a block whose words also stand elsewhere.
    const { items } = await app.server.call("editor.deleted", { workspace, limit: REMOVALS_LISTED });
    const removals = items.map(({ file, uri, text, created_at, restore }): Gone => {
      const wayBack = { snapshot_id: restore.snapshot_id, file: restore.file, node_id: restore.node_id };
      return { file, uri, text, deletedAt: created_at, wayBack };
    });
    await find(app, {
      title: "Restore Deleted Text…",
      placeholder: "Words of a note, a paragraph or a sentence that is gone. Enter puts it back.",
      listsAll: true,
      items: async (words) => {
        const request = { workspace, query: `is:deleted ${words}`, limit: MOST_SHOWN, budget: AMPLE_BUDGET };
        const { hits } = await app.server.call("search", { ...request, peek: true });
        const listed = removals.filter((gone) => hasAll(gone, words)).slice(0, MOST_SHOWN);
        const isListed = ({ wayBack }: Gone) =>
          listed.some((gone) => gone.wayBack.file === wayBack.file && gone.wayBack.node_id === wayBack.node_id);
        const found = hits.flatMap((hit) => ("restore" in hit && hit.restore ? goneIn(hit, hit.restore) : []));
        const all = [...listed, ...found.filter((gone) => !isListed(gone))];
        return (words.trim() ? all : all.sort((a, b) => b.deletedAt - a.deletedAt)).map((gone) => itemOf(app, gone));
      },
    });
  });
}

export function deletedItem(app: App, hit: NodeHit, wayBack: PutBack): Found {
  return itemOf(app, goneIn(hit, wayBack));
}

function goneIn({ file, uri, snippet, deleted_at = 0 }: NodeHit, wayBack: PutBack): Gone {
  return { file, uri, text: snippet, deletedAt: deleted_at, wayBack };
}

function hasAll({ file, text }: Gone, words: string): boolean {
  const whole = `${file} ${text}`.toLowerCase();
  return words.split(/\s+/).every((word) => whole.includes(word.toLowerCase()));
}

function itemOf(app: App, gone: Gone): Found {
  const what = gone.wayBack.file ? "the whole note" : gone.wayBack.keep_added ? "part of a block" : "a block";
  return {
    label: `$(trash) ${plain(gone.file)}`,
    description: `${what} · deleted ${time(gone.deletedAt)}`,
    detail: plain(gone.text),
    onOpen: () => putBack(app, gone),
  };
}

async function putBack(app: App, { uri: workspace, file, deletedAt, wayBack }: Gone): Promise<void> {
  const isThere = await editorWorkspace.fs.stat(Uri.parse(workspace)).then(Boolean, () => false);
  if (wayBack.file && isThere) {
    // The whole file would go back, and lose what was added since. So that is shown first.
    return rollBackTo(app, { workspace, file }, { snapshot_id: wayBack.snapshot_id, created_at: deletedAt });
  }
  const result = await acrossCheckouts((force) => app.server.call("rollback", { workspace, ...wayBack, force }));
  if (!result.files.length && !result.unsaved?.length) {
    stop(result.left.length ? `History cannot restore ${result.left.join(", ")}.` : "That text is back already.");
  }
  const root = wayBack.node_id;
  const block = root ? (await app.server.peek("tree", { workspace, root, depth: 1 }))?.roots[0] : undefined;
  await open(block ?? { uri: workspace }, { preview: false });
  offerRevert(app, workspace, `Put the text back in ${baseName(file)}.`, result);
}
