// The commands that start from a list of versions: history, rollback and "What changed since".

import { ThemeIcon, Uri } from "vscode";
import type { App, Target } from "./app";
import { ChangesView } from "./changes";
import type { Comparison } from "./comparisons";
import type { Version } from "./protocol";
import { rollBackTo } from "./rollback";
import { Row, Tree } from "./tree";
import { nameOf, pickVersion, type Scope } from "./versions";
import { baseName, time } from "./words";

const SNAPSHOTS_LISTED = 100;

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

  new Tree(app, "remind.snapshots", async () => {
    const { workspace } = app;
    const { versions } = await app.server.call("editor.versions", { workspace, limit: SNAPSHOTS_LISTED });
    return versions.map(
      (version) =>
        new Row(`${workspace} ${version.snapshot_id}`, version.title, {
          description: `${time(version.created_at)} · ${version.author}`,
          iconPath: new ThemeIcon(version.author.startsWith("agent ") ? "hubot" : "git-commit"),
          onClick: () => showSnapshot(workspace, version),
          actions: {
            since: () => showSince(workspace, version),
            rollBack: () => rollBackTo(app, { workspace }, version),
          },
        }),
    );
  });
}

async function showVersion(app: App, scope: Scope, version: Version): Promise<void> {
  const name = baseName(Uri.parse(scope.workspace ?? "", false).path);
  const sides = scope.node_id
    ? { file: name, old: version.old ?? null, new: version.new ?? null }
    : await app.server.call("editor.noteBetween", { ...scope, since: version.previous, until: version.snapshot_id });
  const restore = async (comparison: Comparison) => {
    await rollBackTo(app, scope, version);
    await comparison.close();
  };
  await app.comparisons.show({
    title: `${name}: before ↔ ${time(version.created_at)}`,
    sides: [sides],
    actions: { restore },
  });
}
