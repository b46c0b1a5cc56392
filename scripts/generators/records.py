"""The TypedDicts that verbs return: their names, their fields and what the source says about them."""

import ast
import inspect
import sys
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from typing import NamedTuple, get_type_hints

from remind_ls.verbs.declaration import Verb
from remind_ls.verbs.shapes import Shape, shape_of

NOTICE = "Written by scripts/generate.py. Do not edit."


class Field(NamedTuple):
    name: str
    shape: Shape
    required: bool
    meaning: str


def result_of(verb: Verb) -> Shape:
    return shape_of(get_type_hints(verb.function)["return"])


@cache
def _definitions(module: str) -> dict[str, ast.ClassDef]:
    tree = ast.parse(inspect.getsource(sys.modules[module]))
    return {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}


def _body(record: type) -> list[ast.stmt]:
    definition = _definitions(record.__module__).get(record.__name__)
    return definition.body if definition else []


def bases_of(record: type) -> list[type]:
    """Python 3.11 does not keep a TypedDict's bases, so they are read from the source."""
    definition = _definitions(record.__module__).get(record.__name__)
    names = [ast.unparse(base) for base in definition.bases] if definition else []
    return [eval(name, vars(sys.modules[record.__module__])) for name in names if name != "TypedDict"]


def description_of(record: type) -> str:
    return " ".join((record.__doc__ or "").split())


def own_fields(record: type) -> list[Field]:
    """Those that it does not inherit. A string below a field is its meaning."""
    meanings = {}
    for statement, following in pairwise(_body(record)):
        match statement, following:
            case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                meanings[name] = " ".join(text.split())
    inherited = {name for base in bases_of(record) for name in base.__annotations__}
    return [
        Field(name, shape_of(hint), name in record.__required_keys__, meanings.get(name, ""))
        for name, hint in get_type_hints(record).items()
        if name not in inherited
    ]


def names_of_records(verbs: Iterable[Verb]) -> dict[type, str]:
    """Every record in these verbs' results. Two of one name are told apart by their modules."""
    found: set[type] = set()

    def visit(shape: Shape) -> None:
        for part in shape.parts:
            visit(part)
        if shape.record and shape.record not in found:
            found.add(shape.record)
            for base in bases_of(shape.record):
                visit(shape_of(base))
            for field in own_fields(shape.record):
                visit(field.shape)

    for verb in verbs:
        visit(result_of(verb))
    uses = Counter(record.__name__.lstrip("_") for record in found)
    names = {}
    for record in found:
        names[record] = record.__name__.lstrip("_")
        if uses[names[record]] > 1:
            module = record.__module__.removeprefix("remind_ls.")
            names[record] = module.title().replace(".", "").replace("_", "") + names[record]
    return dict(sorted(names.items(), key=lambda item: item[1]))
