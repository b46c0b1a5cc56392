"""The pages that a site's navigation names, in the files of it that are no notes."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from remind_ls.syntax.markdown.destinations import is_external
from remind_ls.text.positions import Span, points_in
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.dialects.dialect import MenuEntry, Site
from remind_ls.workspace.links.resolver import Target


class MenuLink(NamedTuple):
    entry: MenuEntry
    span: Span
    quote: str
    """The mark that it stands between, if any."""
    name: str
    fragment: str
    target: Target | None


def menu_links(view: View, site: Site, path: str, written_for: Site | None = None) -> Iterator[MenuLink]:
    """With `written_for`, each entry has the ways that it would have in that site."""
    lines = view.text(path)
    text = "\n".join(lines.lines) if lines else ""
    entries = list(site.menu_entries(path, text))
    points = points_in(text, {offset for entry in entries for offset in (entry.start, entry.end)})
    others = written_for.menu_entries(path, text) if written_for else entries
    for entry, other in zip(entries, others, strict=True):
        name, _, fragment = entry.name.partition("#")
        if name and not is_external(name):
            spellings = dict.fromkeys((name, unquote(name)))
            target = next(filter(None, (view.resolver.along(entry.ways, spelled, site) for spelled in spellings)), None)
            if target and fragment:
                target = target._replace(place=view.resolver.outline(target.path).find(fragment))
            quote = text[entry.start] if text[entry.start] in "'\"`" else ""
            yield MenuLink(other, Span(points[entry.start], points[entry.end]), quote, name, fragment, target)


def pages_in_menus(view: View) -> set[str]:
    links = (link for site in view.dialects.sites for path in site.menus for link in menu_links(view, site, path))
    return {link.target.path for link in links if link.target}
