"""Functions on any value, and on objects."""

from remind_ls.bases.signatures import function, method
from remind_ls.bases.times import Elapsed
from remind_ls.bases.values import FileValue, LinkValue, Picture, Value, is_empty, is_truthy, text_of, type_name

method("isTruthy")(is_truthy)
method("isEmpty")(is_empty)
method("toString")(text_of)


@method("isType")
def _is_type(value: Value, name: str) -> bool:
    return name.lower() == type_name(value) or (name.lower() == "duration" and isinstance(value, Elapsed))


@method("keys")
def _keys(members: dict[str, Value]) -> Value:
    return list(members)


@method("values")
def _values(members: dict[str, Value]) -> Value:
    return list(members.values())


@function("html")
def _html(text: str) -> Picture:
    return Picture("html", text)


@function("icon")
def _icon(name: str) -> Picture:
    return Picture("icon", name)


@function("image")
def _image(source: str | FileValue | LinkValue) -> Picture:
    return Picture(
        "image", f"![]({source.path or source.target if isinstance(source, LinkValue) else text_of(source)})"
    )
