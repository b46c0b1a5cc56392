// Rolls back a block, a note or the workspace, after showing what that would change.
import { Uri, workspace } from "vscode";
import { type App, open } from "./app";
import type { Comparison } from "./comparisons";
import { attempt, confirm, refusalOf, report, stop, tell, warn } from "./messages";
import type { Arguments, Results } from "./protocol";
import type { RestoreTarget } from "./verbs";
import { nameOf, type Scope } from "./versions";
import { baseName, count, time } from "./words";

type Plan = Results["editor.planRollback"];

/** Up to this many notes are opened first, so that Undo reaches them. More would bury the editor in tabs. */
const MOST_OPENED = 20;

export function rollBackTo(app: App, scope: Scope, version: { snapshot_id: number; created_at: number }) {
  return preview(app, scope, version.snapshot_id, time(version.created_at));
}

/** Brings back a block or a note that is gone. */
export function restore(app: App, workspace: string | undefined, { file, node_id, ...version }: RestoreTarget) {
  return rollBackTo(app, { workspace, file, node_id }, version);
}

async function preview(app: App, scope: Scope, snapshot_id: number, when: string): Promise<void> {
  const request = { ...scope, snapshot_id };
  const plan = await app.server.call("editor.planRollback", request);
  const left = plan.left.length ? `History cannot restore ${plan.left.join(", ")}.` : "";
  if (!plan.effects) {
    stop(left || `The ${nameOf(scope)} is already as it was then.`);
  }
  const ask = () => confirm(`Roll the ${nameOf(scope)} back to ${when}?`, `This ${plan.effects}. ${left}`, "Roll Back");

  const rollBack = async (comparison?: Comparison) => {
    // The diff shows changed text well enough, but not what else would happen.
    if (!comparison || left || goesBeyondText(plan) || plan.sides.some((side) => side.new === null)) {
      await ask();
    }
    const edited = plan.sides.filter((side) => side.old !== null && side.new !== null);
    const opened = edited.length <= MOST_OPENED ? edited : [];
    await Promise.all(opened.map((side) => workspace.openTextDocument(Uri.parse(side.uri))));
    const result = await carryOut(app, { ...request, seen: plan.seen });
    await comparison?.close();
    if (!result) {
      void warn("The notes changed meanwhile, so nothing was done. This is the new diff.");
      return preview(app, scope, snapshot_id, when);
    }
    const shown = opened[0] ?? (plan.sides.length === 1 ? plan.sides.find((side) => side.new !== null) : undefined);
    await (shown && open(shown, { preview: false }));
    offerUndo(app, scope, `Rolled the ${nameOf(scope)} back to ${when}.`, plan, result);
  };

  const [first, second] = plan.sides;
  if (!first) {
    return rollBack();
  }
  const what = second ? count(plan.sides.length, "note") : baseName(first.file);
  await app.comparisons.show({ title: `${what}: now ↔ ${when}`, sides: plan.sides, actions: { rollBack } });
}

function goesBeyondText(plan: Plan): boolean {
  return plan.revisions > 0 || Object.keys(plan.moved).length > 0;
}

/** Nothing if the notes are no longer as they were shown. */
async function carryOut(
  app: App,
  request: Arguments["editor.rollback"],
): Promise<Results["editor.rollback"] | undefined> {
  try {
    return await acrossCheckouts((force) => app.server.call("editor.rollback", { ...request, force }));
  } catch (error) {
    if (refusalOf(error) === "changed") {
      return undefined;
    }
    throw error;
  }
}

export async function acrossCheckouts<T>(goBack: (force: boolean) => Promise<T>): Promise<T> {
  try {
    return await goBack(false);
  } catch (error) {
    if (refusalOf(error) !== "git-checkout") {
      throw error;
    }
    await confirm("Git has checked out other files since then.", "This would mix in that older text.", "Go Ahead");
    return goBack(true);
  }
}

/** Says that a change of one snapshot is done, with a button that takes it back. */
export function offerRevert(
  app: App,
  workspace: string,
  done: string,
  { snapshot_id, unsaved }: { snapshot_id: number; unsaved?: string[] },
): void {
  if (unsaved?.length) {
    report(done, { unsaved }); // The snapshot then holds only a part of the change, or is an earlier one.
    return;
  }
  void attempt(async () => {
    if (await tell(done, "Undo")) {
      report("Undone", await acrossCheckouts((force) => app.server.call("revert", { workspace, snapshot_id, force })));
    }
  });
}

/** The editor's own Undo reaches only one note, and no revision. */
function offerUndo(app: App, scope: Scope, done: string, plan: Plan, result: Results["editor.rollback"]): void {
  const [only, second] = plan.sides;
  if (only && only.old !== null && only.new !== null && !second && !goesBeyondText(plan)) {
    report(`${done} Undo brings the text back.`, result);
    return;
  }
  const outcome = result.unsaved?.length ? `${done.slice(0, -1)}, except in notes that are not saved yet.` : done;
  void attempt(async () => {
    if (await tell(outcome, "Undo…")) {
      await preview(app, scope, result.undo, "before the rollback");
    }
  });
}
