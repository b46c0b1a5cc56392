// The views that only list: the memory tree, backlinks, and pinned text.
import { ThemeColor, ThemeIcon } from "vscode";
import { type App, open, targetOf } from "./app";
import { stepOf } from "./palette";
import type { Mention, Node, Place, TreeNode } from "./protocol";
import { noteRow, Row, Tree } from "./tree";
import * as words from "./words";

const ICONS: Record<string, string> = {
  heading: "symbol-number",
  list: "list-unordered",
  table: "table",
  code: "code",
  preamble: "tag",
};
const DEEPEST = 128;
const MOST_NOTES_UNFOLDED = 30;

export function registerSidebar(app: App): void {
  const { server } = app;
  const memory: Tree = new Tree(
    app,
    "remind.memory",
    async () => {
      const { workspace } = app;
      const name = server.workspaces.find((one) => one.uri === workspace)?.name;
      memory.view.description = server.workspaces.length > 1 ? name : undefined;
      return workspace ? folderRows(app, workspace, "") : [];
    },
    { showCollapseAll: true },
  );

  const backlinks: Tree = new Tree(
    app,
    "remind.backlinks",
    async () => {
      const file = app.note?.isUntitled ? undefined : app.note?.uri.toString();
      const found = file && (await server.call("editor.backlinks", { file }));
      backlinks.view.description = found ? words.baseName(app.note?.uri.path ?? "") : undefined;
      return found
        ? [
            ...group(`${file} Links`, "Links", found.links),
            ...group(`${file} Mentions`, "Unlinked mentions", found.mentions),
          ]
        : [];
    },
    { followsNote: true },
  );

  const pinned: Tree = new Tree(app, "remind.pinned", async () => {
    const { nodes, has_more } = await server.call("editor.pinned", { workspace: app.workspace });
    pinned.view.description = has_more ? `the first ${nodes.length}` : undefined;
    return nodes.map((node) =>
      node.whole_note
        ? noteRow(node.uri, node, {
            description: "the whole note",
            contextValue: "pinned",
            target: { node_id: node.file, workspace: node.uri },
            onClick: () => peek(node),
          })
        : nodeRow(app, node, { description: words.facts(words.standing(node), words.baseName(node.file)) }),
    );
  });
}

function peek(place: Place) {
  return open(place, { preserveFocus: true });
}

function tinted(app: App, icon: string, uri: string, temperature: number): ThemeIcon {
  return new ThemeIcon(icon, new ThemeColor(stepOf(temperature, app.server.thresholds(uri)).id));
}

async function folderRows(app: App, workspace: string, prefix: string): Promise<Row[]> {
  const { folders, notes } = await app.server.call("editor.folder", { workspace, prefix });
  const folderRow = (folder: (typeof folders)[number]) =>
    new Row(`${workspace} ${folder.prefix}`, folder.name, {
      description: words.heat(folder),
      tooltip: `${words.count(folder.notes, "note")}, whose warmest block is at ${words.heat(folder)}`,
      // A theme's own "folder" and "file" icons would take the place of these, and lose the colour.
      iconPath: tinted(app, "folder-opened", workspace, folder.temperature),
      children: () => folderRows(app, workspace, folder.prefix),
    });
  const fileRow = (note: (typeof notes)[number]) =>
    new Row(note.uri, note.name, {
      description: words.heat(note),
      tooltip: `${note.file}, whose warmest block is at ${words.heat(note)}`,
      iconPath: tinted(app, "note", note.uri, note.temperature),
      onClick: () => peek(note),
      children: async () => {
        const { roots } = await app.server.call("tree", { file: note.uri, depth: DEEPEST });
        return roots.map((root) => branchRow(app, root));
      },
    });
  return [...folders.map(folderRow), ...notes.map(fileRow)];
}

function branchRow(app: App, branch: TreeNode): Row {
  const rows = branch.children.map((child) => branchRow(app, child));
  return nodeRow(app, branch, {
    description: words.facts(words.heat(branch), branch.revision && "revised", words.standing(branch)),
    children: rows.length ? async () => rows : undefined,
  });
}

export function nodeRow(app: App, node: Node, details: Partial<Row>): Row {
  const icon = node.pinned ? "pinned" : (ICONS[node.type] ?? "symbol-key");
  return new Row(`${node.uri} ${node.id}`, node.label, {
    iconPath: tinted(app, icon, node.uri, node.temperature),
    tooltip: `${node.label}\n${words.place(node)} · ${words.count(node.token_count, "token")} · ${words.heat(node)}`,
    contextValue: node.pinned ? "node pinned" : "node unpinned",
    target: targetOf(node),
    onClick: () => peek(node),
    ...details,
  });
}

function group(id: string, title: string, mentions: Mention[]): Row[] {
  const byNote = new Map<string, Mention[]>();
  for (const mention of mentions) {
    byNote.set(mention.uri, [...(byNote.get(mention.uri) ?? []), mention]);
  }
  const lineRow = (one: Mention) =>
    new Row(`${id} ${one.uri} ${one.line} ${one.column}`, one.text, { onClick: () => peek(one) });
  const notes = [...byNote.values()].flatMap((some) =>
    some.slice(0, 1).map((first) =>
      noteRow(`${id} ${first.uri}`, first, {
        isUnfolded: byNote.size <= MOST_NOTES_UNFOLDED,
        children: async () => some.map(lineRow),
      }),
    ),
  );
  const details = { description: `${mentions.length}`, isUnfolded: true, children: async () => notes };
  return mentions.length ? [new Row(id, title, details)] : [];
}
