"""Read the YAML of a base. Only the view that is asked for is read, so a fault in another costs nothing."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import yaml
from rapidfuzz.distance import OSA

from remind_ls.bases.blocks import BaseText
from remind_ls.bases.errors import BaseError, BasePlace, PlacedText
from remind_ls.errors import NotFoundError
from remind_ls.syntax.names import fold, loose
from remind_ls.text.display import some_of
from remind_ls.text.lines import well_formed

LAYOUTS = ("table", "cards", "list", "map")
_SECTIONS = ("filters", "formulas", "properties", "summaries", "views")
_OTHER_SECTIONS = ("display", "newItemFolder", "newItemTemplate")
"""The first has the names of columns in early bases. The others are for Obsidian's button that adds a note."""
_VIEW_KEYS = ("filters", "order", "sort", "groupBy", "limit", "summaries")
_DEEPEST_FILTER = 32
# An alias counts each time that it is used.
_MOST_ENTRIES = 20_000
_MOST_CHARACTERS = 2_000_000


class Junction(NamedTuple):
    kind: Literal["and", "or", "not"]
    members: list["Junction | PlacedText"]


class Column(NamedTuple):
    kind: str
    """`note`, `file` or `formula`."""
    name: str
    written: PlacedText

    @property
    def key(self) -> tuple[str, str]:
        return self.kind, fold(self.name) if self.kind == "note" else self.name


class Ordering(NamedTuple):
    column: Column
    descending: bool


@dataclass(frozen=True)
class ViewDefinition:
    """One view, with what it shares with the others."""

    name: str
    view_names: list[str]
    layout: PlacedText
    filters: Junction
    formulas: dict[str, PlacedText]
    columns: list[Column]
    titles: dict[tuple[str, str], str]
    sort: list[Ordering]
    group: Ordering | None
    limit: int | None
    summaries: list[tuple[Column, PlacedText]]
    """Each column with the name of its summary."""
    summary_formulas: dict[str, PlacedText]


def read_definition(base: BaseText, view: str | None) -> ViewDefinition:
    return _Reader(base).definition(view)


class _Reader:
    def __init__(self, base: BaseText) -> None:
        self._base = base
        self._text = base.text.replace("\r\n", "\n").replace("\r", "\n")
        self._entries_read = self._characters_read = 0

    def definition(self, wanted: str | None) -> ViewDefinition:
        root = self._compose()
        top = self._map(root, "a base")
        for key, _ in root.value if isinstance(root, yaml.MappingNode) else ():
            if key.value not in _SECTIONS + _OTHER_SECTIONS:
                raise self._error(key, f"the section {key.value} is not supported; a base has {', '.join(_SECTIONS)}")
        views = self._list(top.get("views"), "views")
        names = [self._source(self._map(view, "a view").get("name"), "name").text for view in views]
        index = self._choose(names, wanted)
        view = self._map(views[index] if views else None, "a view")
        layout = self._source(view.get("type"), "type")
        if views and layout.text in ("", *LAYOUTS):
            self._refuse_misspellings(views[index])
        columns = [self._column(node) for node in self._list(view.get("order"), "order")]
        summarised = view.get("summaries")
        return ViewDefinition(
            name=names[index] if names else "",
            view_names=names,
            layout=layout,
            filters=Junction("and", [self._filter(part.get("filters"), 0) for part in (top, view)]),
            formulas=self._sources(top.get("formulas"), "formulas"),
            columns=columns or [Column("file", "name", layout._replace(text="file.name"))],
            titles=self._titles(top),
            sort=[self._ordering(node, "sort") for node in self._list(view.get("sort"), "sort")],
            group=None if _is_null(view.get("groupBy")) else self._ordering(view["groupBy"], "groupBy"),
            limit=self._limit(view.get("limit")),
            summaries=[
                (self._column(key), self._source(node, "a summary"))
                for key, node in self._pairs(summarised, "summaries")
            ],
            summary_formulas=self._sources(top.get("summaries"), "summaries"),
        )

    def _compose(self) -> yaml.Node | None:
        """Nodes keep their places, no tag runs, and an alias is not copied."""
        try:
            root: yaml.Node | None = yaml.compose(self._text, yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            # An open quote or a missing colon is noticed only on a later line.
            is_late = isinstance(error, yaml.scanner.ScannerError) and "scanning a" in (error.context or "")
            mark = (error.context_mark if is_late else None) or error.problem_mark
            index = mark.index if mark else 0
            raise BaseError(self._place(index), f"not valid YAML: {self._cause(error, index)}") from None
        except yaml.reader.ReaderError as error:
            raise BaseError(self._place(error.position), f"not valid YAML: {error.reason}") from None
        except (RecursionError, ValueError, OverflowError) as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else "an escape is out of range"
            raise BaseError(self._place(0), f"not valid YAML: {cause}") from None
        return root

    def _cause(self, error: yaml.MarkedYAMLError, index: int) -> str:
        if "tag" in (error.context or ""):
            return "a leading ! is a tag; put the whole expression in quotes"
        if self._text.startswith("\t", index):
            return "a tab cannot indent; use spaces"
        if ":\xa0" in self._text:
            line = self._place(self._text.index(":\xa0")).line
            return f"{error.problem}; line {line} has a no-break space after its colon"
        return str(error.problem)

    def _choose(self, names: list[str], wanted: str | None) -> int:
        if not wanted:
            return 0
        for spelling in (str, fold, loose):  # A link cannot hold every character of a name.
            if spelling(wanted) in (spelled := [spelling(name) for name in names]):
                return spelled.index(spelling(wanted))
        others = f"its views are {some_of(names)}" if any(names) else "it names no views"
        raise NotFoundError(f"{self._base.file} has no view {wanted}; {others}", code="no-view")

    def _refuse_misspellings(self, view: yaml.Node) -> None:
        """A view may hold any setting of its layout, but a misspelled `filters` would silently give other rows."""
        for key, _ in self._pairs(view, "a view"):
            for known in _VIEW_KEYS:
                spelling = loose(key.value).removesuffix("by")
                if key.value != known and OSA.distance(spelling, loose(known).removesuffix("by")) <= 1:
                    raise self._error(key, f"{key.value} is not supported in a view; write {known}")

    def _filter(self, node: yaml.Node | None, depth: int) -> Junction | PlacedText:
        if node is None or (_is_null(node) and not self._is_tagged(node)):
            return Junction("and", [])
        if isinstance(node, yaml.ScalarNode):
            return self._source(node, "a filter")
        if depth > _DEEPEST_FILTER:
            raise self._error(node, f"filters are nested more than {_DEEPEST_FILTER} deep")
        if isinstance(node, yaml.SequenceNode):
            raise self._error(node, "a list of filters must stand under and, or or not")
        parts = []
        for key, inner in self._pairs(node, "a filter"):
            if key.value not in ("and", "or", "not"):
                cause = f"{key.value[:40]} is not and, or or not; a filter that holds a colon needs quotes around it"
                raise self._error(key, cause)
            members = self._list(inner, key.value) if isinstance(inner, yaml.SequenceNode) else [inner]
            filters = [self._filter(member, depth + 1) for member in members]
            parts.append(Junction(key.value, [part for part in filters if part != Junction("and", [])]))
        if len(parts) > 1:
            raise self._error(node, "a filter has only one of and, or and not; nest them in a list")
        return parts[0] if parts and parts[0].members else Junction("and", [])

    def _titles(self, top: dict[str, yaml.Node]) -> dict[tuple[str, str], str]:
        named = self._pairs(top.get("display"), "display")
        for key, settings in self._pairs(top.get("properties"), "properties"):
            if title := self._map(settings, "a property").get("displayName"):
                named.append((key, title))
        return {self._column(key).key: self._source(title, "displayName").text for key, title in named}

    def _ordering(self, node: yaml.Node, what: str) -> Ordering:
        if isinstance(node, yaml.ScalarNode):
            return Ordering(self._column(node), descending=False)
        entry = self._map(node, what)
        column = entry.get("property") or entry.get("column")  # Early bases say `column`.
        if column is None:
            raise self._error(node, f"{what} needs a property")
        direction = self._source(entry.get("direction"), "direction")
        if direction.text.upper() not in ("", "ASC", "DESC"):
            raise BaseError(direction.place, f"the direction is ASC or DESC, not {direction.text[:40]}")
        return Ordering(self._column(column), direction.text.upper() == "DESC")

    def _column(self, node: yaml.Node) -> Column:
        written = self._source(node, "a property's name")
        kind, dot, name = written.text.partition(".")
        is_prefixed = dot and kind in ("note", "file", "formula")
        return Column(kind, name, written) if is_prefixed else Column("note", written.text, written)

    def _limit(self, node: yaml.Node | None) -> int | None:
        limit = self._source(node, "limit")
        if limit.text and not (limit.text.isdecimal() and len(limit.text) < 19):
            raise BaseError(limit.place, f"the limit is a whole number, not {limit.text[:40]}")
        return int(limit.text or 0) or None

    def _sources(self, node: yaml.Node | None, what: str) -> dict[str, PlacedText]:
        return {name: self._source(inner, f"{name} in {what}") for name, inner in self._map(node, what).items()}

    def _source(self, node: yaml.Node | None, what: str) -> PlacedText:
        if node is None:
            return PlacedText("", lambda _: self._place(0))
        if self._is_tagged(node):
            raise self._error(node, "to YAML a leading ! is a tag; put the whole expression in quotes")
        if not isinstance(node, yaml.ScalarNode):
            raise self._error(node, f"{what} must be text; put it in quotes")
        self._characters_read += len(node.value)
        if self._characters_read > _MOST_CHARACTERS:
            raise self._error(node, f"with its aliases, the base has over {_MOST_CHARACTERS:,} characters")
        text = "" if _is_null(node) else well_formed(node.value)
        return PlacedText(text, lambda offset: self._place(self._index_in(node, offset)))

    def _index_in(self, node: yaml.ScalarNode, offset: int) -> int:
        """Quotes, escapes and indentation only add characters, so the value's are met in order."""
        index: int = node.start_mark.index + bool(node.style)
        for position, character in enumerate(node.value[: offset + 1]):
            found = -1 if character.isspace() else self._text.find(character, index, node.end_mark.index)
            if found >= 0:
                index = found + (position < offset)
        return index

    def _map(self, node: yaml.Node | None, what: str) -> dict[str, yaml.Node]:
        return {well_formed(key.value): inner for key, inner in self._pairs(node, what)}

    def _pairs(self, node: yaml.Node | None, what: str) -> list[tuple[yaml.Node, yaml.Node]]:
        if node is None or _is_null(node):
            return []
        if not isinstance(node, yaml.MappingNode):
            raise self._error(node, f"{what} must be lines of `name: value`")
        self._count(node)
        seen = set()
        for key, _ in node.value:
            name = self._source(key, "a name").text
            if name in seen or name == "<<":
                raise self._error(key, "YAML's << is not supported" if name == "<<" else f"{name} is given twice")
            seen.add(name)
        return list(node.value)

    def _list(self, node: yaml.Node | None, what: str) -> list[yaml.Node]:
        if node is None or _is_null(node):
            return []
        if not isinstance(node, yaml.SequenceNode):
            raise self._error(node, f"{what} must be a list")
        self._count(node)
        return list(node.value)

    def _count(self, node: yaml.Node) -> None:
        self._entries_read += len(node.value)
        if self._entries_read > _MOST_ENTRIES:
            raise self._error(node, f"the base has over {_MOST_ENTRIES:,} entries")

    def _is_tagged(self, node: yaml.Node) -> bool:
        return node.end_mark.index > node.start_mark.index and self._text.startswith("!", node.start_mark.index)

    def _error(self, node: yaml.Node, cause: str) -> BaseError:
        return BaseError(self._place(node.start_mark.index), well_formed(cause))

    def _place(self, index: int) -> BasePlace:
        line = self._base.first_line + 1 + self._text.count("\n", 0, index)
        return BasePlace(self._base.file, line, self._base.indent + index - self._text.rfind("\n", 0, index))


def _is_null(node: yaml.Node | None) -> bool:
    return node is None or (isinstance(node, yaml.ScalarNode) and not node.style and node.value in ("", "~", "null"))
