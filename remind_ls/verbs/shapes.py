"""The one reader of type hints. Argument checks, flags, schemas and generated types are made from a `Shape`."""

from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, is_typeddict

Kind = Literal["string", "integer", "number", "boolean", "choice", "array", "tuple", "object", "record", "union", "any"]
_SCALARS: dict[object, Kind] = {str: "string", int: "integer", float: "number", bool: "boolean"}


class Shape(NamedTuple):
    """A type that JSON can carry."""

    kind: Kind
    parts: tuple["Shape", ...] = ()
    """An array's item, an object's value, a tuple's items or a union's alternatives."""
    choices: tuple[Any, ...] = ()
    """The values of a `Literal`."""
    record: Any = None
    """The class of a `TypedDict`."""
    nullable: bool = False


def shape_of(hint: Any) -> Shape:
    origin = get_origin(hint)
    arguments = get_args(hint)
    if origin in (Union, UnionType):
        options = tuple(shape_of(argument) for argument in arguments if argument is not NoneType)
        shape = options[0] if len(options) == 1 else Shape("union", options)
        return shape._replace(nullable=NoneType in arguments)
    if origin is Literal:
        return Shape("choice", choices=arguments)
    if origin is list or (origin is tuple and arguments[-1] is ...):
        return Shape("array", (shape_of(arguments[0]),))
    if origin is tuple:
        return Shape("tuple", tuple(shape_of(argument) for argument in arguments))
    if origin is dict:
        return Shape("object", (shape_of(arguments[1]),))
    if is_typeddict(hint):
        return Shape("record", record=hint)
    if hint in _SCALARS:
        return Shape(_SCALARS[hint])
    if hint in (Any, object):
        return Shape("any")
    raise TypeError(f"a verb cannot take or return {hint}, since JSON has no such type")


def json_schema(shape: Shape) -> dict[str, Any]:
    match shape.kind:
        case "choice":
            return {"type": "string", "enum": list(shape.choices)}
        case "array":
            return {"type": "array", "items": json_schema(shape.parts[0])}
        case "union":
            return {"anyOf": [json_schema(part) for part in shape.parts]}
        case "string" | "integer" | "number" | "boolean" | "object":
            return {"type": shape.kind}
    raise TypeError(f"an argument cannot be of the kind {shape.kind!r}")
