// The status bar item: indexing, problems, and a menu.
import { commands, type QuickPickItem, QuickPickItemKind, StatusBarAlignment, ThemeColor, window } from "vscode";
import type { App } from "./app";
import { openSetting, type Server } from "./server";
import { count, plain } from "./words";

export function registerStatus(app: App): void {
  const { server } = app;
  const item = window.createStatusBarItem("remind.status", StatusBarAlignment.Right, 100);
  item.name = "Remind";
  item.command = "remind-ls.status";
  const draw = () => {
    const { text, tooltip, alarm } = describe(server);
    item.text = text;
    item.tooltip = tooltip;
    server.phase === "idle" ? item.hide() : item.show();
    item.backgroundColor = alarm && new ThemeColor(`statusBarItem.${alarm}Background`);
  };
  app.keep(item, server.onDidChangeStatus(draw));
  app.command("status", () => showMenu(server));
  app.command("restart", () => server.start());
  app.command("install", () => server.start(true));
  app.command("showLog", () => server.log.show());
  draw();
}

function problemsOf(server: Server): string[] {
  return [...new Set([server.failure, ...server.workspaces.flatMap((one) => one.problems)])].filter(Boolean);
}

function describe(server: Server): { text: string; tooltip: string; alarm?: "error" | "warning" } {
  const problems = problemsOf(server);
  const [indexing] = server.indexing;
  if (server.phase === "missing") {
    return { text: "$(cloud-download) Remind: no server", tooltip: "Click to install remind-ls", alarm: "warning" };
  }
  if (server.phase === "failed") {
    return { text: "$(error) Remind: not running", tooltip: server.failure, alarm: "error" };
  }
  if (indexing) {
    const [name, { done, total }] = indexing;
    const text = `$(sync~spin) Remind: indexing ${Math.floor((100 * done) / total)}%`;
    return { text, tooltip: `${name}: ${done} of ${count(total, "note")}` };
  }
  if (problems.length) {
    const text = `$(warning) Remind: ${count(problems.length, "problem")}`;
    return { text, tooltip: problems.slice(0, 10).join("\n"), alarm: "warning" };
  }
  if (server.phase === "starting" || server.workspaces.some((one) => !one.ready)) {
    return { text: "$(sync~spin) Remind: starting", tooltip: "Catching up with the notes" };
  }
  return { text: "$(check) Remind", tooltip: "The index is up to date" };
}

async function showMenu(server: Server): Promise<void> {
  const run = (name: string) => () => commands.executeCommand(`remind-ls.${name}`);
  const problems = problemsOf(server).map((problem) => ({
    label: `$(warning) ${plain(problem)}`,
    run: () => window.showWarningMessage("Remind", { modal: true, detail: plain(problem) }),
  }));
  const items: (QuickPickItem & { run?: () => unknown })[] = [
    ...problems,
    { label: "", kind: QuickPickItemKind.Separator },
    server.phase === "running"
      ? { label: "$(search) Search Notes", run: run("search") }
      : { label: "$(cloud-download) Install the Server", run: run("install") },
    { label: "$(output) Show the Log", run: run("showLog") },
    { label: "$(debug-restart) Restart the Server", description: server.program, run: run("restart") },
    { label: "$(gear) Set the Server's Path", run: openSetting },
  ];
  await (await window.showQuickPick(items, { title: "Remind" }))?.run?.();
}
