// Notes in the built-in Markdown preview. This keeps the server's answers, and markdown/ draws with them.
import type MarkdownIt from "markdown-it";
import { commands, TabInputCustom, TabInputWebview, window } from "vscode";
import type { App } from "./app";
import { Pages } from "./markdown/pages";
import { notes } from "./markdown/plugin";

export function extendPreview(app: App): (md: MarkdownIt) => MarkdownIt {
  const pages = new Pages({
    ask: (uri) => app.server.peek("editor.preview", { uri }),
    redraw: () => commands.executeCommand("markdown.preview.refresh"),
    previews: openPreviews,
  });
  app.keep(app.server.onDidChange(pages.update));
  return (md) => notes(md, pages.get);
}

function openPreviews(): number {
  const inputs = window.tabGroups.all.flatMap((group) => group.tabs.map((tab) => tab.input));
  const views = inputs.filter((input) => input instanceof TabInputWebview || input instanceof TabInputCustom);
  return views.filter(({ viewType }) => viewType.includes("markdown.preview")).length;
}
