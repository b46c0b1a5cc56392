// The marks at either end of a block's text: a `^block-id`, a heading's `{#id}`, and a task's checkbox.
import type MarkdownIt from "markdown-it";
import type { Token } from "markdown-it";
import type { Env } from "./page";

const BLOCK_ID = /\^([A-Za-z0-9-]+)[ \t]*(?=\n|$)/y;
const HEADING_ID = /\s(?:\\?\{:? *(?:#|id=)[^{}]*\}|\{\/\* *#[^\s*]+ *\*\/\})$/;
const CHECKBOX = /^\[([ xX/-])\](?:[ \t]+|$)/;

export function blockMarks(md: MarkdownIt): void {
  md.inline.ruler.push("remind_block_id", (state, silent) => {
    BLOCK_ID.lastIndex = state.pos;
    const found = BLOCK_ID.exec(state.src);
    if (!found || /[^\s\]]/.test(state.src[state.pos - 1] ?? "") || BLOCK_ID.lastIndex > state.posMax) {
      return false;
    }
    if (!silent) {
      state.pending = state.pending.trimEnd();
      state.push("block_id", "", 0).info = found[1] ?? "";
    }
    state.pos += found[0].length;
    return true;
  });
  md.renderer.rules.block_id = () => "";

  md.core.ruler.before("inline", "remind_block_marks", ({ tokens }) => {
    for (const [at, token] of tokens.entries()) {
      const [item, opening] = [tokens[at - 2], tokens[at - 1]];
      const box = item?.type === "list_item_open" && token.type === "inline" && CHECKBOX.exec(token.content);
      if (opening?.type === "heading_open") {
        token.content = token.content.replace(HEADING_ID, "").trimEnd();
      } else if (box) {
        token.content = token.content.slice(box[0].length);
        item.attrJoin("class", "remind-task");
        item.attrSet("data-task", box[1]?.toLowerCase() ?? "");
      }
    }
  });

  md.core.ruler.after("inline", "remind_block_ids", (state) => {
    const { tokens } = state;
    const removed = new Set<Token | undefined>();
    for (const [at, { children }] of tokens.entries()) {
      const id = children?.find(({ type }) => type === "block_id");
      if (!id) {
        continue;
      }
      const isAlone = children?.length === 1;
      // An id on a line of its own names the block above. Right under a table, it is read as a row.
      const own = isAlone ? holder(tokens, at) : [];
      for (const token of own) {
        removed.add(token);
      }
      const named = own.length ? openerOf(tokens, at - (own[0]?.type === "tr_open" ? 3 : 2)) : drawnAround(tokens, at);
      if (!(state.env as Env).docId && named?.type !== "heading_open") {
        named?.attrSet("id", `^${id.info}`);
      }
    }
    state.tokens = removed.size ? tokens.filter((token) => !removed.has(token)) : tokens;
  });
}

/** The paragraph or row that holds nothing but the inline token at `at`. */
function holder(tokens: Token[], at: number): Token[] {
  if (tokens[at - 1]?.type === "paragraph_open") {
    return tokens.slice(at - 1, at + 2);
  }
  let end = at;
  while (tokens[at - 2]?.type === "tr_open" && tokens[++end] && !tokens[end]?.content) {
    if (tokens[end]?.type === "tr_close") {
      return tokens.slice(at - 2, end + 1);
    }
  }
  return [];
}

/** The token that opens the block which ends at `end`. */
function openerOf(tokens: Token[], end: number): Token | undefined {
  let depth = 0;
  for (let at = end; at >= 0; at--) {
    depth += tokens[at]?.nesting ?? 0;
    if (depth >= 0) {
      return tokens[at];
    }
  }
  return undefined;
}

/** The paragraphs of a tight list are not drawn, so there it is the item. */
function drawnAround(tokens: Token[], at: number): Token | undefined {
  return tokens[at - 1]?.hidden ? openerOf(tokens, at - 2) : tokens[at - 1];
}
