// What a site's generator reads as Markdown where CommonMark sees code, so that the links in it work.
import type MarkdownIt from "markdown-it";
import type { StateBlock } from "markdown-it";
import { type Callout, makeCallout } from "./callouts";
import type { Env } from "./page";

const ADMONITION = /^(?:(!!!|\?\?\?\+?) ?([\w-]+)[^"]*|===[!+]{0,2} +(?="))(?:"(.*)")?\s*$/;
const FOLDS: Record<string, string> = { "???": "-", "???+": "+" };
const DIRECTIVE = /^(`{3,}|~{3,}|:{3,})\s*\{([\w-]+)\}(.*)/;
const DEFINITION = /^:[ \t]{1,3}(?=\S)/;
const OPTION = /^:[\w-]+:/;
const ENTRY = /^(?:(.*?)\s*<(.+)>|(.+))$/;

export function siteBlocks(md: MarkdownIt): void {
  const interrupts = { alt: ["paragraph", "reference", "blockquote", "list"] };
  md.block.ruler.before("fence", "remind_admonition", admonition, interrupts);
  md.block.ruler.before("fence", "remind_directive", directive, interrupts);
  md.block.ruler.before("fence", "remind_definition", definition, interrupts);
  md.block.ruler.before("code", "remind_indented_prose", indentedProse);
}

function lineAt(state: StateBlock, line: number): string {
  return state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line]);
}

function endOfIndented(state: StateBlock, start: number, limit: number, indent: number): number {
  let end = start;
  while (end < limit && (state.isEmpty(end) || (state.sCount[end] ?? 0) >= indent)) {
    end++;
  }
  return end;
}

function readBlocks(state: StateBlock, start: number, end: number, indent: number): void {
  const { blkIndent, lineMax } = state;
  Object.assign(state, { blkIndent: indent, lineMax: end });
  state.md.block.tokenize(state, start, end);
  Object.assign(state, { blkIndent, lineMax, line: end });
}

function pushCallout(state: StateBlock, map: [number, number], callout: Callout, readBody: () => void): void {
  const open = state.push("callout_open", "", 1);
  open.map = map;
  const bodyStart = state.tokens.length;
  readBody();
  const title = makeCallout(state, open, state.push("callout_close", "", -1), callout);
  state.tokens.splice(bodyStart, 0, ...title);
  state.line = map[1];
}

/** MkDocs' `!!! note "Title"`, `??? note` and `=== "Tab"`. */
function admonition(state: StateBlock, line: number, limit: number, silent: boolean): boolean {
  const found = (state.env as Env).page?.admonitions && ADMONITION.exec(lineAt(state, line));
  if (found && !silent) {
    const [, marker = "", type = "tab", title = ""] = found;
    const indent = (state.sCount[line] ?? 0) + 4;
    const end = endOfIndented(state, line + 1, limit, indent);
    const callout = { type, title, fold: FOLDS[marker] ?? "" };
    pushCallout(state, [line, end], callout, () => readBlocks(state, line + 1, end, indent));
  }
  return Boolean(found);
}

/** What follows a term in a definition list: `:   Words`, and all that is indented under it. */
function definition(state: StateBlock, line: number, limit: number, silent: boolean): boolean {
  const marker = (state.env as Env).page?.definition_lists && DEFINITION.exec(lineAt(state, line))?.[0];
  if (marker && !silent) {
    const [shift = 0, margin = 0] = [state.tShift[line], state.sCount[line]];
    const indent = margin + marker.length;
    const end = endOfIndented(state, line + 1, limit, indent);
    state.push("definition_open", "dd", 1).map = [line, end];
    [state.tShift[line], state.sCount[line]] = [shift + marker.length, indent];
    readBlocks(state, line, end, indent);
    [state.tShift[line], state.sCount[line]] = [shift, margin];
    state.push("definition_close", "dd", -1);
  }
  return Boolean(marker);
}

/** MyST's fences, such as one that opens with `{note}`, `{image}` or `{toctree}`. */
function directive(state: StateBlock, line: number, limit: number, silent: boolean): boolean {
  const code = (state.env as Env).page?.code_directives;
  const [, fence = "", type = "", argument = ""] = (code && DIRECTIVE.exec(lineAt(state, line))) || [];
  if (!type || (code?.includes(type) && type !== "toctree" && type !== "literalinclude")) {
    return false;
  }
  if (silent) {
    return true;
  }
  const closer = new RegExp(`^${fence}+\\s*$`);
  const closes = (at: number) => (state.sCount[at] ?? 0) - state.blkIndent < 4 && closer.test(lineAt(state, at));
  let start = line + 1;
  while (start < limit && OPTION.test(lineAt(state, start))) {
    start++;
  }
  let end = start;
  while (end < limit && !closes(end)) {
    end++;
  }
  const pushLines = (lines: string[]) => {
    if (lines.length) {
      state.push("paragraph_open", "p", 1);
      Object.assign(state.push("inline", "", 0), { content: lines.join("  \n"), children: [] });
      state.push("paragraph_close", "p", -1);
    }
  };
  const linesOf = (from: number, to: number) => state.getLines(from, to, 0, false).split("\n");
  const readBody = () => {
    if (type === "toctree") {
      pushLines(linesOf(start, end).flatMap((entry) => linked(state, entry.trim()) || []));
    } else {
      readBlocks(state, start, end, state.blkIndent);
    }
    // An option may be a link too, as a card's `:link:` is.
    const values = linesOf(line + 1, start).map((option) => option.trim().replace(OPTION, "").trim());
    pushLines(values.map((value) => linked(state, value)).filter((shown, at) => shown !== values[at]));
  };
  const title = linked(state, argument.trim(), type === "image" || type === "figure" ? "!" : "");
  pushCallout(state, [line, Math.min(end + 1, limit)], { type, title, fold: "" }, readBody);
  return true;
}

/** `address` or `Title <address>` as a Markdown link, if the server knows it as one. */
function linked(state: StateBlock, entry: string, mark = ""): string {
  const [, title, titled, bare] = ENTRY.exec(entry) ?? [];
  const address = titled ?? bare;
  const isKnown = (state.env as Env).page?.links.some(({ written, href }) => href && written === address);
  return isKnown ? `${mark}[${title || address}](<${address}>)` : entry;
}

/** MDX has no indented code. */
function indentedProse(state: StateBlock, line: number, limit: number): boolean {
  const indent = state.sCount[line] ?? 0;
  if ((state.env as Env).page?.indented_code !== false || indent - state.blkIndent < 4) {
    return false;
  }
  readBlocks(state, line, endOfIndented(state, line, limit, indent), indent);
  return true;
}
