"""The addresses that a site's host redirects, as Netlify, Cloudflare Pages and Vercel are told."""

import posixpath
from collections.abc import Iterable, Iterator

from remind_ls.workspace.dialects.site_files import SiteFiles, maps_at, text_at


def redirected_by_host(files: SiteFiles, served: Iterable[str]) -> Iterator[str]:
    """`served` has the folders whose files get onto the site. A pattern is given as it is, so it fits nothing."""

    def from_home(folder: str, name: str) -> str:
        return posixpath.relpath(f"/{folder}{name}", f"/{files.home}")

    for folder in {files.home, ""}:
        for name, key in (("netlify.toml", "from"), ("vercel.json", "source")):
            yield from (text_at(rule, key) for rule in maps_at(files.settings(from_home(folder, name)), "redirects"))
    for folder in served:
        lines = files.text(from_home(folder, "_redirects")).splitlines()
        yield from (line.split()[0] for line in lines if line.startswith("/"))
