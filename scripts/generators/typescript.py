"""The arguments and results of the language server's commands, for the VS Code extension."""

import json

from remind_ls.verbs.declaration import Verb
from remind_ls.verbs.parameters import parameters_of
from remind_ls.verbs.registry import camel_case
from remind_ls.verbs.shapes import Shape
from scripts.generators.records import NOTICE, bases_of, description_of, names_of_records, own_fields, result_of

_SCALARS = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "any": "unknown"}


def types(verbs: list[Verb]) -> str:
    names = names_of_records(verbs)
    lines = [f"// {NOTICE}"]
    for record in names:
        lines += ["", *_interface(record, names)]
    lines += ["", "/** Each command's arguments, by its name after `remind.`. */", "export interface Arguments {"]
    for verb in verbs:
        fields = [
            f"{name}{'' if parameter.required else '?'}: {_type(parameter.shape, names)}"
            for name, parameter in parameters_of(verb.function).items()
        ]
        lines.append(f"  {_key(verb)}: {{ {'; '.join(fields)} }};" if fields else f"  {_key(verb)}: object;")
    lines += ["}", "", "/** Each command's result. */", "export interface Results {"]
    lines += [f"  {_key(verb)}: {_type(result_of(verb), names)};" for verb in verbs]
    return "\n".join([*lines, "}", ""])


def _key(verb: Verb) -> str:
    name = camel_case(verb.name)
    return name if name.isidentifier() else json.dumps(name)


def _interface(record: type, names: dict[type, str]) -> list[str]:
    lines = [f"/** {description_of(record)} */"] if description_of(record) else []
    bases = ", ".join(names[base] for base in bases_of(record))
    lines.append(f"export interface {names[record]}{f' extends {bases}' if bases else ''} {{")
    for field in own_fields(record):
        if field.meaning:
            lines.append(f"  /** {field.meaning} */")
        lines.append(f"  {field.name}{'' if field.required else '?'}: {_type(field.shape, names)};")
    return [*lines, "}"]


def _type(shape: Shape, names: dict[type, str]) -> str:
    parts = [_type(part, names) for part in shape.parts]
    match shape.kind:
        case "choice":
            text = " | ".join(map(json.dumps, shape.choices))
        case "array":
            text = f"({parts[0]})[]" if " | " in parts[0] else f"{parts[0]}[]"
        case "tuple":
            text = f"[{', '.join(parts)}]"
        case "object":
            text = f"Record<string, {parts[0]}>"
        case "union":
            text = " | ".join(parts)
        case "record":
            text = names[shape.record]
        case _:
            text = _SCALARS[shape.kind]
    return f"{text} | null" if shape.nullable else text
