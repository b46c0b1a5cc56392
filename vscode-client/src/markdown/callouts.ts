// `> [!warning]- Title`. The published plugins cannot fold, or write the type into the page unescaped.
import type MarkdownIt from "markdown-it";
import type { StateBlock, StateCore, Token } from "markdown-it";

const MARKER = /^\[!([^\]|\n]+)(?:\|[^\]\n]*)?\](?![([])([+-]?)[ \t]*(.*)/;

export interface Callout {
  type: string;
  /** `+` if it starts open, `-` if it starts folded, and empty if it does not fold. */
  fold: string;
  title: string;
}

/** Turns two tokens into a callout's ends, and gives the tokens of its title, which follow the first. */
export function makeCallout(state: StateBlock | StateCore, open: Token, close: Token, callout: Callout): Token[] {
  const { fold, title } = callout;
  const type = callout.type.trim().toLowerCase();
  open.tag = close.tag = fold ? "details" : "section";
  open.attrJoin("class", "remind-callout");
  open.attrSet("data-callout", type);
  if (fold === "+") {
    open.attrSet("open", "");
  }
  const tag = fold ? "summary" : "div";
  const titleOpen = new state.Token("callout_title_open", tag, 1);
  titleOpen.attrSet("class", "remind-callout-title");
  const words = new state.Token("inline", "", 0);
  words.content = title.trim() || type.charAt(0).toUpperCase() + type.slice(1);
  words.children = [];
  words.map = open.map && [open.map[0], open.map[0] + 1];
  return [titleOpen, words, new state.Token("callout_title_close", tag, -1)];
}

export function callouts(md: MarkdownIt): void {
  // As a block of its own, the first line cannot swallow what follows it, such as `---`, a table or `2.`.
  md.block.ruler.before("table", "remind_callout_marker", (state, line) => {
    const text = state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line]);
    const isFirstInQuote = state.tokens.at(-1)?.type === "blockquote_open";
    const found = isFirstInQuote && (state.sCount[line] ?? 0) - state.blkIndent < 4 && MARKER.exec(text);
    if (!found) {
      return false;
    }
    const [, type = "", fold = "", title = ""] = found;
    state.push("callout_marker", "", 0).meta = { type, fold, title } satisfies Callout;
    state.line = line + 1;
    // Lines that go on without a `>` belong to the quote only as part of a paragraph.
    if (state.line < state.lineMax && (state.sCount[state.line] ?? 0) < 0) {
      state.sCount[state.line] = state.blkIndent;
    }
    return true;
  });

  md.core.ruler.before("inline", "remind_callouts", (state) => {
    const quotes: number[] = [];
    const titles = new Map<Token, Token[]>();
    for (const [at, token] of state.tokens.entries()) {
      if (token.type === "blockquote_open") {
        quotes.push(at);
      } else if (token.type === "blockquote_close") {
        const start = quotes.pop() ?? 0;
        const [open, marker] = state.tokens.slice(start, start + 2);
        if (open && marker?.type === "callout_marker") {
          titles.set(marker, makeCallout(state, open, token, marker.meta));
        }
      }
    }
    state.tokens = state.tokens.flatMap((token) => titles.get(token) ?? token);
  });

  md.core.ruler.after("inline", "remind_callout_titles", ({ tokens }) => {
    const titles = tokens.filter((_, at) => tokens[at - 1]?.type === "callout_title_open");
    for (const token of titles.flatMap((title) => title.children ?? [])) {
      token.type = token.type === "html_inline" ? "text" : token.type;
    }
  });
}
