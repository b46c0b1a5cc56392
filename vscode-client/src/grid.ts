// A table of notes as a page with no script. Every word of a note is escaped, and a link carries only a number.
import type { Place } from "./protocol";

export const GRID_COMMAND = "remind-ls.grid.click";

export interface Link {
  text: string;
  onClick?: () => unknown;
}

export interface Grid {
  title: string;
  /** The other ways to show it, such as a base's views. */
  tabs: Link[];
  headers: Link[];
  /** A group with no heading is the whole table. */
  groups: { heading?: string; rows: { place: Place; name: string; values: unknown[] }[] }[];
  remarks: string[];
}

/** A JSON value as the shell's tables show it. */
export function cellText(value: unknown): string {
  if (Array.isArray(value)) {
    return value.map(cellText).filter(Boolean).join(", ");
  }
  if (value && typeof value === "object") {
    return cellText(Object.entries(value).map(([name, inner]) => `${name}: ${cellText(inner)}`));
  }
  return typeof value === "number" ? `${Number(value.toPrecision(15))}` : `${value ?? ""}`;
}

/** The body of the page, and what each of its links does, by the link's number. */
export function render(grid: Grid, open: (place: Place) => unknown): { body: string; clicks: (() => unknown)[] } {
  const clicks: (() => unknown)[] = [];
  const link = ({ text, onClick }: Link, tooltip = text) =>
    onClick
      ? `<a href="command:${GRID_COMMAND}?${clicks.push(onClick) - 1}" title="${escaped(tooltip)}">${escaped(text)}</a>`
      : `<span>${escaped(text)}</span>`;
  const cell = (value: unknown) =>
    `<td${typeof value === "number" ? ' class="number"' : ""}>${escaped(cellText(value))}</td>`;
  const groups = grid.groups.map(({ heading, rows }) => {
    const top = heading ? `<tr><th colspan="${grid.headers.length}">${escaped(heading)}</th></tr>` : "";
    const lines = rows.map(({ place, name, values }) => {
      const first = link({ text: name, onClick: () => open(place) }, place.file);
      return `<tr><td>${first}</td>${values.map(cell).join("")}</tr>`;
    });
    return `<tbody>${top}${lines.join("")}</tbody>`;
  });
  const headers = grid.headers.map((header) => `<th>${link(header, "Sort by this")}</th>`);
  const body = [
    `<nav>${grid.tabs.map((tab) => link(tab)).join("")}</nav>`,
    ...grid.remarks.map((remark) => `<p>${escaped(remark)}</p>`),
    `<table><thead><tr>${headers.join("")}</tr></thead>${groups.join("")}</table>`,
  ];
  return { body: body.join("\n"), clicks };
}

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
