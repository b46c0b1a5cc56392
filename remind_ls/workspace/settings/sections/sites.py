"""Settings that override what is guessed about a documentation site."""

from typing import NamedTuple

from remind_ls.workspace.dialects.markers import MARKERS
from remind_ls.workspace.settings import values

_GENERATORS = (*MARKERS, "none")


class SiteSetting(NamedTuple):
    folder: str
    generator: str
    pages: tuple[tuple[str, str], ...]
    """Each folder, with its route."""
    assets: tuple[tuple[str, str], ...] | None
    base: str


def read_sites(value: object) -> tuple[SiteSetting, ...]:
    is_list = isinstance(value, list) and all(isinstance(site, dict) for site in value)
    if not isinstance(value, list) or not is_list or {key for site in value for key in site} - {*SiteSetting._fields}:
        raise ValueError(f"a list of objects with the keys {', '.join(SiteSetting._fields)}")
    sites = []
    for site in value:
        if "generator" in site and site["generator"] not in _GENERATORS:
            raise ValueError(f"a list in which each generator is one of {', '.join(_GENERATORS)}")
        folder = values.inner_path(site.get("folder", ""))
        assets = _folders(site["assets"]) if "assets" in site else None
        base = values.text(site.get("base", ""))
        sites.append(SiteSetting(folder, site.get("generator", ""), _folders(site.get("pages", {})), assets, base))
    return tuple(sites)


def _folders(value: object) -> tuple[tuple[str, str], ...]:
    if not isinstance(value, dict):
        raise ValueError('a list in which pages and assets map folders to routes, as in {"docs": "/"}')
    return tuple((values.inner_path(folder), values.text(route)) for folder, route in value.items())
