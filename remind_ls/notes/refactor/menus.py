"""Mend a site's navigation, such as the `nav` of `mkdocs.yml`, when a page that it names moves."""

import json
import re
from collections.abc import Callable
from urllib.parse import unquote

from remind_ls.notes.changes import Changes, Replacement
from remind_ls.notes.queries.menus import MenuLink, menu_links
from remind_ls.notes.site_links import name_along
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.dialects.dialect import Site
from remind_ls.workspace.links.resolver import Resolver, Target

_NEEDS_NO_ESCAPE = re.compile(r"[\w./][\w./ +-]*(?:#[\w.+-]*)?(?<! )")


def mend_menus(view: View, after: Resolver, follow: Callable[[Target], Target], changes: Changes) -> None:
    """Adds the edits to `changes`. A file with an entry that cannot be mended goes into its `unchecked`."""
    for site, moved in zip(view.dialects.sites, after.dialects.sites, strict=True):
        for path in site.menus:
            file = view.store.files.get(path)
            for link in menu_links(view, site, path, moved):
                new = _mended(after, moved, link, follow(link.target)) if link.target else link.entry.name
                if new == link.entry.name:
                    continue
                literal = None if new is None else _literal(path, new, link.quote)
                if literal and file and file.present and file.hash is not None and view.is_text(path):
                    changes.add(path, [Replacement(link.span, literal)])
                else:
                    changes.unchecked.append(path)


def _mended(after: Resolver, site: Site, link: MenuLink, target: Target) -> str | None:
    ways = link.entry.ways
    name: str | None = link.name
    now = after.along(ways, link.name, site) or after.along(ways, unquote(link.name), site)
    if now is None or now.path != target.path:
        name = name_along(after, site, ways, target.path, link.name, target.way)
    fragment = link.fragment
    outline = after.outline(target.path) if fragment else None
    if outline and target.place and not outline.find_exactly(fragment):
        fragment = outline.slug_of(target.place) or fragment
    return name and (f"{name}#{fragment}" if fragment else name)


def _literal(path: str, text: str, quote: str) -> str | None:
    """A file's name must stay text in a script. JSON's strings are valid in JavaScript, YAML and TOML."""
    if path.endswith(".rst") or _NEEDS_NO_ESCAPE.fullmatch(text):
        return f"{quote}{text}{quote}"
    return json.dumps(text, ensure_ascii=False)
