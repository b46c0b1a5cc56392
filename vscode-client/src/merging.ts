// Merges the note in hand into another, after saying what that would touch.
import { Uri, window } from "vscode";
import { type App, open } from "./app";
import { confirm, stop } from "./messages";
import { offerRevert } from "./rollback";
import { baseName, count, plain } from "./words";

export function registerMerging(app: App): void {
  app.command("merge", async () => {
    const { uri } = app.editor().document;
    const source = uri.toString();
    const choices = app.server
      .call("notes", { workspace: source, columns: ["title"], sort: "-modified" })
      .then(({ notes }) => notes.filter((note) => Uri.parse(note.uri).toString() !== source))
      .then((notes) => notes.map((note) => ({ label: plain(note.title), description: plain(note.file), note })));
    const options = { title: plain(`Merge ${baseName(uri.path)} Into…`), matchOnDescription: true };
    const { note } = (await window.showQuickPick(choices, options)) ?? stop();

    const request = { workspace: source, source, destination: note.uri, merge: true };
    const plan = await app.server.call("mv", { ...request, dry_run: true });
    const linking = Object.keys(plan.links).filter((file) => file !== plan.destination);
    const effects = [
      `Its text and properties go to the end of ${plan.destination}, and it is deleted.`,
      linking.length ? `Links are mended in ${count(linking.length, "note")}.` : "",
      plan.unchecked.length ? `Links cannot be mended in ${plan.unchecked.join(", ")}.` : "",
    ];
    await confirm(`Merge ${plan.source} into ${plan.destination}?`, effects.filter(Boolean).join(" "), "Merge");
    const result = await app.server.call("mv", request);
    await open(note, { preview: false });
    offerRevert(app, note.uri, `Merged ${result.source} into ${result.destination}.`, result);
  });
}
