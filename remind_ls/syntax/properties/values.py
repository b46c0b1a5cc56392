"""Front matter as typed values: text, number, date, list, link and checkbox."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from types import MappingProxyType
from typing import Any, Literal, TypeAlias, TypeVar

from remind_ls.syntax.markdown.front_matter import Entry, read_entries, typed
from remind_ls.syntax.names import fold
from remind_ls.text.lines import well_formed
from remind_ls.text.patterns import lazy_regex

T = TypeVar("T")
PropertyType = Literal["text", "number", "date", "list", "link", "checkbox"]
DeclaredTypes = Mapping[str, PropertyType]
"""By folded name, the types that a vault gives its properties."""

LIST_PROPERTIES: DeclaredTypes = MappingProxyType(dict.fromkeys(("tags", "aliases", "cssclasses"), "list"))

_DATE = lazy_regex(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)? ?(?:Z|[+-]\d\d(?::?\d\d)?)?)?", re.ASCII)
_NUMBER = lazy_regex(r"[-+]?(?:\d{1,100}(?:\.\d*+)?|\.\d++)(?:[eE][-+]?\d++)?", re.ASCII)
_WIKI_LINK = lazy_regex(r"\[\[([^\[\]|\n]++)(?:\|([^\[\]\n]*+))?\]\]")
_CHECKBOXES = {"true": True, "false": False}


@dataclass(frozen=True)
class PropertyLink:
    target: str
    """As written, with its `#fragment`."""
    label: str = ""

    def __str__(self) -> str:
        return f"[[{self.target}|{self.label}]]" if self.label else f"[[{self.target}]]"


Value: TypeAlias = "bool | int | float | str | date | datetime | PropertyLink | list[Value] | dict[str, Value] | None"


def read_properties(front_matter: str, declared: DeclaredTypes = LIST_PROPERTIES) -> dict[str, Value]:
    """The properties of front matter, which is given with its fences. A value that does not fit its declared type
    keeps its own."""
    return {
        name: _declared_value(name, spelled, declared.get(fold(name)))
        for name, spelled in spelled_properties(front_matter).items()
    }


def spelled_properties(front_matter: str) -> dict[str, Any]:
    """Each property as `Entry.spelled` gives it. Of two with one name the last counts."""
    if is_json(front_matter):
        body = front_matter.partition("\n")[2].rpartition("\n")[0]
        whole = Entry("", f" {body.strip()}", 0, is_toml=False).spelled()
        return {well_formed(name): value for name, value in whole.items()} if isinstance(whole, dict) else {}
    return {entry.key: entry.spelled() for entry in read_entries(front_matter)}


def is_json(front_matter: str) -> bool:
    return front_matter.startswith("-") and front_matter.partition("\n")[2].lstrip().startswith("{")


def value_of(spelled: Any) -> Value:
    """The type that a value has by its spelling."""
    match spelled:
        case [[str(target)]]:  # To YAML, a wiki link without quotes is a list in a list.
            return value_of(f"[[{target}]]")
        case list():
            return [value_of(item) for item in spelled]
        case dict():
            return {well_formed(name): value_of(item) for name, item in spelled.items()}
    value = typed(spelled)
    if value is None or isinstance(value, int | date) or (isinstance(value, float) and math.isfinite(value)):
        return value
    text = well_formed(str(spelled))
    link = _WIKI_LINK.fullmatch(text)
    return PropertyLink(link[1].strip(), (link[2] or "").strip()) if link else read_date(text) or text


def read_date(text: str) -> date | None:
    """A day, or a `datetime` if the text has a time too."""
    if not _DATE.fullmatch(text):
        return None
    try:
        if len(text) == len("2026-03-01"):
            return date.fromisoformat(text)
        return datetime.fromisoformat(f"{text[:10]}T{text[11:].replace(' ', '')}")
    except ValueError:
        return None


def read_number(text: str) -> int | float | None:
    if not _NUMBER.fullmatch(text):
        return None
    number = int(text) if text.lstrip("+-").isdigit() else float(text)
    return number if math.isfinite(number) else None


def type_of(value: Value) -> PropertyType:
    """What is none of the other types counts as text: an empty value, and a map."""
    match value:
        case bool():
            return "checkbox"
        case int() | float():
            return "number"
        case date():
            return "date"
        case PropertyLink():
            return "link"
        case list():
            return "list"
    return "text"


def property_named(properties: Mapping[str, T], name: str) -> T | None:
    """In any case, as Obsidian has it. None if the note lacks it."""
    if name in properties:
        return properties[name]
    wanted = fold(name)
    return next((value for other, value in properties.items() if fold(other) == wanted), None)


def as_json(value: Value) -> Any:
    """A date is in ISO 8601, and a link in its brackets."""
    match value:
        case list():
            return [as_json(item) for item in value]
        case dict():
            return {name: as_json(item) for name, item in value.items()}
        case date():
            return value.isoformat()
        case PropertyLink():
            return str(value)
    return value


def _declared_value(name: str, spelled: Any, wanted: PropertyType | None) -> Value:
    value = value_of(spelled)
    if value is None or isinstance(value, list | dict):
        return value
    if wanted == "list":
        if fold(name) in LIST_PROPERTIES and isinstance(value, str):
            separator = "," if fold(name) == "aliases" else r"[,\s]"
            return [part.strip() for part in re.split(separator, value) if part.strip()]
        return [value]
    if wanted == "text" and isinstance(spelled, str) and not isinstance(value, PropertyLink):
        return well_formed(str(spelled))  # `01234` and `1.10` keep their zeros.
    if wanted == "number" and isinstance(value, str):
        number = read_number(value.strip())
        return value if number is None else number
    if wanted == "checkbox" and isinstance(value, str):
        return _CHECKBOXES.get(value.lower(), value)
    return value
