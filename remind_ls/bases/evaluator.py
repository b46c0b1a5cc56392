"""The value of an expression for one file."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from remind_ls.bases import operators
from remind_ls.bases.errors import BaseError, MisfitError, PlacedText, TooMuchError
from remind_ls.bases.expressions import SyntaxTree
from remind_ls.bases.fields import field_of, item_of
from remind_ls.bases.patterns import read_pattern
from remind_ls.bases.program import LOOPS, Expression, Program, is_formula
from remind_ls.bases.signatures import Context, call_function, call_method
from remind_ls.bases.values import FileValue, This, Value, described, is_truthy, text_of

Locals = Mapping[str, Value]
"""Such as `value` and `index` inside `map`."""


class Tally:
    """For each function or field in a base: how many values it was asked of, and how many had none of that name."""

    def __init__(self) -> None:
        self.tries = Counter[tuple[PlacedText, int]]()
        self.misses = Counter[tuple[PlacedText, int]]()

    def never_fitted(self, at: tuple[PlacedText, int]) -> bool:
        return 0 < self.tries[at] == self.misses[at]


class Evaluator:
    def __init__(self, program: Program, context: Context, tally: Tally) -> None:
        self.context = context
        self._formulas: dict[str, Value] = {}
        self._new: list[Value] = []
        self._program = program
        self._tally = tally
        self._of_this: Evaluator | None = None

    def value(self, expression: Expression, names: Locals | None = None) -> Value:
        return self._value(expression.tree, expression.source, names or {})

    def take_new(self) -> list[Value]:
        """The values of the formulas that were worked out since the last call. They stay as long as this does."""
        new, self._new = self._new, []
        return new + self._of_this.take_new() if self._of_this else new

    def _value(self, tree: SyntaxTree, source: PlacedText, names: Locals) -> Value:
        try:
            self.context.budget.step()
            if tree.kind == "constant":
                return tree.constant
            if tree.kind == "name":
                return names[tree.name] if tree.name in names else self._named(tree.name)
            return self.context.budget.made(self._compound(tree, source, names))
        except TooMuchError as error:
            raise BaseError(source.place_at(tree.offset), str(error), code="base-limit") from None
        except MisfitError as error:
            if error.at is None:
                error.at = source, tree.offset
                self._tally.misses[error.at] += error.is_unknown
            raise
        except (OverflowError, ValueError, OSError):  # Such as the year 10000, or an index that is infinite.
            misfit = MisfitError("a number or a date is out of range")
            misfit.at = source, tree.offset
            raise misfit from None

    def _named(self, name: str) -> Value:
        vault, path = self.context.vault, self.context.path
        if name == "file":
            return FileValue(path) if path else None
        if name == "this":
            return This(vault.this)
        return vault.properties(path) if name == "note" else vault.property(path, name)

    def _compound(self, tree: SyntaxTree, source: PlacedText, names: Locals) -> Value:
        kind, name, parts, context = tree.kind, tree.name, tree.parts, self.context
        if is_formula(tree):
            return (self if parts[0].kind == "name" else self._this())._formula(name)
        if kind == "field" and parts[0].is_name("note"):
            return context.vault.property(context.path, name)
        if kind == "function" and name == "if":
            branch = 1 if is_truthy(self._value(parts[0], source, names)) else 2
            return self._value(parts[branch], source, names) if branch < len(parts) else None
        if kind == "operator" and name in ("&&", "||"):
            first = is_truthy(self._value(parts[0], source, names))
            return first if first == (name == "||") else is_truthy(self._value(parts[1], source, names))
        if kind == "method" and name in LOOPS:
            return self._loop(tree, source, names)
        operands = [self._value(part, source, names) for part in parts]
        if kind in ("field", "method") and operands[0] is not None:
            self._tally.tries[source, tree.offset] += 1
        match kind:
            case "field":
                return field_of(context.vault, operands[0], name)
            case "method":
                return call_method(context, name, operands)
            case "function":
                return call_function(context, name, operands)
            case "operator":
                return operators.unary(name, *operands) if len(parts) == 1 else operators.binary(name, *operands)
            case "index":
                return item_of(context.vault, *operands)
            case "regexp":
                return read_pattern(name)
            case "object":
                return dict(zip(map(text_of, operands[::2]), operands[1::2], strict=True))
        return operands

    def _formula(self, name: str) -> Value:
        if name not in self._formulas:
            self._formulas[name] = self.value(self._program.formulas[name])
            self._new.append(self._formulas[name])
        return self._formulas[name]

    def _this(self) -> "Evaluator":
        if self.context.path == self.context.vault.this:
            return self
        if self._of_this is None:
            self._of_this = Evaluator(self._program, replace(self.context, path=self.context.vault.this), self._tally)
        return self._of_this

    def _loop(self, tree: SyntaxTree, source: PlacedText, names: Locals) -> Value:
        items, body = self._value(tree.parts[0], source, names), tree.parts[1]
        if items is None:
            return None
        self._tally.tries[source, tree.offset] += 1
        if not isinstance(items, list):
            raise MisfitError(
                f"{described(items)} has no function {tree.name}(); list(x) makes a list", is_unknown=True
            )
        inner = dict(names)
        if tree.name == "reduce":
            inner["acc"] = self._value(tree.parts[2], source, names)
        results = []
        for index, item in enumerate(items):
            inner |= {"value": item, "index": float(index)}
            result = self._value(body, source, inner)
            if tree.name == "reduce":
                inner["acc"] = result
            elif tree.name == "map":
                results.append(result)
            elif is_truthy(result):
                results.append(item)
        return inner["acc"] if tree.name == "reduce" else results
