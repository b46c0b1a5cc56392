// The markdown-it plugin that draws a note. It knows nothing of VS Code or of the server.
import type MarkdownIt from "markdown-it";
import footnotes from "markdown-it-footnote";
import highlights from "markdown-it-mark";
import { bases } from "./bases";
import { blockMarks } from "./block-marks";
import { callouts } from "./callouts";
import { links } from "./links";
import type { Env, Page } from "./page";
import { siteBlocks } from "./site-blocks";
import { sourceEdits } from "./source-edits";

/** `pageOf` gives the server's last answer for the note with this URI, which now has this text. */
export function notes(md: MarkdownIt, pageOf: (uri: string, text: string) => Page | undefined): MarkdownIt {
  md.use(highlights).use(sourceEdits).use(callouts).use(siteBlocks).use(blockMarks).use(links).use(bases);

  // VS Code says which note it is only when it renders, after parsing. So the text is kept, and parsed again then.
  const sources = new WeakMap<object, string>();
  const parse = md.parse.bind(md);
  const render = md.renderer.render.bind(md.renderer);
  md.parse = (source, env) => {
    if (!md.renderer.rules.footnote_ref) {
      md.use(footnotes); // Only now, since with another extension's copy each footnote would be listed twice.
    }
    const tokens = parse(source, env);
    sources.set(tokens, source);
    return tokens;
  };
  md.renderer.render = (tokens, options, env?: Env) => {
    const source = sources.get(tokens);
    if (source === undefined || !env?.currentDocument || env.page) {
      return render(tokens, options, env);
    }
    const page = pageOf(env.currentDocument.toString(), source);
    return render(page ? parse(source, { page }) : tokens, options, {
      ...env,
      page,
      drawn: { embeds: 0, characters: 0 },
    });
  };
  return md;
}
