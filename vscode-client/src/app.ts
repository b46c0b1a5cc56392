// What every feature is handed: the server, the note in hand, and a way to offer commands.
import {
  commands,
  type Disposable,
  EventEmitter,
  type ExtensionContext,
  workspace as editorWorkspace,
  languages,
  Range,
  TabInputText,
  type TextDocument,
  type TextDocumentShowOptions,
  type TextEditor,
  Uri,
  window,
} from "vscode";
import { Comparisons } from "./comparisons";
import { attempt, stop } from "./messages";
import type { Node, Place, Workspace } from "./protocol";
import { rootHolding } from "./roots";
import { type Handler, NOTES, Server } from "./server";

/** A node, with the URI that tells the server which workspace is meant. */
export interface Target {
  node_id: string;
  workspace: string;
}

export class App {
  readonly server: Server;
  readonly comparisons: Comparisons;
  /** The note that was last in the active editor. It stays while a diff or the graph has the focus. */
  note?: TextDocument;

  private readonly noteChanged = new EventEmitter<void>();
  readonly onDidChangeNote = this.noteChanged.event;

  constructor(readonly context: ExtensionContext) {
    this.server = new Server(context);
    this.comparisons = new Comparisons(context);
    const follow = (editor = window.activeTextEditor) => {
      if (editor && isNote(editor.document) && editor.document !== this.note) {
        this.note = editor.document;
        this.noteChanged.fire();
      }
    };
    // A closed note from outside the editor's folders must not go on choosing the workspace.
    const forgetClosed = () => {
      const { note } = this;
      if (note && !editorWorkspace.getWorkspaceFolder(note.uri) && !hasTab(note)) {
        this.note = undefined;
        this.noteChanged.fire();
      }
    };
    this.keep(
      this.server,
      this.comparisons,
      window.onDidChangeActiveTextEditor(follow),
      window.tabGroups.onDidChangeTabs(({ closed }) => closed.length && forgetClosed()),
    );
    follow();
  }

  keep(...disposables: Disposable[]): void {
    this.context.subscriptions.push(...disposables);
  }

  /** The ids start with `remind-ls.`, because the server's own commands are registered under `remind.`. */
  command(name: string, handler: Handler): void {
    const run = async (argument: unknown) => {
      if (this.server.phase === "idle") {
        await this.server.wake();
        await this.server.readStatus();
      }
      return handler(argument);
    };
    this.keep(commands.registerCommand(`remind-ls.${name}`, (argument) => attempt(() => run(argument))));
  }

  /** The URI of the workspace of the note in hand, or else of the first. The personal memory only if it is alone. */
  get workspace(): string | undefined {
    const { workspaces } = this.server;
    return this.among(workspaces.filter((one) => !one.is_personal)) ?? workspaces[0]?.uri;
  }

  /** The same, among the editor's own folders. Episodes and tasks must not land beside a stray note. */
  ownWorkspace(): string {
    return this.among(this.server.workspaces.filter((one) => one.is_own)) ?? stop("This needs an open folder.");
  }

  /** Where a new note goes: never into the personal memory. With none known yet, the server chooses. */
  workspaceForNotes(): string | undefined {
    const { workspaces } = this.server;
    return this.among(workspaces.filter((one) => !one.is_personal)) ?? (workspaces[0] && this.ownWorkspace());
  }

  private among(workspaces: Workspace[]): string | undefined {
    const uri = this.note?.uri.toString() ?? "";
    const holding = rootHolding(workspaces, uri, (root) => Uri.parse(root.uri).toString());
    return (holding ?? workspaces[0])?.uri;
  }

  editor(): TextEditor {
    const editor = window.activeTextEditor;
    return editor && isNote(editor.document) ? editor : stop("This needs the cursor in a note.");
  }

  /** Between two blocks the cursor means the one above. */
  async nodeAtCursor(): Promise<Node> {
    const { document, selection } = this.editor();
    let line = selection.start.line;
    while (line > 0 && document.lineAt(line).isEmptyOrWhitespace) {
      line--;
    }
    const node = await this.server.call("nodeAt", { file: document.uri.toString(), line: line + 1 });
    return node ?? stop("There is no block at the cursor.");
  }

  /** The node of a side bar row or a lens, or else the one at the cursor. */
  async target(given?: Partial<Target> & { target?: Target }): Promise<Target> {
    const { node_id, workspace } = given?.target ?? given ?? {};
    return node_id && workspace ? { node_id, workspace } : targetOf(await this.nodeAtCursor());
  }
}

export function targetOf(node: Node): Target {
  return { node_id: node.id, workspace: node.uri };
}

function hasTab({ uri }: TextDocument): boolean {
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.some(({ input }) => input instanceof TabInputText && input.uri.toString() === uri.toString());
}

export function isNote(document: TextDocument): boolean {
  return languages.match(NOTES, document) > 0;
}

export function open(place: Omit<Place, "file">, options: TextDocumentShowOptions = {}): Thenable<TextEditor> {
  const [line, column] = [(place.line ?? 1) - 1, (place.column ?? 1) - 1];
  const selection = place.line ? new Range(line, column, line, column) : undefined;
  return window.showTextDocument(Uri.parse(place.uri), { selection, ...options });
}
