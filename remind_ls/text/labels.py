"""The labels of an episode, as every front end words them."""

from collections.abc import Mapping
from typing import Any

_STANDINGS = {"replaced": "replaced by", "earlier": "earlier; the latest is"}


def provenance(item: Mapping[str, Any]) -> list[str]:
    """Who said it, and on which branch."""
    named = (("by", item.get("author")), ("on", item.get("branch")))
    return [_one_line(f"{word} {name}") for word, name in named if name]


def warnings(item: Mapping[str, Any]) -> list[str]:
    """Why it may not hold any more."""
    standing = [f"{_STANDINGS[item['standing']]} {item['successor_id']}"] if "standing" in item else []
    return list(map(_one_line, [*standing, *item.get("caveats", ())]))


def _one_line(text: str) -> str:
    return " ".join(text.split())
