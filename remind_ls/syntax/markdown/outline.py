"""The places in a note that a link can point at, and which of them a `#fragment` means."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from urllib.parse import unquote

from remind_ls.syntax.markdown.anchor_rules import AnchorRules
from remind_ls.syntax.markdown.marks import Place
from remind_ls.syntax.names import fold, loose

_LINE_NUMBER = re.compile(r"L(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?")


def lines_named(fragment: str) -> range | None:
    """The lines, counted from 0, that a fragment such as `L5` or `L5-L9` names."""
    found = _LINE_NUMBER.fullmatch(fragment)
    if found is None:
        return None
    first = max(int(found[1]), 1)
    return range(first - 1, max(int(found[2] or 0), first))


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
        """The anchors that the rules make, each with its place."""
        return self.rules.anchors(self.places)

    def find(self, fragment: str) -> Place | None:
        """The place that a fragment means, even if it is not spelled as a browser would need it."""
        if not fragment:
            return self.top
        for spelling in dict.fromkeys((unquote(fragment), fragment)):
            found = next(self._matches(spelling), None) or self._nested(spelling.split("#"))
            if found:
                return found
        if fragment.startswith("user-content-"):  # As GitHub's pages have it.
            return self.find(fragment.replace("user-content-", ""))
        return self._by_position(fragment)

    def find_exactly(self, fragment: str) -> Place | None:
        """The place that a fragment reaches in a browser."""
        for written in (unquote(fragment), fragment):
            for name in self.rules.spellings(written):
                found = next(self._anchored(name), None)
                if found:
                    return found
        return self._by_position(fragment)

    def _by_position(self, fragment: str) -> Place | None:
        lines = lines_named(fragment)
        if lines:
            return Place("line", lines.start)
        return self.top if fragment.lower() in ("", "top") else None

    def _anchored(self, name: str) -> Iterator[Place]:
        yield from self._index.get(("id", name), ())
        if name in self.slugs:
            yield self.slugs[name]

    def _matches(self, name: str) -> Iterator[Place]:
        """The places that `name` can mean, from the most exact reading to the loosest."""
        if name.startswith("^"):
            yield from self._index.get(("block", fold(name[1:])), ())
            yield from self._index.get(("text", name), ())
            return
        if self.rules.is_site:
            for spelling in self.rules.spellings(name):
                yield from self._anchored(spelling)
        yield from self._index.get(("text", name), ())
        yield from self._anchored(name)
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

    def slug_of(self, place: Place) -> str:
        """Empty for a place that gets no anchor."""
        return place.name if place.kind == "id" else self._slug_by_place.get(place, "")

    @cached_property
    def _slug_by_place(self) -> dict[Place, str]:
        return {place: name for name, place in reversed(self.slugs.items())}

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
