// Links, pictures and embeds. The server says where each leads and what it holds.
import type MarkdownIt from "markdown-it";
import type { Options, StateCore, Token } from "markdown-it";
import { drawTable } from "./bases";
import type { Env, Page, ShownLink } from "./page";

const WIKI_LINK = /!?\[\[[^\n[](?:(?!\[\[)[^\n])*?\]\]/y;
const SIZE = /(?:^|\|)\s*(\d{1,5})(?:x(\d{1,5}))?\s*$/;
const HTML_PART = new RegExp(
  `<!--[^]*?(?:-->|$)|<(pre|code|script|style|textarea)\\b[^]*?(?:</\\1>|$)|(<[A-Za-z][^<>]*>)|(${WIKI_LINK.source})`,
  "gi",
);
const ADDRESS_ATTRIBUTE = /(\s(href|src|srcset|poster)\s*=\s*)(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))/gi;
// The server sends a repeated embed once, so notes that each repeat the next would multiply only here.
const MOST_EMBEDS = 500;
const MOST_CHARACTERS = 2_000_000;

type Find = (style: ShownLink["style"], written: string) => ShownLink | undefined;

export function links(md: MarkdownIt): void {
  const finders = new WeakMap<Page, Find>();
  const finderIn = ({ page }: Env): Find => {
    if (page && !finders.has(page)) {
      finders.set(page, finder(md, page));
    }
    return (page && finders.get(page)) ?? (() => undefined);
  };

  md.inline.ruler.before("link", "remind_wiki_link", (state, silent) => {
    WIKI_LINK.lastIndex = state.pos;
    const source = WIKI_LINK.exec(state.src)?.[0];
    if (!source || state.pos + source.length > state.posMax) {
      return false;
    }
    const shown = finderIn(state.env)("wiki", source);
    if (!shown && state.src[state.pos + source.length] === "(") {
      return false; // An ordinary link whose text is in brackets.
    }
    if (!silent) {
      const token = state.push("shown_link", "", 0);
      token.meta = shown;
      token.content = source;
      // VS Code makes its outline and the anchors of headings from these, without knowing the page.
      token.children = [textToken(state, source.replace(/^!?\[\[(?:[^|]*\|)?|\]\]$/g, ""))];
    }
    state.pos += source.length;
    return true;
  });

  md.core.ruler.push("remind_links", (state) => {
    const find = finderIn(state.env);
    for (const [at, block] of state.tokens.entries()) {
      for (const token of [block, ...(block.children ?? [])]) {
        redirect(state, token, find);
      }
      block.children &&= block.children.flatMap((token, index, all) =>
        token.type === "link_open" && token.meta?.text && all[index + 1]?.type === "link_close"
          ? [token, textToken(state, token.meta?.text)]
          : token,
      );
      fitEmbeds(state.tokens, at);
      if ((state.env as Env).docId) {
        disown(block);
      }
    }
  });

  md.renderer.rules.shown_link = (tokens, at, options, env: Env) => {
    const token = tokens[at];
    return token?.meta ? draw(md, token, options, env) : md.utils.escapeHtml(token?.content ?? "");
  };
}

function textToken(state: Pick<StateCore, "Token">, content: string): Token {
  return Object.assign(new state.Token("text", "", 0), { content });
}

function finder(md: MarkdownIt, page: Page): Find {
  const asParsed = ({ style, written }: ShownLink) =>
    style === "link" || style === "image" ? md.normalizeLink(md.utils.unescapeAll(written)) : written;
  const known = new Map(page.links.map((link) => [`${link.style} ${asParsed(link)}`, link]));
  return (style, written) => known.get(`${style} ${style === "wiki" ? written.replaceAll("\\|", "|") : written}`);
}

/** Gives a token the address that the server found for it. */
function redirect(state: StateCore, token: Token, find: Find): void {
  if (token.type === "link_open") {
    const shown = find("link", token.attrGet("href") ?? "");
    if (shown?.href) {
      token.attrSet("href", shown.href);
      token.meta = shown;
    }
  } else if (token.type === "image") {
    const src = token.attrGet("src") ?? "";
    const shown = find("image", src) ?? find("link", src);
    if (shown && (shown.embedded || shown.table || shown.problem || (shown.medium ?? "image") !== "image")) {
      token.type = "shown_link";
      token.meta = { ...shown, text: token.content || shown.text };
    } else {
      const mayHaveSize = token.content.includes("|") || (state.env as Env).page?.bare_sizes;
      makePicture(state, token, mayHaveSize ? token.content : "", shown?.href);
    }
  } else if (token.type === "shown_link" && token.meta?.medium === "image") {
    const { text, href }: ShownLink = token.meta;
    Object.assign(token, { type: "image", tag: "img", attrs: [["alt", ""]] });
    token.children = [textToken(state, text)];
    makePicture(state, token, text, href);
  } else if (token.type === "html_block" || token.type === "html_inline") {
    token.content = redirectHtml(state.md, token.content, find);
  }
}

/** `label` may end in a size, as `A caption|640x480` does. */
function makePicture(state: StateCore, token: Token, label: string, href?: string | null): void {
  if (href) {
    token.attrSet("src", href);
    token.attrSet("data-src", href); // Without this VS Code decodes the address, which breaks a name with a `%`.
  }
  const size = SIZE.exec(label);
  if (size) {
    token.attrSet("width", size[1] ?? "");
    size[2] && token.attrSet("height", size[2]);
    token.children = [textToken(state, label.slice(0, size.index))];
  }
}

function redirectHtml(md: MarkdownIt, html: string, find: Find): string {
  const redirected = (address: string) => find("html", address)?.href ?? address;
  const attribute = (whole: string, start: string, name: string, ...values: (string | undefined)[]) => {
    const value = values[0] ?? values[1] ?? values[2] ?? "";
    const wanted = name.toLowerCase() === "srcset" ? value.replace(/[^\s,]+/g, redirected) : redirected(value);
    return wanted === value ? whole : `${start}"${md.utils.escapeHtml(wanted)}"`;
  };
  return html.replace(HTML_PART, (whole, _code, tag?: string, wiki?: string) => {
    const shown = wiki && find("wiki", wiki);
    return shown ? drawWithinHtml(md, shown) : (tag?.replace(ADDRESS_ATTRIBUTE, attribute) ?? whole);
  });
}

/** A paragraph cannot hold blocks, and a heading should not. */
function fitEmbeds(tokens: Token[], at: number): void {
  const [opening, closing] = [tokens[at - 1], tokens[at + 1]];
  for (const token of tokens[at]?.children ?? []) {
    const shown: ShownLink | undefined = token.type === "shown_link" ? token.meta : undefined;
    if (!(shown?.embedded || shown?.table) || !opening || !closing) {
      continue;
    }
    if (opening.type === "heading_open" || opening.type === "callout_title_open") {
      token.meta = { ...shown, embedded: undefined, table: undefined };
    } else if (opening.tag === "p") {
      opening.tag = closing.tag = "div";
      opening.attrJoin("class", "remind-paragraph");
    }
  }
}

/** An embed's lines are not the previewed note's, and its headings must not take that one's anchors. */
function disown(token: Token): void {
  token.map = null;
  token.type = token.type === "heading_open" ? "embedded_heading_open" : token.type;
}

function draw(md: MarkdownIt, token: Token, options: Options, env: Env): string {
  const shown: ShownLink = token.meta;
  const { embedded, table, problem, medium, href } = shown;
  if (href && (medium === "audio" || medium === "video")) {
    const width = medium === "video" && SIZE.exec(shown.text)?.[1];
    const attributes = `controls preload="metadata"${width ? ` width="${width}"` : ""}`;
    return `<${medium} ${attributes} src="${md.utils.escapeHtml(href)}"></${medium}>`;
  }
  const link = drawLink(md, shown);
  const withProblem = (words: string) => `${link} <span class="remind-problem">${md.utils.escapeHtml(words)}</span>`;
  const { drawn } = env;
  if (!drawn || !(embedded || table)) {
    return problem ? withProblem(problem) : link;
  }
  if (++drawn.embeds > MOST_EMBEDS || drawn.characters > MOST_CHARACTERS) {
    return withProblem("It is past the limit on embeds.");
  }
  let body = table ? drawTable(md, table) : "";
  drawn.characters += body.length + (embedded?.markdown.length ?? 0);
  if (embedded) {
    const inner = { page: embedded, docId: `embed${drawn.embeds}` };
    // The first line keeps a rule at the top from being read as front matter.
    body = md.renderer.render(md.parse(`\n${embedded.markdown}`, { ...inner }), options, { ...env, ...inner });
  }
  // No note is likely to close an `aside`, so a stray `</div>` in the embed cannot end it.
  return `<aside class="remind-embed"><div class="remind-embed-title">${link}</div>${body}</aside>`;
}

function drawLink(md: MarkdownIt, { text, href }: ShownLink): string {
  const words = md.utils.escapeHtml(text);
  return href === null
    ? `<span class="remind-unwritten" title="Not written yet">${words}</span>`
    : `<a href="${md.utils.escapeHtml(href)}">${words}</a>`;
}

function drawWithinHtml(md: MarkdownIt, shown: ShownLink): string {
  if (shown.medium !== "image" || !shown.href) {
    return drawLink(md, shown);
  }
  const width = SIZE.exec(shown.text)?.[1];
  return `<img src="${md.utils.escapeHtml(shown.href)}" alt=""${width ? ` width="${width}"` : ""}>`;
}
