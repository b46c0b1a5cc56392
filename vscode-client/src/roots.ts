/** The innermost of `roots` that is `uri` or holds it. `uriOf` must spell a root's URI in the way that `uri` is spelled. */
export function rootHolding<Root>(roots: Root[], uri: string, uriOf: (root: Root) => string): Root | undefined {
  const asFolder = (text: string) => (text.endsWith("/") ? text : `${text}/`);
  const holding = roots.filter((root) => asFolder(uri).startsWith(asFolder(uriOf(root))));
  return holding.sort((first, second) => uriOf(second).length - uriOf(first).length)[0];
}
