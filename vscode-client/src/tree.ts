// A view of the side bar, made of rows that carry their own children and actions.
import {
  EventEmitter,
  ThemeIcon,
  type TreeDataProvider,
  TreeItem,
  TreeItemCollapsibleState,
  type TreeView,
  Uri,
  window,
} from "vscode";
import type { App, Target } from "./app";
import { messageOf, Stop } from "./messages";
import { paced } from "./pacing";
import type { Place } from "./protocol";
import { baseName, folderName } from "./words";

/** Each is a command `remind-ls.row.…`, whose button shows on the rows that have that action. */
const ACTIONS = [
  "open",
  "diff",
  "accept",
  "undo",
  "since",
  "rollBack",
  "restore",
  "todo",
  "in_progress",
  "blocked",
  "done",
  "link",
  "archive",
] as const;

export class Row extends TreeItem {
  declare id: string;
  children?: () => Promise<Row[]>;
  isUnfolded?: boolean;
  onClick?: () => unknown;
  actions?: Partial<Record<(typeof ACTIONS)[number], () => unknown>>;
  /** The node that commands such as Pin act on. */
  target?: Target;
  /** Whatever else its actions depend on. The row is drawn again when that changes. */
  content?: unknown;

  constructor(id: string, label: string, details: Partial<Row>) {
    super(label);
    Object.assign(this, { id }, details);
    const { Collapsed, Expanded, None } = TreeItemCollapsibleState;
    const offered = ACTIONS.filter((name) => this.actions?.[name]);
    this.collapsibleState = !this.children ? None : this.isUnfolded ? Expanded : Collapsed;
    this.contextValue = ` ${[this.contextValue ?? "", ...offered].join(" ")} `;
    this.tooltip ??= [label, this.description].filter(Boolean).join("\n");
  }
}

export function noteRow(id: string, note: Place, details: Partial<Row>): Row {
  return new Row(id, baseName(note.file), {
    description: folderName(note.file),
    resourceUri: Uri.parse(note.uri),
    iconPath: ThemeIcon.File,
    ...details,
  });
}

export function registerRowCommands(app: App): void {
  app.command("row.click", (row: Row) => row.onClick?.());
  for (const name of ACTIONS) {
    app.command(`row.${name}`, (row?: Row) => row?.actions?.[name]?.());
  }
}

export class Tree implements TreeDataProvider<Row> {
  readonly view: TreeView<Row>;
  private readonly changed = new EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  /** The children that VS Code has been given, by their parent's id. The roots are under "". */
  private loaded = new Map<string, Row[]>();
  private hasFailed = false;

  constructor(
    app: App,
    id: string,
    private readonly roots: () => Promise<Row[]>,
    { evenHidden = false, followsNote = false, showCollapseAll = false } = {},
  ) {
    this.view = window.createTreeView(id, { treeDataProvider: this, showCollapseAll });
    let workspace = app.workspace;
    const refresh = paced(100, async () => {
      workspace = app.workspace;
      if (this.view.visible) {
        void app.server.wake();
      }
      if (this.view.visible || (evenHidden && app.server.phase !== "idle")) {
        await this.reload();
      }
    });
    app.keep(
      this.view,
      this.view.onDidChangeVisibility(refresh),
      app.server.onDidChange(refresh),
      app.onDidChangeNote(() => (followsNote || workspace !== app.workspace) && refresh()),
    );
  }

  getTreeItem(row: Row): TreeItem {
    return row.onClick ? { ...row, command: { command: "remind-ls.row.click", title: "Open", arguments: [row] } } : row;
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    const rows = this.loaded.get(parent?.id ?? "") ?? (await this.load(parent));
    this.loaded.set(parent?.id ?? "", rows);
    return rows;
  }

  /** Draws again only if something differs, since drawing can swallow a click that is on its way. */
  async reload(): Promise<Row[]> {
    const fresh = new Map<string, Row[]>();
    const visit = async (parent?: Row): Promise<Row[]> => {
      const rows = await this.load(parent);
      fresh.set(parent?.id ?? "", rows);
      await Promise.all(rows.filter((row) => this.loaded.has(row.id)).map(visit));
      return rows;
    };
    const roots = await visit();
    if ([...fresh].some(([id, rows]) => JSON.stringify(rows) !== JSON.stringify(this.loaded.get(id)))) {
      this.loaded = fresh;
      this.changed.fire();
    }
    return roots;
  }

  private async load(parent?: Row): Promise<Row[]> {
    try {
      if (!parent && this.hasFailed) {
        [this.view.message, this.hasFailed] = [undefined, false];
      }
      return await (parent?.children ?? this.roots)();
    } catch (error) {
      // With no server, the view's welcome text says what to do.
      if (!parent && !(error instanceof Stop)) {
        [this.view.message, this.hasFailed] = [messageOf(error), true];
      }
      return [];
    }
  }
}
