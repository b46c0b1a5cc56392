// The task list: a view of the side bar, and pickers for the keyboard.
import { ThemeColor, ThemeIcon, window } from "vscode";
import { type App, open } from "./app";
import { askFor, mention, report, stop } from "./messages";
import type { Task } from "./protocol";
import { Row, Tree } from "./tree";
import { baseName, count, plain, shorten } from "./words";

type Status = Task["status"];

const STATUSES: Record<Status, { name: string; move: string; icon: string; colour?: string }> = {
  todo: { name: "to do", move: "Unblock", icon: "circle-large-outline" },
  in_progress: { name: "in progress", move: "Start", icon: "play-circle", colour: "charts.blue" },
  blocked: { name: "blocked", move: "Block…", icon: "circle-slash", colour: "charts.red" },
  done: { name: "done", move: "Complete", icon: "pass", colour: "charts.green" },
};
const PRIORITIES = [
  { label: "p1", description: "normal" },
  { label: "p0", description: "urgent" },
  { label: "p2", description: "can wait" },
] as const;
const MOST_TASKS = 200;

export function registerTasks(app: App): void {
  const list = (workspace: string, notes = false) =>
    app.server.call("listTasks", { workspace, notes, limit: MOST_TASKS });

  const checkboxRows = async (workspace: string) =>
    (await list(workspace, true)).checkboxes.map(
      (box) =>
        new Row(`${box.uri} ${box.line}`, box.content, {
          description: baseName(box.file),
          onClick: () => open(box),
        }),
    );
  const tree: Tree = new Tree(app, "remind.tasks", async () => {
    const workspace = app.ownWorkspace();
    const { tasks, omitted } = await list(workspace);
    tree.view.description = omitted ? `the first ${tasks.length}` : undefined;
    const inNotes = new Row(`${workspace} notes`, "Checkboxes in notes", { children: () => checkboxRows(workspace) });
    return [...tasks.map((task) => taskRow(app, workspace, task)), inNotes];
  });

  app.command("addTask", async () => {
    const workspace = app.ownWorkspace();
    const content = await askFor("Add a Task", "What to do");
    const { label } = (await window.showQuickPick(PRIORITIES, { title: "Priority" })) ?? stop();
    await app.server.call("taskAdd", { workspace, content, priority: label });
    mention(`Added “${shorten(content, 40)}”`);
  });
  app.command("tasks", async () => {
    const workspace = app.ownWorkspace();
    const items = (await list(workspace)).tasks.map((task) => ({
      label: `$(${STATUSES[task.status].icon}) ${plain(shorten(task.content, 200))}`,
      description: describe(task),
      task,
    }));
    if (!items.length) {
      stop("No task is open.");
    }
    const { task } = (await window.showQuickPick(items, { title: "Tasks", matchOnDescription: true })) ?? stop();
    const choices = [
      ...task.next_statuses.map((status) => ({
        label: `$(${STATUSES[status].icon}) ${STATUSES[status].move}`,
        run: (): unknown => move(app, workspace, task, status),
      })),
      { label: "$(go-to-file) Open in the Note", run: () => open(task) },
    ];
    await (await window.showQuickPick(choices, { title: plain(shorten(task.content, 80)) }))?.run();
  });
}

function describe({ status, priority, waiting_for }: Task): string {
  const waiting = waiting_for.length ? [`waits for ${count(waiting_for.length, "task")}`] : [];
  return [STATUSES[status].name, priority, ...waiting].join(" · ");
}

function taskRow(app: App, workspace: string, task: Task): Row {
  const { icon, colour } = STATUSES[task.status];
  return new Row(`${workspace} ${task.id}`, shorten(task.content, 200), {
    description: describe(task),
    iconPath: new ThemeIcon(icon, colour ? new ThemeColor(colour) : undefined),
    content: [task.uri, task.line],
    onClick: () => open(task, { preserveFocus: true }),
    actions: Object.fromEntries(task.next_statuses.map((status) => [status, () => move(app, workspace, task, status)])),
  });
}

async function move(app: App, workspace: string, task: Task, status: Status): Promise<void> {
  const reason = status === "blocked" ? await askFor("Block the Task", "Why (optional)", true) : "";
  const request = { workspace, task_id: task.id, status, reason: reason || undefined };
  const result = await app.server.call("taskUpdateStatus", request);
  report(`“${shorten(task.content, 40)}” is ${STATUSES[status].name}`, result);
}
