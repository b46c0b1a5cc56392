// When the server starts. The extension is active in every window, so that it misses no rename, but a window
// with no notes in use runs no server.
import { type FileRenameEvent, Uri, workspace } from "vscode";
import { type App, isNote } from "./app";
import { attempt } from "./messages";

const MARKERS = [".remindb", ".obsidian"];

export function registerStarting(app: App): void {
  const { server } = app;
  // One after another, since the server must hear of moves in the order in which they were made.
  let reported = Promise.resolve();
  const report = async (event: FileRenameEvent) => {
    if (server.phase !== "idle" || (await hasNotes())) {
      await server.reportMoves(event.files);
    }
  };
  app.keep(
    workspace.onDidOpenTextDocument((document) => isNote(document) && server.wake()),
    workspace.onDidRenameFiles((event) => {
      reported = reported.then(() => attempt(() => report(event)));
    }),
  );
  if (workspace.textDocuments.some(isNote)) {
    void server.wake();
  }
  for (const folder of workspace.workspaceFolders ?? []) {
    for (const marker of MARKERS) {
      workspace.fs.stat(Uri.joinPath(folder.uri, marker)).then(
        () => server.wake(),
        () => {},
      );
    }
  }
}

async function hasNotes(): Promise<boolean> {
  return (await workspace.findFiles("**/*.{md,markdown,mdx}", undefined, 1)).length > 0;
}
