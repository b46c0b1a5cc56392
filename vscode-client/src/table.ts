// The panel that shows a table of notes, and keeps it true while they change.
import { Uri, ViewColumn, type WebviewPanel, window } from "vscode";
import { type App, open } from "./app";
import { GRID_COMMAND, type Grid, render } from "./grid";
import { messageOf } from "./messages";
import { paced } from "./pacing";

export class TablePanel {
  private panel?: WebviewPanel;
  private load?: () => Promise<Grid>;
  private clicks: (() => unknown)[] = [];

  constructor(private readonly app: App) {
    app.command(GRID_COMMAND.replace("remind-ls.", ""), (number) => this.clicks[number]?.());
    app.keep(app.server.onDidChange(this.refresh));
  }

  /** A table that cannot be made at all is an error, and opens no panel. */
  async show(load: () => Promise<Grid>): Promise<void> {
    const grid = await load();
    this.load = load;
    this.panel ??= this.create();
    this.draw(grid);
    this.panel.reveal();
  }

  private readonly refresh = paced(1000, async () => {
    const { load, panel } = this;
    if (load && panel?.visible) {
      const failure = { title: panel.title, tabs: [], headers: [], groups: [] };
      const grid = await load().catch((error) => ({ ...failure, remarks: [messageOf(error)] }));
      if (load === this.load) {
        this.draw(grid);
      }
    }
  });

  private create(): WebviewPanel {
    const panel = window.createWebviewPanel("remind.table", "", ViewColumn.Beside, {
      enableCommandUris: [GRID_COMMAND],
      enableFindWidget: true,
      localResourceRoots: [Uri.joinPath(this.app.context.extensionUri, "media")],
    });
    panel.onDidChangeViewState(this.refresh);
    panel.onDidDispose(() => {
      this.panel = undefined;
    });
    return panel;
  }

  private draw(grid: Grid): void {
    const { panel } = this;
    if (!panel) {
      return;
    }
    const otherColumn = () => (panel.viewColumn === ViewColumn.One ? ViewColumn.Beside : ViewColumn.One);
    const { body, clicks } = render(grid, (place) => open(place, { viewColumn: otherColumn() }));
    const styles = panel.webview.asWebviewUri(Uri.joinPath(this.app.context.extensionUri, "media/table.css"));
    this.clicks = clicks;
    panel.title = grid.title;
    // VS Code leaves the page alone if this text is the same as before.
    panel.webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${panel.webview.cspSource}">
  <link rel="stylesheet" href="${styles}">
</head>
<body>${body}</body>
</html>`;
  }
}
