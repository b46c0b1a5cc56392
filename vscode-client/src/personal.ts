// MEMORY.md and USER.md. Once open they are ordinary notes, and the server gives them their lens.
import { ViewColumn } from "vscode";
import { type App, open } from "./app";

export function registerPersonal(app: App): void {
  app.command("openPersonal", async () => {
    // Opened by the server, the second would take the first one's tab.
    const { files } = await app.server.call("openPersonal", { show: false });
    for (const [at, file] of files.entries()) {
      await open(file, { viewColumn: ViewColumn.One + at, preview: false, preserveFocus: at > 0 });
    }
  });
}
