"""The ways in which a link's path can name a file: from its note or from a fixed place, by the file or by its route."""

import posixpath
from typing import Literal, NamedTuple

from remind_ls.syntax.file_formats import is_note


class Way(NamedTuple):
    """It turns what a link says into an address, and back. An address never starts with a slash."""

    kind: Literal["file", "route", "page id", "note id", "label", "file name"]
    """What the address is. All but `file` are looked up among the names that the dialect gives to files."""
    written: str | None = None
    """What such a link starts with. None if it is relative."""
    real: str = ""
    """What stands for that in the address. For a relative way, the resolver fills in the folder of the link's note."""
    endings: tuple[str, ...] = ("",)
    """What may be added to an address to give a file's path."""
    reaches: Literal["anything", "notes", "attachments"] = "anything"

    def read(self, name: str) -> str | None:
        """None if the link is not written this way. An address that starts with `../` lies outside."""
        if self.written is None:
            rest = None if name.startswith("/") else name
        elif f"{name}/" == self.written:
            rest = ""
        elif name.startswith(self.written) and (self.written or not is_explicit(name)):
            rest = name[len(self.written) :].lstrip("/")
        else:
            rest = None
        if rest is None:
            return None
        address = posixpath.normpath(self.real + rest)
        if address == ".":
            return ""
        names_a_folder = posixpath.basename(rest) in ("", ".", "..")
        return address + "/" if names_a_folder and self.kind == "route" else address

    def write(self, address: str) -> str | None:
        """None if this way does not lead there."""
        if self.written is not None:
            return self.written + address[len(self.real) :] if address.startswith(self.real) else None
        here = self.real.split("/")[:-1]
        there = address.split("/")
        while here and len(there) > 1 and here[0] == there[0]:
            here, there = here[1:], there[1:]
        return "/".join([".."] * len(here) + there) or "./"

    def admits(self, path: str) -> bool:
        return self.reaches == "anything" or is_note(path) == (self.reaches == "notes")


def is_explicit(name: str) -> bool:
    return name.startswith(("/", "./", "../")) or name in (".", "..")


def spellings_of(route: str) -> tuple[str, ...]:
    """The addresses at which a static host serves a route."""
    if route.endswith("/") or not route:
        return route, route.removesuffix("/"), route + "index.html", route + "index"
    if route.endswith(".html"):
        return route, route.removesuffix(".html")
    return route, route + "/"
