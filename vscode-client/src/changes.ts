// The side bar's list of what changed in a stretch of history: blocks, or since a typed time, words.
import { commands, ThemeColor, ThemeIcon } from "vscode";
import { type App, open } from "./app";
import { stop } from "./messages";
import type { BlockChange, Place, Results } from "./protocol";
import { restore } from "./rollback";
import { noteRow, Row, Tree } from "./tree";
import { baseName, count, editInWords, sentence, shorten } from "./words";

interface Stretch {
  workspace: string | undefined;
  /** A snapshot or a time. A time may lie before our history begins, where git knows words but no blocks. */
  since: number | string;
  /** Without it, the list follows the latest snapshot. */
  until?: number;
}

type ChangedNote = NonNullable<Results["delta"]["notes"]>[number];

const REVISED = new ThemeIcon("fold", new ThemeColor("charts.purple"));
const LOOKS: Record<string, ThemeIcon> = {
  added: new ThemeIcon("diff-added", new ThemeColor("charts.green")),
  changed: new ThemeIcon("diff-modified", new ThemeColor("charts.blue")),
  removed: new ThemeIcon("diff-removed", new ThemeColor("charts.red")),
  "added and removed": new ThemeIcon("diff-ignored", new ThemeColor("charts.red")),
};
const MOST_NOTES_UNFOLDED = 10;

export class ChangesView {
  private readonly tree: Tree;
  private stretch?: Stretch;
  private when = "";

  constructor(private readonly app: App) {
    this.tree = new Tree(app, "remind.changes", () => this.rows());
    app.command("closeChanges", () => commands.executeCommand("setContext", "remind.hasChanges", false));
  }

  async show(when: string, stretch: Stretch): Promise<void> {
    [this.when, this.stretch] = [when, stretch];
    const [first] = await this.tree.reload();
    await commands.executeCommand("setContext", "remind.hasChanges", Boolean(first));
    const [change] = (await first?.children?.()) ?? stop(this.tree.view.message ?? `No text changed ${when}.`);
    this.tree.view.description = when;
    await commands.executeCommand("remind.changes.focus");
    await change?.onClick?.();
  }

  private async rows(): Promise<Row[]> {
    const { app, stretch, when } = this;
    if (!stretch) {
      return [];
    }
    const { workspace, since } = stretch;
    if (typeof since === "string") {
      const { notes = [], more_notes, note } = await app.server.call("delta", { workspace, since });
      const remarks = [note && sentence(note), more_notes && "These are only the first notes."];
      this.tree.view.message = remarks.filter(Boolean).join(" ") || undefined;
      return notes.map((changed) => this.wordsRow(changed, since, notes.length <= MOST_NOTES_UNFOLDED));
    }
    const { notes, until, has_more } = await app.server.call("editor.changes", { ...stretch, since });
    this.tree.view.message = has_more ? "These are only the first changes." : undefined;
    return notes.map((note) => {
      const id = `${stretch.since} ${stretch.until} ${note.uri}`;
      const whole = async () => {
        const sides = [await app.server.call("editor.noteBetween", { workspace, file: note.file, since, until })];
        await app.comparisons.show({ title: `${baseName(note.file)}: changes ${when}`, sides, preserveFocus: true });
      };
      return noteRow(id, note, {
        actions: note.changes.some((change) => !change.by_revision) ? { diff: whole } : {},
        isUnfolded: notes.length <= MOST_NOTES_UNFOLDED,
        children: async () => note.changes.map((change, at) => this.row(`${id} ${at}`, note, change)),
      });
    });
  }

  private wordsRow(note: ChangedNote, since: string, isUnfolded: boolean): Row {
    const id = `${since} ${note.uri}`;
    const compare = async (line = 1) => {
      const sides = [await this.app.server.call("editor.noteSince", { file: note.uri, since })];
      const title = `${baseName(note.file)}: changes ${this.when}`;
      await this.app.comparisons.show({ title, sides, line, preserveFocus: true });
    };
    const facts = [
      { add: "new", rem: "deleted", mod: note.moved_from && `moved from ${note.moved_from}` }[note.op],
      note.words_added && `${count(note.words_added, "word")} added`,
      note.words_removed && `${count(note.words_removed, "word")} removed`,
    ];
    const edits = note.edits.map(
      (edit, at) =>
        new Row(`${id} ${at}`, editInWords(edit), {
          description: `line ${edit.line}`,
          iconPath: LOOKS[edit.added && edit.removed ? "changed" : edit.added ? "added" : "removed"],
          actions: { open: note.op === "rem" ? undefined : () => open({ uri: note.uri, line: edit.line }) },
          onClick: () => compare(edit.line),
        }),
    );
    return noteRow(id, note, {
      description: facts.filter(Boolean).join(", "),
      actions: { diff: () => compare() },
      isUnfolded,
      children: async () => edits,
    });
  }

  private row(id: string, { file }: Place, change: BlockChange): Row {
    const { place } = change;
    const goThere = place ? () => open(place) : undefined;
    const wayBack = change.restore;
    const bringBack = wayBack ? () => restore(this.app, this.stretch?.workspace, wayBack) : undefined;
    return new Row(id, change.label, {
      description: change.op,
      tooltip: change.by_revision ? `${change.label}\n${change.op}, which leaves the note as it is` : undefined,
      iconPath: LOOKS[change.op] ?? REVISED,
      content: [change.old, change.new],
      actions: { open: goThere, restore: bringBack },
      onClick: () =>
        this.app.comparisons.show({
          title: `${baseName(file)}: “${shorten(change.label, 24)}” ${change.op}`,
          sides: [{ file, old: change.old, new: change.new }],
          actions: { open: goThere, restore: bringBack },
          preserveFocus: true,
        }),
    });
  }
}
