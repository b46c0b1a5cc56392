"""The places in a note that a link can point at, and which of them a `#fragment` means."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple
from urllib.parse import unquote

from remind_ls.syntax.names import fold, loose, slug

_LINE_NUMBER = re.compile(r"L(\d{1,9})(?:C\d+)?(?:-L?\d+(?:C\d+)?)?")


class Place(NamedTuple):
    kind: Literal["top", "line", "heading", "id", "block", "node"]
    line: int
    name: str = ""
    written: str = ""
    """A heading's source text, where it differs from the rendered `name`."""
    level: int = 0


class AnchorRules(NamedTuple):
    slug: Callable[[str], str] = slug
    """The anchor of a heading with this rendered text. By default, GitHub's."""
    is_strict: bool = False
    """Only a heading's exact slug reaches it. Otherwise its text does too, in any case and punctuation."""


@dataclass(frozen=True)
class Outline:
    top: Place
    """Where a link to the whole note leads: its first block after the front matter."""
    places: tuple[Place, ...] = ()
    rules: AnchorRules = field(default_factory=AnchorRules)

    def under(self, rules: AnchorRules) -> "Outline":
        """The same places, named by other rules."""
        return self if rules == self.rules else replace(self, rules=rules)

    @cached_property
    def headings(self) -> list[Place]:
        return [place for place in self.places if place.kind == "heading"]

    @cached_property
    def slugs(self) -> dict[str, Place]:
        """Each heading by its slug. Repeats are numbered in document order."""
        taken: dict[str, Place] = {}
        repeats: dict[str, int] = {}
        for heading in self.headings:
            candidate = base = self.rules.slug(heading.name)
            while candidate in taken:
                repeats[base] = repeats.get(base, 0) + 1
                candidate = f"{base}-{repeats[base]}"
            taken[candidate] = heading
        return taken

    def find(self, fragment: str) -> Place | None:
        if not fragment:
            return self.top
        for spelling in dict.fromkeys((unquote(fragment), fragment)):
            found = next(self._matches(spelling), None) or self._nested(spelling.split("#"))
            if found:
                return found
        if fragment.startswith("user-content-"):  # As GitHub's pages have it.
            return self.find(fragment.replace("user-content-", ""))
        number = _LINE_NUMBER.fullmatch(fragment)
        if number:
            return Place("line", max(int(number[1]) - 1, 0))
        return self.top if fragment.lower() == "top" else None

    def _matches(self, name: str) -> Iterator[Place]:
        """The places that `name` can mean, from the most exact reading to the loosest."""
        if name.startswith("^"):
            yield from self._index.get(("block", fold(name[1:])), ())
            yield from self._index.get(("text", name), ())
            return
        if not self.rules.is_strict:
            yield from self._index.get(("text", name), ())
        yield from self._index.get(("id", name), ())
        if name in self.slugs:
            yield self.slugs[name]
        if self.rules.is_strict:
            return
        yield from self._index.get(("folded", fold(name)), ())
        if name.lower() in self.slugs:
            yield self.slugs[name.lower()]
        if "#" not in name.strip("#"):
            yield from self._index.get(("loose", loose(name)), ())

    def _nested(self, names: list[str], start: int = -1, end: float = float("inf")) -> Place | None:
        """`A#B`: the first B somewhere under an A."""
        if len(names) > 6:
            return None
        for place in dict.fromkeys(self._matches(names[0].strip())):
            if start < place.line < end:
                if len(names) == 1:
                    return place
                if place.level and (found := self._nested(names[1:], place.line, self.section_end(place))):
                    return found
        return None

    def parents(self, place: Place) -> list[Place]:
        """The headings above a heading, the nearest first."""
        found = [place]
        for heading in reversed(self.headings):
            if heading.line < place.line and heading.level < found[-1].level:
                found.append(heading)
        return found[1:]

    def slug_of(self, heading: Place) -> str:
        return self._slug_by_heading[heading]

    @cached_property
    def _slug_by_heading(self) -> dict[Place, str]:
        return {heading: name for name, heading in self.slugs.items()}

    def section_end(self, heading: Place) -> float:
        later = (other.line for other in self.headings if other.line > heading.line and other.level <= heading.level)
        return next(later, float("inf"))

    @cached_property
    def _index(self) -> dict[tuple[str, str], list[Place]]:
        index: dict[tuple[str, str], list[Place]] = {}
        for place in self.places:
            keys: set[tuple[str, str]]
            if place.kind == "heading":
                spellings = {place.name, place.written or place.name}
                readings = (("text", str), ("folded", fold), ("loose", loose))
                keys = {(reading, read(spelling)) for spelling in spellings for reading, read in readings}
            else:
                keys = {(place.kind, fold(place.name) if place.kind == "block" else place.name)}
            for key in keys:
                index.setdefault(key, []).append(place)
        return index
