// The server writes a saved note on disk, and VS Code reloads it. These keep the two in step.
import { TabInputText, Uri, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

export function followDisk(client: LanguageClient): void {
  client.onRequest("remind/modified", ({ uris }: { uris: string[] }) => {
    const dirty = new Set(workspace.textDocuments.filter((one) => one.isDirty).map((one) => one.uri.toString()));
    return uris.filter((uri) => dirty.has(Uri.parse(uri).toString()));
  });
  // The tab of a deleted note would stay, and saving it would bring the note back.
  client.onNotification("remind/reload", async ({ removed }: { removed: string[] }) => {
    const gone = new Set(removed.map((uri) => Uri.parse(uri).toString()));
    const tabs = window.tabGroups.all
      .flatMap((group) => group.tabs)
      .filter((tab) => !tab.isDirty && tab.input instanceof TabInputText && gone.has(tab.input.uri.toString()));
    await window.tabGroups.close(tabs, true);
  });
}
