"""How the language's functions are declared and called. A function's type hints say which values it takes."""

import inspect
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from types import UnionType
from typing import Any, NamedTuple, TypeVar, Union, get_args, get_origin

from remind_ls.bases.budget import Budget
from remind_ls.bases.errors import MisfitError
from remind_ls.bases.values import LinkValue, Value, described
from remind_ls.bases.vault import Vault

F = TypeVar("F", bound=Callable[..., Value])


@dataclass(frozen=True)
class Context:
    """A function that needs it has this as its first parameter."""

    vault: Vault
    budget: Budget
    now: datetime
    path: str
    """Of the file whose row is being made. Links are read from there."""


class Signature(NamedTuple):
    function: Callable[..., Value]
    takes_context: bool
    types: tuple[tuple[type, ...], ...]
    """For each parameter. The last stands for all further arguments."""
    fewest: int
    most: float


FUNCTIONS: dict[str, list[Signature]] = defaultdict(list)
METHODS: dict[str, list[Signature]] = defaultdict(list)
"""A method's first parameter is the value before the dot. The first signature that takes it is used."""


def function(name: str) -> Callable[[F], F]:
    return lambda declared: _declare(FUNCTIONS[name], declared)


def method(name: str) -> Callable[[F], F]:
    return lambda declared: _declare(METHODS[name], declared)


def _declare(signatures: list[Signature], declared: F) -> F:
    every = list(inspect.signature(declared).parameters.values())
    parameters = [parameter for parameter in every if parameter.annotation is not Context]
    single = [parameter for parameter in parameters if parameter.kind is not parameter.VAR_POSITIONAL]
    signatures.append(
        Signature(
            declared,
            takes_context=len(every) > len(parameters),
            types=tuple(_types(parameter.annotation) for parameter in parameters),
            fewest=sum(parameter.default is parameter.empty for parameter in single),
            most=len(single) if single == parameters else math.inf,
        )
    )
    return declared


def _types(hint: Any) -> tuple[type, ...]:
    if hint == Value:
        return (object,)
    options = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    return tuple(get_origin(option) or option for option in options)


def call_function(context: Context, name: str, arguments: Sequence[Value]) -> Value:
    return _call(context, name, FUNCTIONS[name][0], arguments)


def call_method(context: Context, name: str, arguments: Sequence[Value]) -> Value:
    owner = arguments[0]
    # A link that lacks the method is taken as the text of its target.
    for candidate in (owner, owner.target) if isinstance(owner, LinkValue) else (owner,):
        for signature in METHODS[name]:
            if isinstance(candidate, signature.types[0]):
                return _call(context, name, signature, arguments)
    if owner is None:
        return None
    raise MisfitError(f"{described(owner)} has no function {name}()", is_unknown=True)


def _call(context: Context, name: str, signature: Signature, arguments: Sequence[Value]) -> Value:
    fitted = list(arguments)
    for index, argument in enumerate(arguments):
        types = signature.types[min(index, len(signature.types) - 1)]
        if isinstance(argument, types):
            continue
        if argument is None:
            return None
        if not (isinstance(argument, LinkValue) and str in types):
            raise MisfitError(f"{name}() cannot take {described(argument)}")
        fitted[index] = argument.target
    return signature.function(context, *fitted) if signature.takes_context else signature.function(*fitted)
