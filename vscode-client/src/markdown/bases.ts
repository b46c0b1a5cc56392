// The table of a base. Whatever it holds is text.
import type MarkdownIt from "markdown-it";
import type { Env, Table } from "./page";

export function bases(md: MarkdownIt): void {
  // The server and markdown-it take different amounts of a list's or a quote's margin off the lines.
  const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();

  md.core.ruler.after("inline", "remind_bases", ({ tokens, env }) => {
    const tables = new Map(Object.entries((env as Env).page?.bases ?? {}).map(([text, one]) => [squeezed(text), one]));
    for (const token of tokens) {
      const table = token.type === "fence" && /^\s*base(\s|$)/.test(token.info) && tables.get(squeezed(token.content));
      if (table) {
        token.type = "base_block";
        token.meta = table;
      }
    }
  });
  md.renderer.rules.base_block = (tokens, at, _options, _env, renderer) => {
    const token = tokens[at];
    return token ? `<div${renderer.renderAttrs(token)}>${drawTable(md, token.meta)}</div>\n` : "";
  };
}

export function drawTable(md: MarkdownIt, { titles, rows, caption, remarks }: Table): string {
  const text = md.utils.escapeHtml;
  const each = <Item>(tag: string, items: Item[], draw: (item: Item) => string) =>
    items.map((item) => `<${tag}>${draw(item)}</${tag}>`).join("");
  const cell = (pieces: Table["rows"][number][number]) =>
    pieces.map((one) => (one.href ? `<a href="${text(one.href)}">${text(one.text)}</a>` : text(one.text))).join(", ");
  const body = each("tr", rows, (row) => each("td", row, cell));
  const table = titles.length
    ? `<table><thead><tr>${each("th", titles, text)}</tr></thead><tbody>${body}</tbody></table>`
    : "";
  return `<figure class="remind-base">${table}<figcaption>${each("div", [caption, ...remarks], text)}</figcaption></figure>`;
}
