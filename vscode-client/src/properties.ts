// Notes by their properties: a query as you type, and Obsidian's bases. Both end in a table.
import { window } from "vscode";
import type { App } from "./app";
import { type Found, find } from "./finder";
import { cellText, type Grid } from "./grid";
import { stop } from "./messages";
import type { Results } from "./protocol";
import { TablePanel } from "./table";
import type { BaseSummary } from "./verbs";
import { baseName, count, plain, shorten } from "./words";

type Listed = Results["notes"]["notes"][number];

const MOST_PICKED = 100;
const MOST_ROWS = 1000;
const MOST_COLUMNS = 12;

export function registerProperties(app: App): void {
  const table = new TablePanel(app);
  app.command("notes", () => findNotes(app, table));
  app.command("base", async () => {
    const file = activeBase() ?? (await pickBase(app));
    await showBase(app, table, file);
  });
}

function findNotes(app: App, table: TablePanel): Promise<void> {
  const { workspace } = app;
  return find(app, {
    title: "List Notes",
    placeholder: "[rating:>6]  [status:done]  [due]  tag:film  modified:7d  links-to:Plan",
    listsAll: true,
    items: async (query, remark) => {
      const { notes, omitted = 0, note } = await app.server.call("notes", { workspace, query, limit: MOST_PICKED });
      remark(note);
      const columns = columnsOf(notes, query);
      const itemOf = (listed: Listed): Found => ({
        label: plain(listed.title),
        description: plain(listed.file),
        detail: plain(shorten(propertiesOf(listed, columns), 200)),
        place: listed,
      });
      const asTable = {
        label: `$(table) Show ${count(notes.length + omitted, "note")} as a table`,
        onOpen: () => showNotes(app, table, workspace, query),
      };
      return notes.length ? [asTable, ...notes.map(itemOf)] : [];
    },
  });
}

/** The properties that the query names, and then the commonest. */
function columnsOf(notes: Listed[], query: string): string[] {
  const uses = new Map<string, number>();
  for (const name of notes.flatMap((note) => Object.keys(note.properties))) {
    uses.set(name, (uses.get(name) ?? 0) + 1);
  }
  const isAsked = (name: string) => Number(query.toLowerCase().includes(`[${name.toLowerCase()}`));
  return [...uses].sort(([a, aUses], [b, bUses]) => isAsked(b) - isAsked(a) || bUses - aUses).map(([name]) => name);
}

function propertyOf({ properties }: Listed, name: string): unknown {
  return Object.hasOwn(properties, name) ? properties[name] : null;
}

function propertiesOf(note: Listed, columns: string[]): string {
  const texts = columns.map((name) => [name, cellText(propertyOf(note, name))]);
  return texts.flatMap(([name, text]) => (text ? `${name}: ${text}` : [])).join(" · ");
}

function showNotes(app: App, table: TablePanel, workspace: string | undefined, query: string): Promise<void> {
  let columns: string[] | undefined; // They keep their places when the order changes.
  const sortedBy = (sort?: string): Promise<void> =>
    table.show(async () => {
      const { notes, omitted, note } = await app.server.call("notes", { workspace, query, sort, limit: MOST_ROWS });
      columns ??= columnsOf(notes, query);
      const shown = columns.slice(0, MOST_COLUMNS);
      const header = (name: string, text = name) => ({
        text: text + (sort === name ? " ↑" : sort === `-${name}` ? " ↓" : ""),
        onClick: () => sortedBy(sort === name ? `-${name}` : name),
      });
      const rows = notes.map((listed) => ({
        place: listed,
        name: listed.title,
        values: shown.map((name) => propertyOf(listed, name)),
      }));
      const sizes = [
        portion(notes.length, notes.length + (omitted ?? 0), "note"),
        ...(columns.length > shown.length ? [portion(shown.length, columns.length, "column")] : []),
      ];
      return {
        title: shorten(query, 40) || "All notes",
        tabs: [],
        headers: [header("title", "Note"), ...shown.map((name) => header(name))],
        groups: [{ rows }],
        remarks: [sizes.join(" · "), ...(note ? [note] : [])],
      };
    });
  return sortedBy();
}

function activeBase(): string | undefined {
  const uri = window.activeTextEditor?.document.uri;
  return uri?.scheme === "file" && uri.path.endsWith(".base") ? uri.toString() : undefined;
}

/** A base lists them, which leaves out what is ignored or excluded. */
async function pickBase(app: App): Promise<string> {
  const { rows } = await app.server.call("base", { workspace: app.workspace, text: 'filters: file.ext == "base"' });
  const choices = rows.map(({ file, uri }) => ({ label: plain(baseName(file)), description: plain(file), uri }));
  const { note } = app;
  if (note && !note.isUntitled && /^[\s>]*(```|~~~)+ *base\s*$/m.test(note.getText())) {
    choices.unshift({ label: "The base in this note", description: "", uri: note.uri.toString() });
  }
  if (!choices.length) {
    stop("There is no .base file here. List Notes by Property asks without one.");
  }
  return ((await window.showQuickPick(choices, { title: "Run a Base", matchOnDescription: true })) ?? stop()).uri;
}

function showBase(app: App, table: TablePanel, file: string, view?: string): Promise<void> {
  return table.show(async () => {
    const result = await app.server.call("base", { file, view });
    const tabs = result.views.map((name) => ({
      text: name,
      onClick: name === result.view ? undefined : () => showBase(app, table, file, name),
    }));
    return { ...gridOf(result), title: baseName(decodeURIComponent(file)), tabs };
  });
}

function gridOf(result: Results["base"]): Omit<Grid, "title" | "tabs"> {
  const { columns, titles } = result;
  const skipped = columns[0] === "file.name" ? 1 : 0; // The first column is always the link to the file.
  const rows = result.rows.slice(0, MOST_ROWS).map((row) => ({
    place: row,
    name: skipped ? cellText(row.values[0]) : baseName(row.file),
    values: row.values.slice(skipped),
  }));
  const worded = ({ name, column, value }: BaseSummary) => {
    const at = columns.findIndex((one) => one === column || `note.${one}` === column);
    return `${name} of ${titles[at] ?? column}: ${cellText(value)}`;
  };
  const size = portion(rows.length, result.total, "row");
  const groups = result.groups?.map((group) => ({
    heading: [`${result.group_by}: ${cellText(group.value) || "none"}`, ...group.summaries.map(worded)].join(" · "),
    rows: rows.splice(0, group.count),
  }));
  return {
    headers: [...(skipped ? [] : ["File"]), ...titles].map((text) => ({ text })),
    groups: groups?.filter((group) => group.rows.length) ?? [{ rows }],
    remarks: [[size, ...result.summaries.map(worded)].join(" · "), ...result.problems],
  };
}

function portion(shown: number, total: number, noun: string): string {
  return (shown < total ? `${shown} of ` : "") + count(total, noun);
}
