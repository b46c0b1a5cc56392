// Rendering cannot wait for the server, so it uses the last answer and is done again if the next one differs.
import { paced } from "../pacing";
import type { Page } from "./page";

/** Besides those on show, so that going back to a note draws it at once. */
const SPARE_PAGES = 2;

interface Editor {
  ask(uri: string): Promise<Page | undefined>;
  redraw(): PromiseLike<unknown>;
  /** How many are open. */
  previews(): number;
}

export class Pages {
  /** By URI, with the one that was drawn last at the end. */
  private readonly known = new Map<string, { text: string; page?: Page; isStale: boolean }>();

  constructor(private readonly editor: Editor) {}

  /** Drawing the same text asks nothing, or a base with `now()` would be drawn again for ever. */
  readonly get = (uri: string, text: string): Page | undefined => {
    const entry = this.known.get(uri) ?? { text, isStale: true };
    entry.isStale ||= entry.text !== text;
    entry.text = text;
    this.known.delete(uri);
    this.known.set(uri, entry);
    if (entry.isStale) {
      this.ask();
    }
    return entry.page;
  };

  /** Call when any note may have changed. */
  readonly update = (): void => {
    const previews = this.editor.previews();
    const uris = [...this.known.keys()];
    for (const uri of previews ? uris.slice(0, -previews - SPARE_PAGES) : uris) {
      this.known.delete(uri);
    }
    for (const entry of this.known.values()) {
      entry.isStale = true;
    }
    this.ask();
  };

  private readonly ask = paced(100, async () => {
    let differs = false;
    for (const [uri, entry] of [...this.known].filter(([, { isStale }]) => isStale)) {
      entry.isStale = false;
      const page = await this.editor.ask(uri);
      differs ||= JSON.stringify(page) !== JSON.stringify(entry.page);
      entry.page = page;
    }
    if (differs) {
      await this.editor.redraw();
    }
  });
}
