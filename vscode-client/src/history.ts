// The commands that start from a list of versions: history, rollback and "What changed since".

import { ThemeIcon, Uri } from "vscode";
import type { App, Target } from "./app";
import { ChangesView } from "./changes";
import type { Comparison } from "./comparisons";
import { stop } from "./messages";
import { rollBackTo } from "./rollback";
import { Row, Tree } from "./tree";
import type { TypedTime, Version } from "./verbs";
import { nameOf, pickMoment, recorded, type Scope } from "./versions";
import { baseName, time } from "./words";

const SNAPSHOTS_LISTED = 100;
const SAVES_LISTED = 1000;
const VERSIONS_SEARCHED = 4999;

export function registerHistory(app: App): void {
  const changes = new ChangesView(app);
  const showSnapshot = (workspace: string | undefined, version: Version) =>
    changes.show(`at ${time(version.created_at)}`, { workspace, since: version.previous, until: version.snapshot_id });
  const showSince = (workspace: string | undefined, moment: Version | TypedTime) =>
    changes.show(`since ${time(moment.created_at)}`, {
      workspace,
      since: "time" in moment ? moment.time : moment.snapshot_id,
    });

  const showHistory = async (scope: Scope) => {
    const moment = await pickMoment(
      app,
      `History of This ${nameOf(scope).replace(/^./, (c) => c.toUpperCase())}`,
      scope,
    );
    if ("time" in moment && scope.file) {
      return showAsItWas(app, scope.file, moment);
    }
    const version = "time" in moment ? await versionAt(app, scope, moment) : moment;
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
      await rollBackTo(app, scope, recorded(await pickMoment(app, `Roll This ${name} Back To…`, scope)));
    });
  }
  app.server.takenOver.set("remind.editor.showHistory", ({ node_id, uri }) => showHistory({ node_id, workspace: uri }));
  app.server.takenOver.set("remind.rollback", async ({ node_id, workspace, snapshot_id }: Target & Version) => {
    const scope = { node_id, workspace };
    const { versions } = await app.server.call("editor.versions", { ...scope, limit: 200 });
    const version = versions.find((one) => one.snapshot_id === snapshot_id);
    await rollBackTo(app, scope, version ?? recorded(await pickMoment(app, "Roll This Block Back To…", scope)));
  });
  app.command("delta", async () => {
    const { workspace } = app;
    await showSince(workspace, await pickMoment(app, "What Changed Since…", { workspace }, { isStart: true }));
  });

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

/** The last version that had been made by then. */
async function versionAt(app: App, scope: Scope, moment: TypedTime): Promise<Version> {
  const { versions } = await app.server.call("editor.versions", { ...scope, limit: VERSIONS_SEARCHED });
  const version = versions.find((one) => one.previous < moment.snapshot_id);
  return version ?? stop(`No version of this ${nameOf(scope)} is known from ${time(moment.created_at)}.`);
}

/** Before our own history begins the text is git's, which can be read and copied but not rolled back to. */
async function showAsItWas(app: App, file: string, moment: TypedTime): Promise<void> {
  const [then, now] = await Promise.all([
    app.server.call("show", { file, at: moment.time }),
    app.server.call("show", { file }),
  ]);
  const restore = async (comparison: Comparison) => {
    await rollBackTo(app, { workspace: file, file }, moment);
    await comparison.close();
  };
  await app.comparisons.show({
    title: `${baseName(now.file)}: ${time(moment.created_at)}${then.commit ? ", from git" : ""} ↔ now`,
    sides: [{ file: now.file, old: then.text, new: now.text }],
    actions: { restore: !then.commit && restore },
  });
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
