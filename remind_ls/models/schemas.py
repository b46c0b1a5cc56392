"""Parts of the JSON Schemas that a chat model's answers must fit. Each is bounded, so that an answer ends."""

from typing import Any

Schema = dict[str, Any]


def object_with(required: str, **properties: Schema) -> Schema:
    """An object with these keys and no others. `required` names some of them, parted by spaces."""
    return {"type": "object", "properties": properties, "required": required.split(), "additionalProperties": False}


def string(longest: int) -> Schema:
    return {"type": "string", "minLength": 1, "maxLength": longest}


def array_of(item: Schema, most: int, least: int = 0) -> Schema:
    schema = {"type": "array", "items": item, "maxItems": most}
    if least:
        schema["minItems"] = least
    return schema
