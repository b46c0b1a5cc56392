"""Parse the expressions that a view uses, and refuse what no note could make work, before any file is read."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

import remind_ls.bases.functions  # noqa: F401 (it fills FUNCTIONS and METHODS)
from remind_ls.bases.budget import Budget
from remind_ls.bases.definition import Column
from remind_ls.bases.errors import BaseError, MisfitError, PlacedText, TooMuchError
from remind_ls.bases.expressions import DEEPEST, SyntaxTree, parse
from remind_ls.bases.fields import FILE_FIELDS
from remind_ls.bases.patterns import read_pattern
from remind_ls.bases.signatures import FUNCTIONS, METHODS

LOOPS = {"filter": (2, 2), "map": (2, 2), "reduce": (3, 3)}
"""The methods that take an expression, each with its fewest and most operands."""
_IF = (2, 3)


class Expression(NamedTuple):
    source: PlacedText
    tree: SyntaxTree


class Program:
    def __init__(self, formulas: dict[str, PlacedText], budget: Budget, *, has_this: bool) -> None:
        self.formulas: dict[str, Expression] = {}
        """Those that are used."""
        self._sources = formulas
        self._budget = budget
        self._has_this = has_this
        self._heights: dict[str, int] = {}
        self._open: list[str] = []

    def expression(self, source: PlacedText) -> Expression:
        tree = parse(source)
        self._check(tree, source, 1)
        return Expression(source, tree)

    def column(self, column: Column) -> Expression:
        tree = SyntaxTree("field", 0, column.name, (SyntaxTree("name", 0, column.kind),))
        self._check(tree, column.written, 1)
        return Expression(column.written, tree)

    def _check(self, tree: SyntaxTree, source: PlacedText, depth: int) -> int:
        """Returns the tree's height, with that of the formulas in it."""
        try:
            self._budget.step()
            if is_formula(tree):
                height = 1 + self._formula(tree.name, depth + 1)
                if tree.parts[0].parts:
                    self._check_one(tree.parts[0].parts[0])
            else:
                self._check_one(tree)
                is_too_deep = depth > DEEPEST
                height = 1 + max(
                    (self._check(part, source, depth + 1) for part in tree.parts if not is_too_deep), default=0
                )
            if depth + height - 1 > DEEPEST:
                raise MisfitError(f"with its formulas, the expression is nested more than {DEEPEST} deep")
        except (MisfitError, TooMuchError) as error:
            raise BaseError(source.place_at(tree.offset), str(error)) from None
        return height

    def _formula(self, name: str, depth: int) -> int:
        if name in self._open:
            raise MisfitError("a formula uses itself: " + " → ".join([*self._open[self._open.index(name) :], name]))
        if name not in self._sources:
            raise MisfitError(f"there is no formula {name}{_hint(name, self._sources)}")
        if name not in self._heights and depth <= DEEPEST:
            source = self._sources[name]
            tree = parse(source) if source.text.strip() else SyntaxTree("constant", 0)
            self._open.append(name)
            self._heights[name] = self._check(tree, source, depth)
            self._open.pop()
            self.formulas[name] = Expression(source, tree)
        return self._heights.get(name, 1)

    def _check_one(self, tree: SyntaxTree) -> None:
        if tree.kind in ("function", "method"):
            _check_call(tree)
        elif tree.kind == "regexp":
            read_pattern(tree.name)
        elif tree.is_name("formula"):
            raise MisfitError("a formula must be named, as in formula.total")
        elif tree.is_name("this") and not self._has_this:
            raise MisfitError("the base uses `this`, and no note was given for it")
        elif tree.kind == "field" and _is_own(tree.parts[0], "file") and tree.name not in FILE_FIELDS:
            raise MisfitError(f"file.{tree.name} is not supported{_hint(tree.name, FILE_FIELDS)}")


def is_formula(tree: SyntaxTree) -> bool:
    """`formula.name` or `this.formula.name`."""
    return tree.kind == "field" and _is_own(tree.parts[0], "formula")


def _is_own(tree: SyntaxTree, name: str) -> bool:
    return tree.is_name(name) or (tree.kind == "field" and tree.name == name and tree.parts[0].is_name("this"))


def _check_call(tree: SyntaxTree) -> None:
    is_method = tree.kind == "method"
    declared, special = (METHODS, LOOPS) if is_method else (FUNCTIONS, {"if": _IF})
    if tree.name in special:
        fewest, most = map(float, special[tree.name])
    elif tree.name in declared:
        fewest, most = declared[tree.name][0].fewest, declared[tree.name][0].most
    else:
        hint = _hint(tree.name, [*declared, *special])
        if not is_method and (tree.name in METHODS or tree.name in LOOPS):
            hint = f"; write it after its value, as in x.{tree.name}(…)"
        raise MisfitError(f"the function {tree.name}() is not supported{'; write !x' if tree.name == 'not' else hint}")
    if not fewest <= len(tree.parts) <= most:
        fewest, most = fewest - is_method, most - is_method
        wanted = f"{fewest:g}" + ("" if most == fewest else " or more" if most > 9 else f" to {most:g}")
        noun = "argument" if wanted == "1" else "arguments"
        raise MisfitError(f"{tree.name}() takes {wanted} {noun}, not {len(tree.parts) - is_method}")


def _hint(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name[:100], [other[:100] for other in known], 1, 0.75)
    return f"; did you mean {close[0]}?" if close else ""
