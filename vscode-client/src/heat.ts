// Each block's temperature in the gutter.
import { ConfigurationTarget, type Range, type TextEditor, Uri, window, workspace } from "vscode";
import { type App, isNote } from "./app";
import { paced } from "./pacing";
import { STEPS } from "./palette";

type Colours = { light: string; dark: string };

function gutterMark(shape: string, colours: Colours) {
  const image = (colour: string) => {
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" color="${colour}">${shape}</svg>`;
    return { gutterIconPath: Uri.parse(`data:image/svg+xml;base64,${btoa(svg)}`), gutterIconSize: "cover" };
  };
  return window.createTextEditorDecorationType({ light: image(colours.light), dark: image(colours.dark) });
}

export function registerHeat(app: App): void {
  // A bar's width says the same as its colour, for those who cannot tell the colours apart.
  const bars = STEPS.map((step, at) =>
    gutterMark(`<path d="M6 0v16h${1.5 + at}V0z" fill="currentColor" opacity=".8"/>`, step),
  );
  const pin = gutterMark('<path d="M8 3l4 5-4 5-4-5z" fill="currentColor"/>', { light: "#22863a", dark: "#73c991" });
  const revision = gutterMark(
    '<path d="M3 6q2.5-3 5 0t5 0M3 10q2.5-3 5 0t5 0" fill="none" stroke="currentColor" stroke-width="1.5"/>',
    { light: "#7c4dcc", dark: "#b180d7" },
  );
  const marks = [...bars, pin, revision];
  const settings = () => workspace.getConfiguration("remind");

  const draw = async (editor: TextEditor) => {
    const { document } = editor;
    const { version } = document;
    const isOn = settings().get("heatMap");
    const found = isOn ? await app.server.peek("editor.heat", { file: document.uri.toString() }) : undefined;
    if (document.version !== version) {
      return; // That edit has asked for another drawing.
    }
    const ranges = new Map(marks.map((mark) => [mark, [] as Range[]]));
    for (const { first, last, step, pinned, revised } of found?.blocks ?? []) {
      for (let line = first; line <= Math.min(last, document.lineCount - 1); line++) {
        const mark = line === first && (pinned || revised) ? (pinned ? pin : revision) : bars[step];
        mark && ranges.get(mark)?.push(document.lineAt(line).range);
      }
    }
    for (const [mark, some] of ranges) {
      editor.setDecorations(mark, some);
    }
  };
  const refresh = paced(250, async () => {
    await Promise.all(window.visibleTextEditors.filter((editor) => isNote(editor.document)).map(draw));
  });

  app.keep(
    ...marks,
    app.server.onDidChange(refresh),
    window.onDidChangeVisibleTextEditors(refresh),
    workspace.onDidChangeTextDocument(({ document }) => isNote(document) && refresh()),
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("remind.heatMap") && refresh()),
  );
  app.command("toggleHeatMap", () => {
    const isLocal = settings().inspect("heatMap")?.workspaceValue !== undefined;
    const where = isLocal ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
    return settings().update("heatMap", !settings().get("heatMap"), where);
  });
}
