// New notes, periodic notes and capture. The server opens what it makes, with the cursor below the title.
import { window } from "vscode";
import type { App } from "./app";
import { askFor, report, stop } from "./messages";
import { baseName, plain } from "./words";

const PERIODS = [
  { label: "This week", period: "week", date: "today" },
  { label: "Last week", period: "week", date: "last" },
  { label: "Next week", period: "week", date: "next" },
  { label: "This month", period: "month", date: "today" },
  { label: "Last month", period: "month", date: "last" },
  { label: "Next month", period: "month", date: "next" },
  { label: "This quarter", period: "quarter", date: "today" },
  { label: "This year", period: "year", date: "today" },
  { label: "Another day…", period: "day", date: undefined },
] as const;

export function registerWriting(app: App): void {
  const { server } = app;
  app.command("today", () => server.call("daily", { workspace: app.workspaceForNotes() }));
  app.command("periodicNote", async () => {
    const workspace = app.workspaceForNotes();
    const chosen = (await window.showQuickPick(PERIODS, { title: "Open the Note Of…" })) ?? stop();
    const date = chosen.date ?? (await askFor("Open a Day's Note", "yesterday, next friday, in 3 days or 2026-05-03"));
    await server.call("daily", { workspace, period: chosen.period, date });
  });
  app.command("capture", async () => {
    const workspace = app.workspaceForNotes();
    const add = await askFor("Add a Line to Today's Note", "Start with [ ] for a task");
    const result = await server.call("daily", { workspace, add });
    report(`Added to ${baseName(result.file)}`, result);
  });
  app.command("newNote", async () => {
    const workspace = app.workspaceForNotes();
    const name = await askFor("New Note", "Its name, or with a slash its path from the root");
    await server.call("new", { workspace, name, template: await pickTemplate(app, workspace) });
  });
}

async function pickTemplate(app: App, workspace: string | undefined): Promise<string | undefined> {
  const { templates } = await app.server.call("editor.templates", { workspace });
  const choices = [
    { label: "The usual start of a new note", template: undefined },
    ...templates.map((template) => ({ label: plain(template), template })),
  ];
  return templates.length
    ? ((await window.showQuickPick(choices, { title: "Template" })) ?? stop()).template
    : undefined;
}
