// Small commands on the block at the cursor, or on a row of the side bar.
import { commands, Location, Position, Range, Uri } from "vscode";
import type { App } from "./app";
import { mention } from "./messages";
import { quoted } from "./words";

export function registerBlocks(app: App): void {
  const { server } = app;
  const run = async (verb: "pin" | "unpin" | "keepWarm", done: string, given?: object) =>
    mention(`${done} ${quoted(await server.call(verb, await app.target(given)))}`);
  app.command("pin", (row) => run("pin", "Pinned", row));
  app.command("unpin", (row) => run("unpin", "Unpinned", row));
  app.command("keepWarm", (row) => run("keepWarm", "Warmed", row));
  app.command("togglePin", async () =>
    commands.executeCommand((await app.nodeAtCursor()).pinned ? "remind-ls.unpin" : "remind-ls.pin"),
  );

  server.takenOver.set("remind.editor.showBacklinks", async (lens: { uri: string; position: { line: number } }) => {
    const found = await server.call("editor.showBacklinks", { ...lens, quiet: true });
    const locations = found.map(
      ({ uri, range: { start, end } }) =>
        new Location(Uri.parse(uri), new Range(start.line, start.character, end.line, end.character)),
    );
    const at = new Position(lens.position.line, 0);
    await commands.executeCommand("editor.action.showReferences", Uri.parse(lens.uri), at, locations);
  });
}
