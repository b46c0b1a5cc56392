// Rolls back a block, a note or the workspace, after showing what that would change.
import { Uri, workspace } from "vscode";
import { type App, open } from "./app";
import type { Comparison } from "./comparisons";
import { attempt, confirm, mention, refusalOf, stop, tell, warn } from "./messages";
import type { Results } from "./protocol";
import { nameOf, type Scope } from "./versions";
import { baseName, count, time } from "./words";

type Plan = Results["editor.planRollback"];

/** Up to this many notes are opened first, so that Undo reaches them. More would bury the editor in tabs. */
const MOST_OPENED = 20;

export function rollBackTo(app: App, scope: Scope, version: { snapshot_id: number; created_at: number }) {
  return preview(app, scope, version.snapshot_id, time(version.created_at));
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
    await (opened[0] && open(opened[0], { preview: false }));
    report(app, scope, `Rolled the ${nameOf(scope)} back to ${when}.`, plan, result);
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
async function carryOut(app: App, request: object): Promise<Results["editor.rollback"] | undefined> {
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

function report(app: App, scope: Scope, done: string, plan: Plan, result: Results["editor.rollback"]): void {
  if (result.unsaved.length === result.files.length && !goesBeyondText(plan)) {
    mention(`${done} Undo brings the text back.`);
    return;
  }
  // The editor's own Undo does not reach files on disk, or revisions.
  void attempt(async () => {
    if (await tell(done, "Undo…")) {
      await preview(app, scope, result.undo, "before the rollback");
    }
  });
}
