// A quick pick that asks the server as you type, previews the place in hand, and can insert a link to it.
import {
  commands,
  type Position,
  type QuickPickItem,
  Range,
  Selection,
  type Tab,
  TabInputText,
  type TextDocument,
  type TextDocumentShowOptions,
  type TextEditor,
  TextEditorRevealType,
  ThemeColor,
  ThemeIcon,
  Uri,
  WorkspaceEdit,
  window,
  workspace,
} from "vscode";
import { type App, isNote, open } from "./app";
import { attempt, messageOf, stop } from "./messages";
import { paced } from "./pacing";
import type { Node, Place } from "./protocol";
import { plain } from "./words";

export interface Found extends QuickPickItem {
  place?: Place & Partial<Pick<Node, "range">>;
  /** What the link button inserts, where that is not a link to the place's own block. */
  link?: string;
  /** Called after Enter has opened it, or instead where it has no place. */
  onOpen?: () => unknown;
}

export interface Finder {
  title: string;
  placeholder: string;
  value?: string;
  /** Whether an empty text is asked for too. */
  listsAll?: boolean;
  /** Asked for each new text, or with a list, narrowed by the text. */
  items: Found[] | ((query: string, remark: (text?: string) => void) => Promise<Found[]>);
}

// A workspace's budget suits an agent's context, and would cut a list short.
export const AMPLE_BUDGET = 100_000;
const FINDING = "remind.finding";
const MOST_INSERTIONS = 20;
const LINK = { iconPath: new ThemeIcon("link"), tooltip: "Insert a Link" };

/** With what the server says of its answer, such as that it corrected a spelling. */
export function titled(title: string, remark?: string): string {
  return remark ? `${title} · ${plain(remark)}` : title;
}

/** The last finder putting the editor back. Until then the active editor may be one of its previews. */
let tidying = Promise.resolve();

/** Ends the open finder, as Escape does. */
let leave = () => {};

export function registerFinder(app: App): void {
  app.command("leaveFinder", () => leave());
}

export async function find(app: App, { title, placeholder, value, listsAll, items }: Finder): Promise<void> {
  await tidying;
  // One side of a diff cannot be gone back to.
  const origin = uriOf(window.tabGroups.activeTabGroup.activeTab) ? window.activeTextEditor : undefined;
  const selection = origin?.selection;
  const spot = origin && selection && { selection, text: origin.document.getText() };
  const buttons = origin && isNote(origin.document) ? [LINK] : [];
  const previews = new Previews();
  const pick = window.createQuickPick<Found>();
  // Without `sortByLabel`, which the typings lack, the picker would put its own order over the ranking.
  Object.assign(pick, { title, placeholder, value: value ?? "", sortByLabel: false });
  let answered: string | undefined;
  let wantsFirst = false;
  let isDone = false;

  const fill = (found: Found[]) => {
    pick.items = found.map((one) => ({ ...one, buttons: one.place ? buttons : [] }));
  };
  const finish = (kept: string | undefined, outcome: () => Promise<unknown>) => {
    if (!isDone) {
      isDone = true;
      void commands.executeCommand("setContext", FINDING, false);
      tidying = attempt(async () => {
        await previews.end();
        await outcome().finally(() => {
          pick.dispose();
          return previews.closeAllBut(kept);
        });
      });
    }
  };
  const showOrigin = (options: TextDocumentShowOptions) =>
    origin && window.showTextDocument(origin.document.uri, { viewColumn: origin.viewColumn, ...options });
  const goBack = async () => (previews.hasShown ? showOrigin({ selection, preserveFocus: true }) : origin);
  // The picker stays open until the note has the focus again, so that no key can land in a preview or nowhere.
  // What is typed into it meanwhile is meant for the note.
  const returnToNote = (insert?: (editor: TextEditor) => Promise<unknown>) => {
    const query = pick.value;
    finish(undefined, async () => {
      const editor = await goBack();
      await (editor && insert?.(editor));
      const cursor = editor?.selection.active;
      await showOrigin({});
      const typed = pick.value.startsWith(query) ? pick.value.slice(query.length) : "";
      await (editor && cursor && typed && insertAt(editor.document, cursor, typed));
    });
  };
  leave = returnToNote;
  const accept = ({ place, onOpen }: Partial<Found> = {}) =>
    (place || onOpen) &&
    finish(place && Uri.parse(place.uri).toString(), async () => {
      await (place ? open(place, { preview: false }) : goBack());
      void attempt(() => onOpen?.());
    });
  const acceptFirst = () => accept(pick.items.find((one) => one.place || one.onOpen));

  pick.matchOnDetail = true; // For the server's hits this only marks the words, since they always show.
  if (Array.isArray(items)) {
    pick.matchOnDescription = true;
    fill(items);
  } else {
    const ask = paced(60, async () => {
      const query = pick.value;
      if (isDone) {
        return;
      }
      const problem = (error: unknown) => [{ label: `$(warning) ${plain(messageOf(error))}` }];
      let heading = title;
      const remark = (text?: string) => {
        heading = titled(title, text);
      };
      const isAsked = listsAll || query.trim();
      const found: Found[] = isAsked ? await items(query, remark).catch(problem) : [];
      if (!isDone && query === pick.value) {
        pick.title = heading;
        const shown = found.length || !isAsked ? found : [{ label: "Nothing matches" }];
        fill(shown.map((one) => ({ ...one, alwaysShow: true })));
        [answered, pick.busy] = [query, false];
        wantsFirst &&= Boolean(acceptFirst());
      }
    });
    const onType = () => {
      [wantsFirst, pick.busy] = [false, true];
      ask();
    };
    pick.onDidChangeValue(onType);
    onType();
  }
  pick.onDidChangeActive(([active]) => isDone || previews.show(active?.place));
  pick.onDidAccept(() => {
    // Enter straight after typing means the best hit for those words, not one that is still on the screen.
    wantsFirst = !Array.isArray(items) && answered !== pick.value;
    if (!wantsFirst) {
      const [active] = pick.activeItems;
      // Until the window has drawn a new list, the active item is still one of the list before.
      const isDrawn = Array.isArray(items) || (active && pick.items.includes(active));
      isDrawn ? accept(active) : acceptFirst();
    }
  });
  pick.onDidTriggerItemButton(({ item }) =>
    returnToNote(async (editor) => spot && item.place && insertLink(app, editor, spot, item.place, item.link)),
  );
  // Something else has taken the focus, such as the palette, and must keep it.
  pick.onDidHide(() => finish(undefined, goBack));
  void commands.executeCommand("setContext", FINDING, true);
  pick.show();
}

/** An edit is refused if the person types while it is on its way, so it is tried again. */
async function insertAt(document: TextDocument, position: Position, text: string): Promise<void> {
  for (let attempts = 0; attempts < MOST_INSERTIONS; attempts++) {
    const edit = new WorkspaceEdit();
    edit.insert(document.uri, position, text);
    if (await workspace.applyEdit(edit)) {
      return;
    }
  }
  stop(`This could not be inserted: ${text}`);
}

/** `text` is the note as it was when `selection` was made. */
async function insertLink(
  app: App,
  editor: TextEditor,
  { selection, text }: { selection: Range; text: string },
  place: Place,
  given?: string,
): Promise<void> {
  const { document } = editor;
  const words = document.getText(selection);
  const canLabel = !given && !/[\n[\]|]/.test(words);
  const link =
    given ??
    (await app.server.call("editor.linkTo", {
      uri: document.uri.toString(),
      line: selection.start.line + 1,
      target: place.uri,
      target_line: place.line ?? 1,
      label: canLabel ? words : "",
    }));
  if (document.getText() !== text) {
    stop(`The note changed meanwhile, so ${link} was not inserted.`);
  }
  const edit = new WorkspaceEdit();
  const replaced = canLabel ? selection : new Range(selection.end, selection.end);
  edit.replace(document.uri, replaced, link);
  await workspace.applyEdit(edit);
  const end = replaced.start.translate(0, link.length);
  editor.selection = new Selection(end, end);
}

class Previews {
  hasShown = false;
  private wanted: Found["place"];
  private showing: Thenable<unknown> = Promise.resolve();
  private readonly before = new Set(window.tabGroups.activeTabGroup.tabs.map(uriOf));
  private readonly opened = new Set<string | undefined>();
  private readonly highlight = window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new ThemeColor("editor.rangeHighlightBackground"),
  });

  show(place: Found["place"]): void {
    this.wanted = place;
    this.draw();
  }

  async end(): Promise<void> {
    this.wanted = undefined;
    await this.showing;
    this.highlight.dispose();
  }

  /** Looking leaves no tabs behind, even where preview tabs are switched off. */
  async closeAllBut(kept: string | undefined): Promise<void> {
    const isLeft = (tab: Tab) => this.opened.has(uriOf(tab)) && !this.before.has(uriOf(tab));
    const tabs = window.tabGroups.activeTabGroup.tabs.filter((tab) => isLeft(tab) && !tab.isDirty);
    await window.tabGroups.close(
      tabs.filter((tab) => uriOf(tab) !== kept),
      true,
    );
  }

  private readonly draw = paced(120, async () => {
    const place = this.wanted;
    if (place) {
      this.hasShown = true;
      const mark = (editor: TextEditor) => {
        const first = (place.line ?? 1) - 1;
        const lines = new Range(first, 0, place.range?.end.line ?? first, 0);
        this.opened.add(editor.document.uri.toString());
        editor.setDecorations(this.highlight, [lines]);
        editor.revealRange(lines, TextEditorRevealType.InCenter);
      };
      // Looking moves no cursor. A note that has gone since simply has no preview.
      this.showing = open({ uri: place.uri }, { preview: true, preserveFocus: true }).then(mark, () => {});
      await this.showing;
    }
  });
}

function uriOf(tab: Tab | undefined): string | undefined {
  return tab?.input instanceof TabInputText ? tab.input.uri.toString() : undefined;
}
