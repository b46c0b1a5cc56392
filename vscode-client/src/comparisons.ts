// Texts side by side in the diff editor, with buttons in its title bar.
import {
  commands,
  Disposable,
  EventEmitter,
  type ExtensionContext,
  type FileChangeEvent,
  FilePermission,
  type FileStat,
  FileSystemError,
  type FileSystemProvider,
  FileType,
  Range,
  type Tab,
  TabInputTextDiff,
  type TextDocument,
  Uri,
  window,
  workspace,
} from "vscode";
import { Drafts } from "./drafts";
import { attempt } from "./messages";
import type { Sides } from "./verbs";

const SCHEME = "remind-diff";
/** Each is a command `remind-ls.diff.…`, whose button shows while the active comparison has that action. */
const ACTIONS = ["open", "restore", "rollBack", "keep", "replace", "accept", "edit", "undo", "discard"] as const;

export interface Comparison {
  /** The right side as the person has edited it. */
  text(): Promise<string>;
  close(): Promise<void>;
}

export interface Spec {
  title: string;
  sides: Sides[];
  /** Makes the right side editable. The text is kept across a reload, along with this. */
  draftOf?: unknown;
  preserveFocus?: boolean;
  /** The line of the right side to show, counted from 1. */
  line?: number;
  actions?: Partial<Record<(typeof ACTIONS)[number], ((comparison: Comparison) => unknown) | false>>;
  /** Called when the person closes an editable comparison whose text they have changed and saved. */
  onAbandoned?: (text: string) => void;
}

class Texts implements FileSystemProvider {
  readonly files = new Map<string, { data: Uint8Array; editable: boolean }>();
  readonly onDidChangeFile = new EventEmitter<FileChangeEvent[]>().event;

  stat(uri: Uri): FileStat {
    const { data, editable } = this.find(uri);
    const permissions = editable ? undefined : FilePermission.Readonly;
    // With a time that never changes, VS Code sees no conflict between a restored tab and the draft behind it.
    return { type: FileType.File, ctime: 0, mtime: 1, size: data.length, permissions };
  }

  readFile(uri: Uri): Uint8Array {
    return this.find(uri).data;
  }

  writeFile(uri: Uri, data: Uint8Array): void {
    this.find(uri).data = data;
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
  private readonly drafts: Drafts;
  private serial = Date.now();

  constructor(context: ExtensionContext) {
    this.drafts = new Drafts(context);
    this.disposables = [
      workspace.registerFileSystemProvider(SCHEME, this.texts, { isCaseSensitive: true }),
      workspace.onDidChangeTextDocument(({ document }) => this.keepDraft(document)),
      window.tabGroups.onDidChangeTabs(() => this.followTabs()),
      window.tabGroups.onDidChangeTabGroups(() => this.followTabs()),
      ...ACTIONS.map((name) => commands.registerCommand(`remind-ls.diff.${name}`, () => this.act(name))),
    ];
  }

  /** Call once, at the start. Takes up the drafts of an earlier window, and closes its other comparisons. */
  async restore(specOf: (draftOf: unknown) => Spec): Promise<void> {
    const restored = this.drafts.all().map(({ uris, text, origin }) => {
      const shown = { spec: specOf(origin), uris: uris.map((uri) => Uri.parse(uri)), isActing: false };
      this.texts.files.set(`${shown.uris[0]}`, { data: Buffer.from(shown.spec.sides[0]?.old ?? ""), editable: false });
      this.texts.files.set(`${shown.uris[1]}`, { data: Buffer.from(text), editable: true });
      return shown;
    });
    const isLost = (tab: Tab) => modifiedOf(tab)?.scheme === SCHEME && !restored.some((one) => shows(tab, one));
    await window.tabGroups.close(allTabs().filter((tab) => !tab.isDirty && isLost(tab)));
    for (const shown of restored) {
      if (!allTabs().some((tab) => shows(tab, shown))) {
        await commands.executeCommand("vscode.diff", ...shown.uris, shown.spec.title, { preview: false });
      }
      this.shown.add(shown);
    }
    this.showButtons();
  }

  async show(spec: Spec): Promise<void> {
    const pairs = spec.sides.map((side) => [
      this.store(side.file, side.old, false),
      this.store(side.file, side.new, spec.draftOf !== undefined),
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
      const selection = spec.line ? new Range(spec.line - 1, 0, spec.line - 1, 0) : undefined;
      const options = { preview: !spec.draftOf, preserveFocus: spec.preserveFocus, selection };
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
    this.texts.files.set(uri.toString(), { data: Buffer.from(text ?? ""), editable });
    return uri;
  }

  private keepDraft(document: TextDocument): void {
    for (const { spec, uris } of this.shown) {
      if (spec.draftOf && `${uris[1]}` === `${document.uri}`) {
        this.drafts.keep(document.uri.query, {
          uris: uris.map(String),
          text: document.getText(),
          origin: spec.draftOf,
        });
      }
    }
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
      if (shown.spec.draftOf) {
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
      this.drafts.drop(uri.query);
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
