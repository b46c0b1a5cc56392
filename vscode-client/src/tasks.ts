// The task list: a view of the side bar, and pickers for the keyboard.
import { ThemeColor, ThemeIcon, window } from "vscode";
import { type App, open } from "./app";
import { askFor, mention, report, stop } from "./messages";
import type { Checkbox, Task } from "./protocol";
import { Row, Tree } from "./tree";
import { baseName, facts, plain, shorten } from "./words";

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

/** A task of the memory or a checkbox of a note, as the view and the picker both show it. */
interface Entry {
  id: string;
  text: string;
  description: string;
  icon: string;
  colour?: string;
  place: Task | Checkbox;
  moves: Partial<Record<Status, () => Promise<void>>>;
}

export function registerTasks(app: App): void {
  const list = async () => {
    const workspace = app.ownWorkspace();
    const found = await app.server.call("listTasks", { workspace, notes: true, limit: MOST_TASKS });
    return {
      tasks: found.tasks.map((task) => taskEntry(app, workspace, task, found.tasks)),
      checkboxes: found.checkboxes.map((box) => checkboxEntry(app, workspace, box)),
      omitted: found.omitted,
    };
  };

  const tree: Tree = new Tree(app, "remind.tasks", async () => {
    const { tasks, checkboxes, omitted } = await list();
    tree.view.description = omitted ? `and ${omitted} more` : undefined;
    return [...tasks, ...checkboxes].map(rowOf);
  });

  app.command("addTask", async () => {
    const workspace = app.ownWorkspace();
    const content = await askFor("Add a Task", "What to do");
    const { label } = (await window.showQuickPick(PRIORITIES, { title: "Priority" })) ?? stop();
    await app.server.call("taskAdd", { workspace, content, priority: label });
    mention(`Added “${shorten(content, 40)}”`);
  });
  app.command("tasks", async () => {
    const { tasks, checkboxes } = await list();
    const items = [...tasks, ...checkboxes].map((entry) => ({
      label: `$(${entry.icon}) ${plain(shorten(entry.text, 200))}`,
      description: plain(entry.description),
      entry,
    }));
    if (!items.length) {
      stop("No task is open.");
    }
    const { entry } = (await window.showQuickPick(items, { title: "Tasks", matchOnDescription: true })) ?? stop();
    const choices = [
      ...Object.entries(entry.moves).map(([status, run]) => {
        const { icon, move } = STATUSES[status as Status];
        return { label: `$(${icon}) ${move}`, run };
      }),
      { label: "$(go-to-file) Open in the Note", run: () => open(entry.place) },
    ];
    await (await window.showQuickPick(choices, { title: plain(shorten(entry.text, 80)) }))?.run();
  });
}

function rowOf({ id, text, description, icon, colour, place, moves }: Entry): Row {
  return new Row(id, shorten(text, 200), {
    description,
    iconPath: new ThemeIcon(icon, colour ? new ThemeColor(colour) : undefined),
    content: [place.uri, place.line],
    onClick: () => open(place, { preserveFocus: true }),
    actions: moves,
  });
}

function taskEntry(app: App, workspace: string, task: Task, others: Task[]): Entry {
  const { name, icon, colour } = STATUSES[task.status];
  const reason = task.status === "blocked" && task.metadata.blocked_reason;
  const awaited = task.waiting_for.map((id) => {
    const other = others.find((one) => one.id === id);
    return other ? `“${shorten(other.content, 40)}”` : "another task";
  });
  const statuses = new Set<Status>(["done", ...task.next_statuses]);
  return {
    id: `${workspace} ${task.id}`,
    text: task.content,
    description: facts(
      reason ? `${name}: ${shorten(`${reason}`, 200)}` : name,
      awaited.length ? `waits for ${awaited.join(", ")}` : "",
      task.priority,
    ),
    icon,
    colour,
    place: task,
    moves: Object.fromEntries([...statuses].map((status) => [status, () => move(app, workspace, task, status)])),
  };
}

function checkboxEntry(app: App, workspace: string, box: Checkbox): Entry {
  const { icon, colour } = STATUSES[box.status === "in_progress" ? "in_progress" : "todo"];
  const today = new Date().toLocaleDateString("sv"); // As YYYY-MM-DD, in this time zone.
  const isLate = box.due !== undefined && box.due < today;
  const due = box.due && (box.due === today ? "due today" : `${isLate ? "overdue" : "due"} ${box.due}`);
  const text = box.due
    ? box.content.replace(new RegExp(` *(📅 *${box.due}|\\[due:: *${box.due}\\])`), "")
    : box.content;
  const tick = async () => {
    const result = await app.server.call("tick", { workspace, items: [box.id ?? `${box.file}:${box.line}`] });
    const next = result.checkboxes[0]?.next;
    report(`Ticked “${shorten(text, 40)}”${next ? `, and added “${shorten(next, 60)}”` : ""}`, result);
  };
  return {
    id: `${workspace} ${box.id} ${box.line}`,
    text,
    description: facts(due, baseName(box.file)),
    icon,
    colour: isLate ? "charts.red" : colour,
    place: box,
    moves: { done: tick },
  };
}

async function move(app: App, workspace: string, task: Task, status: Status): Promise<void> {
  const reason = status === "blocked" ? await askFor("Block the Task", "Why (optional)", true) : "";
  const request = { workspace, task_id: task.id };
  const result = await (status === "done"
    ? app.server.call("editor.completeTask", request)
    : app.server.call("taskUpdateStatus", { ...request, status, reason: reason || undefined }));
  report(`“${shorten(task.content, 40)}” is ${STATUSES[status].name}`, result);
}
