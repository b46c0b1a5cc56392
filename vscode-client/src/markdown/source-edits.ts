// Changes to the text before it is parsed: `%%` comments go, and a site generator's tags become links.
// A comment may start in one block and end in another, so no rule for blocks or inlines could take it out.
import type MarkdownIt from "markdown-it";
import type { Env } from "./page";

const NOT_PROSE = new Set(["fence", "code_block", "math_block", "front_matter"]);
// Three backticks before a brace open one of MyST's directives, which may hold Markdown.
const ESCAPE_OR_CODE = /\\.|(?<!`)(?!`{3,}\{)(`+)(?!`)(?:[^\n]|\n(?![ \t>]*\n)){1,2000}?(?<!`)\1(?!`)/g;
const MARK_OR_ADDRESS = /%%|\]\([^\s()]*\)|<[A-Za-z][^<>\n]*>/g;
const NO_WORDS = /^[ \t>]*$/;

export function sourceEdits(md: MarkdownIt): void {
  const lineNumbers = new WeakMap<object, number[]>();

  md.core.ruler.before("block", "remind_source_edits", (state) => {
    const page = (state.env as Env).page;
    const respellings = Object.entries(page?.respellings ?? {});
    if (respellings.length) {
      state.src = respelled(state.src, withoutCode(md, state.src, { page }), new Map(respellings));
    }
    if (state.src.includes("%%")) {
      const lines = withoutComments(state.src, withoutCode(md, state.src, { page }));
      state.src = lines.map(({ text }) => text).join("\n");
      lineNumbers.set(
        state,
        lines.map(({ number }) => number),
      );
    }
  });

  // The editor scrolls with the preview by these numbers, and makes its outline from them.
  md.core.ruler.after("block", "remind_line_numbers", (state) => {
    const numbers = lineNumbers.get(state);
    for (const token of numbers ? state.tokens : []) {
      if (token.map) {
        const [first, end] = token.map;
        token.map = [numbers?.[first] ?? first, (numbers?.[end - 1] ?? end - 1) + 1];
      }
    }
  });
}

/** The text with a space for each character of code, so that offsets stay. */
function withoutCode(md: MarkdownIt, source: string, env: Env): string {
  const blank = (text: string) => text.replace(/[^\n]/g, " ");
  const blocks: ReturnType<MarkdownIt["parse"]> = [];
  md.block.parse(source, md, env, blocks);
  const lines = source.split("\n");
  for (const { type, map } of blocks) {
    for (let at = map?.[0] ?? 0; map && NOT_PROSE.has(type) && at < Math.min(map[1], lines.length); at++) {
      lines[at] = blank(lines[at] ?? "");
    }
  }
  return lines.join("\n").replace(ESCAPE_OR_CODE, blank);
}

function respelled(source: string, prose: string, respellings: Map<string, string>): string {
  const longestFirst = [...respellings.keys()].sort((first, second) => second.length - first.length);
  const any = new RegExp(longestFirst.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "g");
  return source.replace(any, (found, at: number) => (prose[at] === " " ? found : (respellings.get(found) ?? found)));
}

/** The lines that stay. One that held only a comment goes whole, or it would split its paragraph, list or table. */
function withoutComments(source: string, prose: string): { text: string; number: number }[] {
  const marks = [...prose.matchAll(MARK_OR_ADDRESS)].filter(([found]) => found === "%%").map(({ index }) => index);
  marks.length -= marks.length % 2; // One that never closes is text.
  const lines = [{ text: "", number: 0, isCut: false }];
  let number = 0;
  for (const [at, end] of [...marks, source.length].entries()) {
    const isComment = at % 2 === 1;
    const [first = "", ...rest] = source.slice(at ? (marks[at - 1] ?? 0) + 2 : 0, end).split("\n");
    const last = lines[lines.length - 1];
    if (last) {
      last.isCut ||= isComment;
      last.text += isComment ? "" : first;
    }
    for (const text of rest) {
      number++;
      if (!isComment) {
        lines.push({ text, number, isCut: false });
      }
    }
  }
  // The first line stays, or a rule below it would become the start of front matter.
  return lines.filter(({ text, isCut }, at) => !(at && isCut && NO_WORDS.test(text)));
}
