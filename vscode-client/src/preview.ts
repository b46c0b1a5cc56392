// Wiki links in the built-in Markdown preview. The server says where each leads.
import type MarkdownIt from "markdown-it";
import { commands, type Uri, workspace } from "vscode";
import type { App } from "./app";
import { paced } from "./pacing";
import type { ShownLink } from "./protocol";

// With a parenthesis after it, it is an ordinary link whose text is in brackets.
const WIKI_LINK = /!?\[\[[^\n[](?:(?!\[\[)[^\n])*?\]\](?!\()/y;

export function wikiLinks(app: App): (md: MarkdownIt) => MarkdownIt {
  // Rendering cannot wait for the server, so it uses the last answer and is done again if the next one differs.
  const known = new Map<string, Record<string, ShownLink> | undefined>();
  const refresh = paced(100, async () => {
    let differs = false;
    for (const [uri, links] of [...known]) {
      const fresh = await app.server.peek("editor.shownLinks", { uri });
      if (known.has(uri)) {
        differs ||= JSON.stringify(fresh) !== JSON.stringify(links);
        known.set(uri, fresh);
      }
    }
    if (differs) {
      await commands.executeCommand("markdown.preview.refresh");
    }
  });
  app.keep(
    app.server.onDidChange(refresh),
    workspace.onDidCloseTextDocument(({ uri }) => known.delete(uri.toString())),
  );

  return (md) => {
    const { escapeHtml } = md.utils;
    md.inline.ruler.before("link", "wiki_link", (state, silent) => {
      WIKI_LINK.lastIndex = state.pos;
      const source = WIKI_LINK.exec(state.src)?.[0];
      if (!source || state.pos + source.length > state.posMax) {
        return false;
      }
      if (!silent) {
        state.push("wiki_link_open", "a", 1).content = source;
        state.push("text", "", 0).content = source; // The outline and the anchors of headings are made from these.
        state.push("wiki_link_close", "a", -1);
      }
      state.pos += source.length;
      return true;
    });

    const { rules } = md.renderer;
    const renderText = rules.text;
    rules.text = (tokens, at, ...rest) =>
      tokens[at - 1]?.type === "wiki_link_open" ? "" : (renderText?.(tokens, at, ...rest) ?? "");
    rules.wiki_link_close = () => "";
    rules.wiki_link_open = (tokens, at, _options, env?: { currentDocument?: Uri }) => {
      const source = tokens[at]?.content ?? "";
      const uri = env?.currentDocument?.toString();
      if (uri) {
        known.set(uri, known.get(uri));
        refresh();
      }
      const link = uri && known.get(uri)?.[source.replaceAll("\\|", "|")];
      if (!link) {
        return escapeHtml(source);
      }
      const text = escapeHtml(link.text);
      if (link.href === null) {
        return `<span class="remind-unwritten" title="Not written yet">${text}</span>`;
      }
      const href = escapeHtml(link.href);
      const width = /^(\d+)(?:x\d+)?$/.exec(link.text)?.[1];
      return link.is_image
        ? `<img src="${href}" ${width ? `width="${width}"` : `alt="${text}"`}>`
        : `<a href="${href}" data-href="${href}">${text}</a>`;
    };
    return md;
  };
}
