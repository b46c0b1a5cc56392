// These two come without types.
declare module "markdown-it-footnote" {
  const plugin: import("markdown-it").PluginSimple;
  export default plugin;
}

declare module "markdown-it-mark" {
  const plugin: import("markdown-it").PluginSimple;
  export default plugin;
}
