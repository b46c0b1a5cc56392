"""How the places in a note get their `#fragment`. These rules are GitHub's, and a site's dialect has its own."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from remind_ls.syntax.markdown.headings import visible_text
from remind_ls.syntax.markdown.marks import Place
from remind_ls.syntax.names import slug
from remind_ls.text.patterns import lazy_regex

_FOOTNOTE = lazy_regex(r"\[\^[\w-]++\]")
_CODE_OR_DASHES = lazy_regex(r"(`++)[^`]*+\1|(?<![<!-])-{2,3}(?!>)")


@dataclass(frozen=True)
class AnchorRules:
    is_site: ClassVar[bool] = False
    """On a site a heading's own id takes the place of its slug, and an anchor counts for more than a heading's text."""
    drops_footnotes: ClassVar[bool] = False
    """A footnote's mark in a heading is no part of its slug."""
    are_guessed: bool = False
    """Code of the site's own makes its slugs, so their exact spelling is not known."""
    smart_dashes: bool = False
    """Outside code, `--` and `---` become typographic dashes, which no slug keeps."""

    def slug(self, text: str) -> str:
        return slug(text)

    def has_slug(self, place: Place) -> bool:
        return place.kind == "heading"

    def anchors(self, places: Sequence[Place]) -> dict[str, Place]:
        """The anchors that are made for a note's places. Links are written with the first that a place has."""
        taken: dict[str, Place] = {}
        repeats: dict[str, int] = {}
        for place, own_id in self.with_own_ids(places):
            if own_id:
                taken.setdefault(own_id, place)
            elif self.has_slug(place):
                anchor = base = self.slug(self.text_of(place))
                while anchor in taken:
                    repeats[base] = repeats.get(base, 0) + 1
                    anchor = f"{base}-{repeats[base]}"
                taken[anchor] = place
        return taken

    def spellings(self, fragment: str) -> Iterable[str]:
        """The anchors that a fragment reaches."""
        if self.is_site:
            return [fragment]
        return [fragment, fragment.lower(), fragment.removeprefix("user-content-")]

    def is_built_in(self, fragment: str) -> bool:
        """Whether the page has this anchor although nothing in the note makes it."""
        return fragment == "readme"

    def with_own_ids(self, places: Sequence[Place]) -> Iterator[tuple[Place, str]]:
        """Each place, with the id that replaces its slug, if one does."""
        for index, place in enumerate(places, 1):
            following = places[index] if index < len(places) else place
            has_own_id = self.is_site and place.kind == "heading" and following.kind == "id" and following.level
            yield place, following.name if has_own_id else ""

    def text_of(self, place: Place) -> str:
        """What a slug is made from."""
        text = place.written or place.name
        if self.drops_footnotes:
            text = _FOOTNOTE.sub("", text)
        if self.smart_dashes:
            text = _CODE_OR_DASHES.sub(lambda found: found[0] if found[1] else "–", text)
        return visible_text(text) if place.written else text
