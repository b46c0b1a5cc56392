// What agents changed, to accept or undo.
import { commands, ThemeIcon } from "vscode";
import { type App, open } from "./app";
import type { Comparison } from "./comparisons";
import { confirm, report, stop, warn } from "./messages";
import type { Place, ReviewItem } from "./protocol";
import { acrossCheckouts } from "./rollback";
import { Row, Tree } from "./tree";
import { baseName, count, sentence, time } from "./words";

type Decision = "accept" | "undo";

const ICONS: Record<string, string> = { Summary: "fold", Removal: "diff-removed", Addition: "diff-added" };

export function registerReview(app: App): void {
  const rows = async () => {
    const { workspace } = app;
    const { groups, count: waiting, has_more } = await app.server.call("editor.review", { workspace });
    tree.view.badge = waiting ? { value: waiting, tooltip: `${count(waiting, "change")} to review` } : undefined;
    tree.view.description = has_more ? `the latest ${waiting}` : undefined;
    return groups.map(({ author, created_at, items }) => {
      const decideAll = async (decision: Decision, verb: string) => {
        await confirm(`${verb} ${count(items.length, "change")} by ${author}?`, "History keeps the text.", verb);
        await decide(app, workspace, items, decision);
      };
      return new Row(`${workspace} group ${items.at(-1)?.key}`, author, {
        description: `${time(created_at)} · ${count(items.length, "change")}`,
        iconPath: new ThemeIcon(author.startsWith("agent ") ? "hubot" : "account"),
        content: items.map((item) => item.key),
        isUnfolded: true,
        actions: { accept: () => decideAll("accept", "Accept"), undo: () => decideAll("undo", "Undo") },
        children: async () => items.map((item) => itemRow(app, workspace, item)),
      });
    });
  };
  const tree: Tree = new Tree(app, "remind.review", rows, { evenHidden: true });

  app.command("review", async () => {
    const [group] = await tree.reload();
    const [first] = (await group?.children?.()) ?? stop("Nothing is waiting for review.");
    await commands.executeCommand("remind.review.focus");
    await first?.onClick?.();
  });
  app.server.takenOver.set("remind.editor.showRevision", ({ node_id, uri, revision }) =>
    show(app, uri, revision ? { key: `revision ${revision}` } : { node_id }),
  );
}

function kindOf(item: ReviewItem): string {
  if (item.awaits_save) {
    return `${item.kind} (accepted, not saved yet)`;
  }
  return item.kind + (item.stale ? " (stale)" : "");
}

function itemRow(app: App, workspace: string | undefined, item: ReviewItem): Row {
  const where = item.place ? ` · ${baseName(item.place.file)}` : "";
  return new Row(`${workspace} ${item.key}`, item.label, {
    description: kindOf(item).toLowerCase() + where,
    tooltip: `${item.label}\n${kindOf(item)} by ${item.author}, ${time(item.created_at)}${where}`,
    iconPath: new ThemeIcon(item.stale ? "warning" : (ICONS[item.kind] ?? "diff-modified")),
    onClick: () => show(app, workspace, { key: item.key }),
    actions: {
      accept: item.stale ? undefined : () => decide(app, workspace, [item], "accept"),
      undo: () => decide(app, workspace, [item], "undo"),
    },
  });
}

async function show(app: App, workspace: string | undefined, which: { key: string } | { node_id: string }) {
  const item = await app.server.call("editor.reviewItem", { workspace, ...which });
  const { place } = item;
  const deciding = (decision: Decision) => async (comparison: Comparison) => {
    await decide(app, workspace, [item], decision);
    await comparison.close();
  };
  await app.comparisons.show({
    title: `${kindOf(item)} by ${item.author}, ${time(item.created_at)}`,
    sides: item.sides ?? [],
    actions: {
      accept: !item.stale && deciding("accept"),
      edit: item.kind === "Summary" && place !== null && (() => editSummary(item, place)),
      [item.is_revision ? "discard" : "undo"]: deciding("undo"),
      open: place !== null && (() => open(place)),
    },
  });
}

function editSummary(item: ReviewItem, place: Place): Thenable<unknown> {
  return commands.executeCommand("remind-ls.summarize", { node_id: item.node_id, workspace: place.uri });
}

async function decide(app: App, workspace: string | undefined, items: ReviewItem[], decision: Decision) {
  const keys = items.map((item) => item.key);
  const result = await acrossCheckouts((force) =>
    app.server.call("editor.decide", { workspace, keys, decision, force }),
  );
  if (result.refused[0]) {
    void warn(`${result.refused.length} of ${count(keys.length, "change")} stayed. ${sentence(result.refused[0])}`);
  }
  const rest = result.waiting ? `, with ${result.waiting} more to review` : "";
  report(`${decision === "accept" ? "Accepted" : "Undid"} ${count(result.done, "change")}${rest}`, result);
}

/** What one snapshot that the person asked for did to the notes, with a button to take it back. */
export async function showOwnChange(app: App, workspace: string, snapshot_id: number, title: string): Promise<void> {
  const { sides, created_at } = await app.server.call("editor.snapshot", { workspace, snapshot_id });
  const undo = async (comparison: Comparison) => {
    const result = await acrossCheckouts((force) => app.server.call("revert", { workspace, snapshot_id, force }));
    await comparison.close();
    report(`Undid the ${title.toLowerCase()}`, result);
  };
  await app.comparisons.show({ title: `${title}, ${time(created_at)}`, sides, actions: { undo } });
}
