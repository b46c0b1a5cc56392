"""The indexes by which verbs and commands are imported on demand, and the typed methods of `Memory`."""

import textwrap

from remind_ls.verbs.declaration import Verb
from remind_ls.verbs.parameters import parameters_of
from remind_ls.verbs.shapes import Shape
from scripts.generators.records import NOTICE, names_of_records, result_of

_SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "any": "Any"}
_HEAD = '''\
# {notice}
# mypy: disable-error-code="empty-body"
# ruff: noqa: E501, I001
"""The verbs as typed methods."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from remind_ls.api.base import MemoryBase, calls_verb

if TYPE_CHECKING:
{imports}


class Memory(MemoryBase):
    """The memory of one workspace. Each call first catches up on changed files.

    Without a `root`, the workspace is the nearest marked folder from the current one upward. Results
    are the JSON objects that the command line and the language server give.
    """
'''


def index(description: str, modules: dict[str, str]) -> str:
    rows = "".join(f'    "{name}": "{module}",\n' for name, module in sorted(modules.items()))
    return f'# {NOTICE}\n"""{description}"""\n\nMODULES = {{\n{rows}}}\n'


def methods(verbs: list[Verb]) -> str:
    names = names_of_records(verbs)
    imports: set[str] = set()

    def annotation(shape: Shape) -> str:
        parts = [annotation(part) for part in shape.parts]
        match shape.kind:
            case "choice":
                text = f"Literal[{', '.join(map(repr, shape.choices))}]"
            case "array":
                text = f"list[{parts[0]}]"
            case "tuple":
                text = f"tuple[{', '.join(parts)}]"
            case "object":
                text = f"dict[str, {parts[0]}]"
            case "union":
                text = " | ".join(parts)
            case "record":
                text = names[shape.record]
                alias = "" if text == shape.record.__name__ else f" as {text}"
                imports.add(f"    from {shape.record.__module__} import {shape.record.__name__}{alias}")
            case _:
                text = _SCALARS[shape.kind]
        return f"{text} | None" if shape.nullable else text

    def method(verb: Verb) -> str:
        parameters = ["self"]
        for name, parameter in parameters_of(verb.function).items():
            if not parameter.positional and "*" not in parameters:
                parameters.append("*")
            default = "" if parameter.required else f" = {parameter.default!r}"
            parameters.append(f"{name}: {annotation(parameter.shape)}{default}")
        signature = f"def {verb.name}({', '.join(parameters)}) -> {annotation(result_of(verb))}:"
        text = verb.description.replace("\\", "\\\\")
        docstring = f'"""{text}\n"""' if "\n" in text else f'"""{text} """'
        return textwrap.indent(f"\n@calls_verb\n{signature}\n{textwrap.indent(docstring, '    ')}\n", "    ")

    body = "".join(method(verb) for verb in verbs)
    return _HEAD.format(notice=NOTICE, imports="\n".join(sorted(imports))) + body
