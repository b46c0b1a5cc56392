// What the server says of a note that is previewed. remind_ls/notes/shown_page.py explains the fields.

export interface Table {
  titles: string[];
  rows: { text: string; href?: string }[][][];
  caption: string;
  remarks: string[];
}

export interface ShownLink {
  style: "wiki" | "link" | "image" | "html";
  written: string;
  text: string;
  href: string | null;
  medium?: "image" | "audio" | "video";
  embedded?: Page & { markdown: string };
  table?: Table;
  problem?: string;
}

export interface Page {
  links: ShownLink[];
  bases: Record<string, Table>;
  respellings: Record<string, string>;
  admonitions: boolean;
  code_directives: string[] | null;
  indented_code: boolean;
  definition_lists: boolean;
  bare_sizes: boolean;
}

/** What markdown-it hands to each rule. It has no page until the server has answered, or outside a preview. */
export interface Env {
  page?: Page;
  /** Set within an embed. It keeps the ids of that one's footnotes apart from all others. */
  docId?: string;
  /** What the preview has drawn of embeds so far. */
  drawn?: { embeds: number; characters: number };
  currentDocument?: { toString(): string };
}
