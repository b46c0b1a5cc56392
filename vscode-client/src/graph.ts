// The panel of the link graph. The page itself is webview/graph.ts.
import { randomUUID } from "node:crypto";
import { Uri, ViewColumn, type Webview, type WebviewPanel, window } from "vscode";
import { type App, open } from "./app";
import { attempt, messageOf } from "./messages";
import { paced } from "./pacing";
import type { Graph } from "./protocol";

/** How many links away from the note to look. With 0, the whole workspace is shown. */
export type Reach = number;
export type FromPage = { ready: true } | { reach: Reach } | { open: string };
export type ToPage = { reach: Reach; file?: string; graph?: Graph; problem?: string };
/** What the page leaves with VS Code, which hands it back after a reload. */
export type Kept = Pick<ToPage, "reach" | "file">;

const VIEW_TYPE = "remind.graph";

export function registerGraph(app: App): void {
  let panel: WebviewPanel | undefined;
  let reach: Reach = 0;
  let fileBeforeReload: string | undefined;
  let shown = "";
  let uris = new Set<string>();

  const refresh = paced(200, async () => {
    if (!panel?.visible) {
      return;
    }
    const file = app.note?.uri.toString() ?? fileBeforeReload;
    const message: ToPage = { reach: file ? reach : 0, file };
    try {
      const request = message.reach ? { file, depth: reach } : { workspace: app.workspace };
      message.graph = await app.server.call("editor.graph", request);
    } catch (error) {
      message.problem = messageOf(error);
    }
    if (panel && shown !== JSON.stringify(message)) {
      shown = JSON.stringify(message);
      uris = new Set(message.graph?.notes.map((note) => note.uri));
      await panel.webview.postMessage(message);
    }
  });

  const receive = async (message: FromPage) => {
    if (!("open" in message)) {
      [reach, shown] = ["reach" in message ? message.reach : reach, ""];
      refresh();
    } else if (uris.has(message.open)) {
      const viewColumn = panel?.viewColumn === ViewColumn.One ? ViewColumn.Beside : ViewColumn.One;
      await open({ uri: message.open }, { viewColumn });
    }
  };

  const { extensionUri } = app.context;
  const adopt = (given: WebviewPanel) => {
    panel = given;
    // A restored panel needs these again, since an update moves the extension's folder.
    panel.webview.options = {
      enableScripts: true,
      localResourceRoots: ["dist", "media"].map((folder) => Uri.joinPath(extensionUri, folder)),
    };
    panel.webview.html = page(panel.webview, extensionUri);
    panel.webview.onDidReceiveMessage((message) => attempt(() => receive(message)));
    panel.onDidChangeViewState(refresh);
    panel.onDidDispose(() => {
      panel = undefined;
    });
  };
  const show = (wanted: Reach) => {
    reach = wanted;
    const options = { retainContextWhenHidden: true }; // Laying out a large graph takes seconds.
    panel ? panel.reveal() : adopt(window.createWebviewPanel(VIEW_TYPE, "Link Graph", ViewColumn.Beside, options));
    refresh();
  };
  const deserializeWebviewPanel = async (restored: WebviewPanel, kept?: Kept) => {
    if (panel) {
      restored.dispose(); // Its tab lay hidden while another graph was opened.
    } else {
      [reach, fileBeforeReload] = [kept?.reach ?? 0, kept?.file];
      adopt(restored);
    }
  };

  app.keep(
    app.server.onDidChange(refresh),
    app.onDidChangeNote(refresh),
    window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel }),
  );
  app.command("graphOfNote", () => show(1));
  app.command("graphOfWorkspace", () => show(0));
}

/** Nothing from a note goes into this text: that arrives by message, and is only ever drawn or set as text. */
function page(webview: Webview, extension: Uri): string {
  const nonce = randomUUID();
  const address = (path: string) => webview.asWebviewUri(Uri.joinPath(extension, path));
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <link rel="stylesheet" href="${address("media/graph.css")}">
  <title>Link Graph</title>
</head>
<body>
  <header>
    <select id="reach" aria-label="Which notes to show">
      <option value="1">Around this note</option>
      <option value="2">Two links away</option>
      <option value="0">Whole workspace</option>
    </select>
    <input id="find" type="text" placeholder="Find a note" aria-label="Find a note. Enter opens it.">
    <button id="fit" type="button">Fit</button>
  </header>
  <main id="graph" role="img" aria-label="Notes and the links between them" aria-busy="true"></main>
  <footer><span id="caption" role="status"></span><span id="legend"></span></footer>
  <script nonce="${nonce}" src="${address("dist/graph.js")}"></script>
</body>
</html>`;
}
