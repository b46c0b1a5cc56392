"""The files and folders by which a tool is recognised. A new tool is one row here, and a module of that name."""

MARKERS = {
    "mkdocs": ("mkdocs.yml", "mkdocs.yaml"),
    "docusaurus": tuple(f"docusaurus.config.{suffix}" for suffix in ("ts", "mts", "cts", "js", "mjs", "cjs")),
    "vitepress": (".vitepress",),
    "sphinx": ("conf.py",),
    "hugo": (
        *(f"{stem}.{suffix}" for stem in ("hugo", "config") for suffix in ("toml", "yaml", "yml", "json")),
        "archetypes",
    ),
    "mdbook": ("book.toml",),
    "jekyll": ("_config.yml", "_config.yaml", "_config.toml"),
    "dendron": ("dendron.yml",),
    "zk": (".zk",),
}
"""By module. One is imported only for a workspace that holds its marker. Where two claim a folder, the first wins."""
SETTINGS_FOLDERS = {"hugo": "config"}
"""Its marker may also lie in a folder of this one, such as `config/_default`."""
MARKER_NAMES = frozenset(name for names in MARKERS.values() for name in names)
