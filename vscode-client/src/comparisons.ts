// Texts side by side in the diff editor, with buttons in its title bar.
import {
  commands,
  Disposable,
  EventEmitter,
  type FileChangeEvent,
  FilePermission,
  type FileStat,
  FileSystemError,
  type FileSystemProvider,
  FileType,
  type Tab,
  TabInputTextDiff,
  Uri,
  window,
  workspace,
} from "vscode";
import { attempt } from "./messages";
import type { Sides } from "./protocol";

const SCHEME = "remind-diff";
/** Each is a command `remind-ls.diff.…`, whose button shows while the active comparison has that action. */
const ACTIONS = ["open", "restore", "rollBack", "keep", "replace", "accept", "undo", "discard"] as const;

export interface Comparison {
  /** The right side as the person has edited it. */
  text(): Promise<string>;
  close(): Promise<void>;
}

export interface Spec {
  title: string;
  sides: Sides[];
  editable?: boolean;
  preserveFocus?: boolean;
  actions?: Partial<Record<(typeof ACTIONS)[number], ((comparison: Comparison) => unknown) | false>>;
  /** Called when the person closes an editable comparison whose text they have changed and saved. */
  onAbandoned?: (text: string) => void;
}

class Texts implements FileSystemProvider {
  readonly files = new Map<string, { data: Uint8Array; editable: boolean; mtime: number }>();
  readonly onDidChangeFile = new EventEmitter<FileChangeEvent[]>().event;

  stat(uri: Uri): FileStat {
    const { data, editable, mtime } = this.find(uri);
    const permissions = editable ? undefined : FilePermission.Readonly;
    return { type: FileType.File, ctime: 0, mtime, size: data.length, permissions };
  }

  readFile(uri: Uri): Uint8Array {
    return this.find(uri).data;
  }

  writeFile(uri: Uri, data: Uint8Array): void {
    Object.assign(this.find(uri), { data, mtime: Date.now() });
  }

  watch = () => new Disposable(() => {});
  readDirectory = () => [];
  createDirectory = () => {};
  delete = refuse;
  rename = refuse;

  private find(uri: Uri) {
    const file = this.files.get(uri.toString());
    if (!file) {
      throw FileSystemError.FileNotFound(uri);
    }
    return file;
  }
}

function refuse(uri: Uri): never {
  throw FileSystemError.NoPermissions(uri);
}

interface Shown {
  spec: Spec;
  uris: Uri[];
  isActing: boolean;
}

export class Comparisons implements Disposable {
  private readonly texts = new Texts();
  private readonly shown = new Set<Shown>();
  private readonly disposables: Disposable[];
  private serial = Date.now();

  constructor() {
    this.disposables = [
      workspace.registerFileSystemProvider(SCHEME, this.texts, { isCaseSensitive: true }),
      window.tabGroups.onDidChangeTabs(() => this.followTabs()),
      window.tabGroups.onDidChangeTabGroups(() => this.followTabs()),
      ...ACTIONS.map((name) => commands.registerCommand(`remind-ls.diff.${name}`, () => this.act(name))),
    ];
    // Tabs restored from an earlier window have lost their text.
    void window.tabGroups.close(allTabs().filter((tab) => !tab.isDirty && modifiedOf(tab)?.scheme === SCHEME));
  }

  async show(spec: Spec): Promise<void> {
    const pairs = spec.sides.map((side) => [
      this.store(side.file, side.old, false),
      this.store(side.file, side.new, spec.editable === true),
    ]);
    if (pairs.length > 1) {
      // Of two tabs with one title, the buttons of the older would act on the newer's change.
      await window.tabGroups.close(allTabs().filter((tab) => hasTitle(tab, spec)));
      // A side that is left out marks the note as added or deleted.
      const rows = spec.sides.map((side, at) => {
        const [old, fresh] = pairs[at] ?? [];
        return [fresh, side.old === null ? undefined : old, side.new === null ? undefined : fresh];
      });
      await commands.executeCommand("vscode.changes", spec.title, rows);
    } else {
      const options = { preview: !spec.editable, preserveFocus: spec.preserveFocus };
      await commands.executeCommand("vscode.diff", ...pairs.flat(), spec.title, options);
    }
    this.shown.add({ spec, uris: pairs.flat(), isActing: false });
    this.showButtons();
  }

  dispose(): void {
    Disposable.from(...this.disposables).dispose();
  }

  private store(file: string, text: string | null, editable: boolean): Uri {
    const uri = Uri.from({ scheme: SCHEME, path: `/${file.replace(/^\/+/, "")}`, query: `${this.serial++}` });
    this.texts.files.set(uri.toString(), { data: Buffer.from(text ?? ""), editable, mtime: Date.now() });
    return uri;
  }

  private active(): Shown | undefined {
    const tab = window.tabGroups.activeTabGroup.activeTab;
    return tab && [...this.shown].findLast((one) => shows(tab, one));
  }

  private async act(name: (typeof ACTIONS)[number]): Promise<void> {
    const shown = this.active();
    const action = shown?.spec.actions?.[name];
    const right = shown?.uris[1];
    if (!shown || !action || !right || shown.isActing) {
      return;
    }
    const text = async () => (await workspace.openTextDocument(right)).getText();
    const close = async () => {
      this.shown.delete(shown);
      if (shown.spec.editable) {
        await (await workspace.openTextDocument(right)).save(); // Or closing would ask.
      }
      await window.tabGroups.close(allTabs().filter((tab) => shows(tab, shown)));
      this.forget(shown);
    };
    shown.isActing = true;
    await attempt(() => action({ text, close }));
    shown.isActing = false;
  }

  private followTabs(): void {
    for (const shown of this.shown) {
      if (!allTabs().some((tab) => shows(tab, shown))) {
        const text = Buffer.from(this.texts.files.get(`${shown.uris[1]}`)?.data ?? []).toString();
        this.forget(shown);
        if (text !== shown.spec.sides[0]?.new) {
          shown.spec.onAbandoned?.(text);
        }
      }
    }
    this.showButtons();
  }

  private forget(shown: Shown): void {
    this.shown.delete(shown);
    for (const uri of shown.uris) {
      this.texts.files.delete(uri.toString());
    }
  }

  private showButtons(): void {
    const actions = this.active()?.spec.actions;
    for (const name of ACTIONS) {
      void commands.executeCommand("setContext", `remind.diff.${name}`, Boolean(actions?.[name]));
    }
  }
}

function allTabs(): Tab[] {
  return window.tabGroups.all.flatMap((group) => group.tabs);
}

function modifiedOf(tab: Tab): Uri | undefined {
  return tab.input instanceof TabInputTextDiff ? tab.input.modified : undefined;
}

function hasTitle(tab: Tab, { title }: Spec): boolean {
  return !modifiedOf(tab) && tab.label.startsWith(title);
}

/** The API does not say what a tab of several diffs holds, so that is known by its title. */
function shows(tab: Tab, { spec, uris }: Shown): boolean {
  return spec.sides.length > 1 ? hasTitle(tab, spec) : `${modifiedOf(tab)}` === `${uris[1]}`;
}
