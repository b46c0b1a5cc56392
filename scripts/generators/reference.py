"""The manual's page that has every verb, with its arguments and its result."""

import json

from remind_ls.verbs.declaration import GROUP_TITLES, Verb
from remind_ls.verbs.parameters import Parameter, parameters_of
from remind_ls.verbs.registry import camel_case
from remind_ls.verbs.shapes import Shape
from scripts.generators.records import NOTICE, bases_of, description_of, names_of_records, own_fields, result_of

_INTRODUCTION = f"""\
<!-- {NOTICE} -->
# Reference

This page lists every verb by the name of its Python method, and then the [types of the results](#results).
[Commands](commands.md) explains how the shell and the language server spell them. Required arguments are in bold, and
defaults are in brackets. A `node` is a block, and an `anchor` any item: see
[the names for programs](commands.md#names-for-programs).
"""
_SCALARS = {"string": "string", "integer": "integer", "number": "number", "boolean": "boolean", "any": "any value"}


def page(verbs: list[Verb]) -> str:
    names = names_of_records(verbs)
    lines = [_INTRODUCTION]
    for group, title in GROUP_TITLES.items():
        lines += [f"## {title}", ""]
        for verb in verbs:
            if verb.group == group:
                lines += _entry(verb, names)
    lines += ["## Results", "", "A field with a question mark may be missing.", ""]
    for record in names:
        lines += _record(record, names)
    return "\n".join(lines)


def _entry(verb: Verb, names: dict[type, str]) -> list[str]:
    parameters = parameters_of(verb.function).values()
    explained = tuple(f"{parameter.name}: " for parameter in parameters)
    description = "\n".join(line for line in verb.description.split("\n") if not line.startswith(explained))
    lines = [f"### `{verb.name}`", "", description.strip(), ""]
    lines += [_argument(parameter, names) for parameter in parameters]
    if parameters:
        lines.append("")
    tool = f", and the MCP tool is `{verb.name}`" if verb.for_agents else ""
    result = _type(result_of(verb), names)
    return [*lines, f"Returns {result}. The LSP command is `remind.{camel_case(verb.name)}`{tool}.", ""]


def _argument(parameter: Parameter, names: dict[type, str]) -> str:
    name = f"**`{parameter.name}`**" if parameter.required else f"`{parameter.name}`"
    text = f"- {name}: {_type(parameter.shape._replace(nullable=False), names)}"
    if parameter.default is not None and parameter.default is not False:
        text += f" (`{json.dumps(parameter.default)}`)"
    return f"{text}; {parameter.meaning}" if parameter.meaning else text


def _record(record: type, names: dict[type, str]) -> list[str]:
    lines = [f"### Type {names[record]}", ""]
    sentences = [description_of(record)] if description_of(record) else []
    if bases_of(record):
        sentences.append(f"It has the fields of {' and '.join(_link(names[base]) for base in bases_of(record))}.")
    if sentences:
        lines += [" ".join(sentences), ""]
    for field in own_fields(record):
        text = f"- `{field.name}{'' if field.required else '?'}`: {_type(field.shape, names)}"
        lines.append(f"{text}. {field.meaning}" if field.meaning else text)
    return [*lines, ""] if lines[-1] else lines


def _link(name: str) -> str:
    return f"[{name}](#type-{name.lower()})"


def _type(shape: Shape, names: dict[type, str]) -> str:
    parts = [_type(part, names) for part in shape.parts]
    match shape.kind:
        case "choice":
            text = "one of " + ", ".join(f"`{choice}`" for choice in shape.choices)
        case "array":
            text = f"list of {parts[0]}"
        case "tuple":
            text = f"list of {' and '.join(parts)}"
        case "object":
            text = "object" if shape.parts[0].kind == "any" else f"object of {parts[0]}"
        case "union":
            text = " or ".join(parts)
        case "record":
            text = _link(names[shape.record])
        case _:
            text = _SCALARS[shape.kind]
    return f"{text} or null" if shape.nullable else text
