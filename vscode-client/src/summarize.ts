// Proposes a summary beside the original, to be edited and then kept.
import { ProgressLocation, Uri, window, workspace } from "vscode";
import { type App, open, type Target } from "./app";
import type { Comparison, Spec } from "./comparisons";
import { attempt, confirm, refusalOf, report, tell } from "./messages";
import type { Results } from "./protocol";
import { baseName, count, quoted } from "./words";

export function registerSummarize(app: App): void {
  const summarize = async (given?: object) => {
    const target = await app.target(given);
    const progress = { location: ProgressLocation.Window, title: "Summarizing" };
    const proposal = await window.withProgress(progress, () => app.server.call("editor.proposeSummary", target));
    await app.comparisons.show(specOf(app, { target: { ...target, node_id: proposal.node_id }, proposal }));
    if (proposal.refusal) {
      void tell(`No summary could be proposed, so write your own on the right. (${proposal.refusal})`);
    }
  };
  app.command("summarize", summarize);
  app.server.takenOver.set("remind.summarize", summarize);
  void attempt(() => app.comparisons.restore((draftOf) => specOf(app, draftOf as Summary)));
}

interface Summary {
  target: Target;
  proposal: Results["editor.proposeSummary"];
}

function specOf(app: App, { target, proposal }: Summary): Spec {
  const keep = async (comparison: Comparison, apply: boolean) => {
    const request = { ...target, apply, summary: await comparison.text() };
    await workspace.openTextDocument(Uri.parse(target.workspace)); // An open note's change can be undone.
    const result = await app.server
      .call("editor.keepSummary", { ...request, original: proposal.original })
      .catch(async (error) => {
        if (refusalOf(error) !== "changed") {
          throw error;
        }
        await confirm("The original was edited meanwhile.", "The summary may leave that edit out.", "Use It Anyway");
        return app.server.call("editor.keepSummary", request);
      });
    await comparison.close();
    await open(result.node ?? { uri: target.workspace });
    const done = result.node?.revision ? "Kept as a revision" : "Replaced the text";
    report(`${done}: ${count(result.tokens_after, "token")} for ${result.tokens_before}`, result);
  };
  return {
    title: `Summary of ${quoted(proposal)}`,
    sides: [{ file: baseName(Uri.parse(target.workspace).path), old: proposal.original, new: proposal.summary }],
    draftOf: { target, proposal },
    actions: { keep: (comparison) => keep(comparison, false), replace: (comparison) => keep(comparison, true) },
    onAbandoned: (summary) =>
      attempt(async () => {
        if (await tell(`Your summary of ${quoted(proposal)} was not kept.`, "Reopen It")) {
          await app.comparisons.show(specOf(app, { target, proposal: { ...proposal, summary } }));
        }
      }),
  };
}
