// The commands that start from a list of versions: history, rollback and "What changed since".

import { ThemeIcon, Uri, window } from "vscode";
import type { App, Target } from "./app";
import { ChangesView } from "./changes";
import type { Comparison } from "./comparisons";
import { stop } from "./messages";
import { restore, rollBackTo } from "./rollback";
import { Row, Tree } from "./tree";
import type { Version } from "./verbs";
import { nameOf, pickVersion, type Scope } from "./versions";
import { baseName, plain, time } from "./words";

const SNAPSHOTS_LISTED = 100;
const SAVES_LISTED = 1000;
const DELETED_LISTED = 4000;

export function registerHistory(app: App): void {
  const changes = new ChangesView(app);
  const showSnapshot = (workspace: string | undefined, version: Version) =>
    changes.show(`at ${time(version.created_at)}`, { workspace, since: version.previous, until: version.snapshot_id });
  const showSince = (workspace: string | undefined, version: Version) =>
    changes.show(`since ${time(version.created_at)}`, { workspace, since: version.snapshot_id });

  const showHistory = async (scope: Scope) => {
    const version = await pickVersion(
      app,
      `History of This ${nameOf(scope).replace(/^./, (c) => c.toUpperCase())}`,
      scope,
    );
    await (nameOf(scope) === "workspace" ? showSnapshot(scope.workspace, version) : showVersion(app, scope, version));
  };
  const scopes: Record<string, (row?: object) => Promise<Scope>> = {
    Block: (row) => app.target(row),
    Note: async () => {
      const file = app.editor().document.uri.toString();
      return { file, workspace: file };
    },
    Workspace: async () => ({ workspace: app.workspace }),
  };
  for (const [name, scopeOf] of Object.entries(scopes)) {
    app.command(`historyOf${name}`, async (row) => showHistory(await scopeOf(row)));
    app.command(`rollBack${name}`, async (row) => {
      const scope = await scopeOf(row);
      await rollBackTo(app, scope, await pickVersion(app, `Roll This ${name} Back To…`, scope));
    });
  }
  app.server.takenOver.set("remind.editor.showHistory", ({ node_id, uri }) => showHistory({ node_id, workspace: uri }));
  app.server.takenOver.set("remind.rollback", async ({ node_id, workspace, snapshot_id }: Target & Version) => {
    const scope = { node_id, workspace };
    const { versions } = await app.server.call("editor.versions", { ...scope, limit: 200 });
    const version = versions.find((one) => one.snapshot_id === snapshot_id);
    await rollBackTo(app, scope, version ?? (await pickVersion(app, "Roll This Block Back To…", scope)));
  });
  app.command("delta", async () => {
    const { workspace } = app;
    await showSince(workspace, await pickVersion(app, "What Changed Since…", { workspace }, 1));
  });

  app.command("restoreDeleted", () => restoreDeleted(app));

  const snapshotRows = async (workspace: string | undefined, run?: number): Promise<Row[]> => {
    const limit = run ? SAVES_LISTED : SNAPSHOTS_LISTED;
    const { versions } = await app.server.call("editor.versions", { workspace, run, limit });
    return versions.map(
      (version) =>
        new Row(`${workspace} ${run ? "save" : "run"} ${version.snapshot_id}`, version.title, {
          description: `${time(version.created_at)} · ${version.author}`,
          iconPath: new ThemeIcon(version.author.startsWith("agent ") ? "hubot" : "git-commit"),
          children: version.saves > 1 ? () => snapshotRows(workspace, version.snapshot_id) : undefined,
          onClick: () => showSnapshot(workspace, version),
          actions: {
            since: () => showSince(workspace, version),
            rollBack: () => rollBackTo(app, { workspace }, version),
          },
        }),
    );
  };
  new Tree(app, "remind.snapshots", () => snapshotRows(app.workspace));
}

async function restoreDeleted(app: App): Promise<void> {
  // From MEMORY.md or USER.md, what was deleted there is meant.
  const workspace = app.note && !app.note.isUntitled ? app.note.uri.toString() : app.workspace;
  const { items } = await app.server.call("editor.deleted", { workspace, limit: DELETED_LISTED });
  const choices = items.map((item) => ({
    label: `$(${item.kind === "note" ? "note" : "symbol-key"}) ${plain(item.label)}`,
    description: plain(`${item.kind === "note" ? "the whole note" : item.file} · ${time(item.created_at)}`),
    detail: plain(item.text),
    item,
  }));
  if (!choices.length) {
    stop("Nothing has been deleted.");
  }
  const options = { title: "Restore Deleted Text…", matchOnDescription: true, matchOnDetail: true };
  const { item } = (await window.showQuickPick(choices, options)) ?? stop();
  await restore(app, workspace, item.restore);
}

async function showVersion(app: App, scope: Scope, version: Version): Promise<void> {
  const name = baseName(Uri.parse(scope.workspace ?? "", false).path);
  const { workspace, file } = scope;
  const stretch = { since: version.previous, until: version.snapshot_id };
  const sides = file
    ? await app.server.call("editor.noteBetween", { workspace, file, ...stretch })
    : { file: name, old: version.old ?? null, new: version.new ?? null };
  const restoreVersion = async (comparison: Comparison) => {
    // The version that removed something holds nothing to restore, so the one before it is meant.
    await rollBackTo(app, scope, sides.new === null ? { ...version, snapshot_id: version.previous } : version);
    await comparison.close();
  };
  await app.comparisons.show({
    title: `${name}: before ↔ ${time(version.created_at)}`,
    sides: [sides],
    actions: { restore: restoreVersion },
  });
}
