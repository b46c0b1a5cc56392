// The picture at the top of the server's hover over a link to an image.
const PICTURE = /^!\[\]\((file:[^\s()]+)\)\n\n/;
const ADDRESS = /\]\(<?([^\s<>()]+)/;
const HEIGHT = 160;

/** VS Code crops a large picture, and shows one of its own where a Markdown link spells out the path. */
export function withFittedPicture(hover: string, link: string, note: string): string {
  return hover.replace(PICTURE, (_, uri: string) =>
    spellsOut(link, note, uri) ? "" : `![](${uri}|height=${HEIGHT})\n\n`,
  );
}

function spellsOut(link: string, note: string, picture: string): boolean {
  const address = ADDRESS.exec(link)?.[1];
  const pathOf = (url: URL) => decodeURIComponent(url.pathname).toLowerCase();
  try {
    return address !== undefined && pathOf(new URL(address, note)) === pathOf(new URL(picture));
  } catch {
    return false; // A stray `%`.
  }
}
