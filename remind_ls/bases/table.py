"""Run one view of a base: filter, sort, limit, group and summarise."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from remind_ls.bases.budget import Budget
from remind_ls.bases.definition import LAYOUTS, Column, Junction, Ordering, ViewDefinition
from remind_ls.bases.errors import BaseError, MisfitError, PlacedText, TooMuchError
from remind_ls.bases.evaluator import Evaluator, Tally
from remind_ls.bases.program import Expression, Program
from remind_ls.bases.results import BaseGroup, BaseResult, BaseSummary
from remind_ls.bases.signatures import Context
from remind_ls.bases.summaries import SUMMARIES
from remind_ls.bases.values import FileValue, Value, identity, is_empty, is_truthy, plain, sort_key
from remind_ls.bases.vault import Vault
from remind_ls.text.display import count

_MOST_PROBLEMS = 20


class _Filter(NamedTuple):
    kind: str
    members: list["_Filter | Expression"]


@dataclass
class _FileInView:
    path: str
    evaluator: Evaluator
    cells: dict[tuple[str, str], Value]


class _Problem(NamedTuple):
    cause: str
    """For the first file."""
    paths: dict[str, None]
    """In order, each once."""


class ViewRun:
    def __init__(self, definition: ViewDefinition, vault: Vault, budget: Budget, now: datetime) -> None:
        self._definition = definition
        self._budget = budget
        self._context = Context(vault, budget, now, "")
        self._program = program = Program(definition.formulas, budget, has_this=bool(vault.this))
        self._filter = self._compiled(definition.filters)
        orderings = [*definition.sort, *filter(None, [definition.group])]
        used = [*definition.columns, *(by.column for by in orderings), *(column for column, _ in definition.summaries)]
        self._columns = {column.key: program.column(column) for column in used}
        self._summary_formulas = {name.text: self._summary_formula(name) for _, name in definition.summaries}
        self._problems: dict[tuple[PlacedText, int], _Problem] = {}
        self._tally = Tally()

    def run(self) -> BaseResult:
        try:
            return self._result()
        except TooMuchError as error:
            raise BaseError(self._definition.layout.place, str(error), code="base-limit") from None

    def _result(self) -> BaseResult:
        definition = self._definition
        found = self._matching_rows()
        found.sort(key=lambda row: (sort_key(FileValue(row.path).name), row.path))
        for ordering in reversed(definition.sort):
            found = self._sorted(found, ordering)
        rows = found[: definition.limit]
        groups = self._grouped(rows, definition.group) if definition.group else []
        rows = [row for group in groups for row in group] or rows
        result: BaseResult = {
            "columns": [column.written.text for column in definition.columns],
            "rows": [
                {"file": row.path, "values": [plain(self._cell(row, column)) for column in definition.columns]}
                for row in rows
            ],
            "titles": [self._title(column) for column in definition.columns],
            "view": definition.name,
            "views": definition.view_names,
            "total": len(found),
            "summaries": self._summaries(rows),
            "problems": [],
        }
        if definition.group:
            result["group_by"] = self._title(definition.group.column)
            result["groups"] = [self._described(group, definition.group.column) for group in groups]
        result["problems"] = self._reported_problems()
        return result

    def _compiled(self, part: Junction | PlacedText) -> _Filter | Expression:
        if isinstance(part, PlacedText):
            return self._program.expression(part) if part.text.strip() else _Filter("and", [])
        return _Filter(part.kind, [self._compiled(member) for member in part.members])

    def _summary_formula(self, name: PlacedText) -> Expression | None:
        """None for one that is built in."""
        formulas = self._definition.summary_formulas
        if name.text in formulas:
            return self._program.expression(formulas[name.text])
        if name.text.title() not in SUMMARIES:
            raise BaseError(
                name.place, f"there is no summary {name.text}; there are {', '.join([*formulas, *SUMMARIES])}"
            )
        return None

    def _matching_rows(self) -> list[_FileInView]:
        rows = []
        for path in self._context.vault.candidates:
            self._budget.next_file()
            row = self._candidate(path)
            try:
                is_match = self._passes(row, self._filter)
            except MisfitError:
                continue
            if is_match:
                self._budget.keep(row.evaluator.take_new())
                rows.append(row)
        return rows

    def _candidate(self, path: str) -> _FileInView:
        """A summary is worked out for no file, so its path is empty."""
        return _FileInView(path, Evaluator(self._program, replace(self._context, path=path), self._tally), {})

    def _passes(self, row: _FileInView, part: _Filter | Expression) -> bool:
        """A filter that fails for a file leaves it out, unless the other filters settle the matter."""
        if isinstance(part, Expression):
            return is_truthy(self._value(row, part))
        misfit = None
        for member in part.members:
            try:
                if self._passes(row, member) != (part.kind == "and"):
                    return part.kind == "or"
            except MisfitError as error:
                misfit = error
        if misfit:
            raise misfit
        return part.kind != "or"

    def _value(self, row: _FileInView, expression: Expression, names: dict[str, Value] | None = None) -> Value:
        try:
            return row.evaluator.value(expression, names)
        except MisfitError as error:
            assert error.at
            self._problems.setdefault(error.at, _Problem(str(error), {})).paths[row.path] = None
            raise

    def _cell(self, row: _FileInView, column: Column) -> Value:
        if column.key not in row.cells:
            self._budget.next_file()
            try:
                row.cells[column.key] = self._value(row, self._columns[column.key])
            except MisfitError:
                row.cells[column.key] = None
            self._budget.keep(row.evaluator.take_new())
        self._budget.keep([row.cells[column.key]])  # Each use makes a copy, to sort by or to show.
        return row.cells[column.key]

    def _sorted(self, rows: list[_FileInView], by: Ordering) -> list[_FileInView]:
        """Empty values come last in either direction."""
        cells = [(self._cell(row, by.column), row) for row in rows]
        filled = [(sort_key(value), row) for value, row in cells if not is_empty(value)]
        filled.sort(key=lambda pair: pair[0], reverse=by.descending)
        return [row for _, row in filled] + [row for value, row in cells if is_empty(value)]

    def _grouped(self, rows: list[_FileInView], by: Ordering) -> list[list[_FileInView]]:
        groups: dict[Hashable, list[_FileInView]] = {}
        for row in rows:
            value = self._cell(row, by.column)
            groups.setdefault(None if is_empty(value) else identity(value), []).append(row)
        by_first = {group[0].path: group for group in groups.values()}
        return [by_first[first.path] for first in self._sorted([group[0] for group in groups.values()], by)]

    def _described(self, group: list[_FileInView], column: Column) -> BaseGroup:
        value = self._cell(group[0], column)
        shown = None if is_empty(value) else plain(value, objects_as_text=True)
        return {"value": shown, "count": len(group), "summaries": self._summaries(group)}

    def _summaries(self, rows: list[_FileInView]) -> list[BaseSummary]:
        return [
            {
                "column": column.written.text,
                "name": name.text,
                "value": plain(self._summary(name, [self._cell(row, column) for row in rows]), objects_as_text=True),
            }
            for column, name in self._definition.summaries
        ]

    def _summary(self, name: PlacedText, values: list[Value]) -> Value:
        formula = self._summary_formulas[name.text]
        self._budget.next_file()
        try:
            if formula is None:
                return SUMMARIES[name.text.title()](values)
            value = self._value(self._candidate(""), formula, {"values": values})
        except MisfitError:
            return None
        except (OverflowError, ValueError, OSError):
            raise BaseError(name.place, "a number or a date is out of range") from None
        self._budget.keep([value])
        return value

    def _title(self, column: Column) -> str:
        return self._definition.titles.get(column.key) or (
            column.written.text if column.kind == "file" else column.name
        )

    def _reported_problems(self) -> list[str]:
        for (source, offset), problem in self._problems.items():
            if self._tally.never_fitted((source, offset)):  # So the fault is the base's, and not a note's.
                raise BaseError(source.place_at(offset), problem.cause + _files(problem))
        problems = [
            f"{source.place_at(offset)}: {problem.cause}{_files(problem)}"
            for (source, offset), problem in list(self._problems.items())[:_MOST_PROBLEMS]
        ]
        if len(self._problems) > _MOST_PROBLEMS:
            problems.append(f"and {count(len(self._problems) - _MOST_PROBLEMS, 'more problem')}")
        layout = self._definition.layout
        if layout.text not in ("", *LAYOUTS):
            problems.append(
                f"{layout.place}: the layout {layout.text} is not supported, so its rows are shown as a table"
            )
        return problems


def _files(problem: _Problem) -> str:
    first, *others = problem.paths
    if not first:
        return ""
    return f" (in {first} and {count(len(others), 'other file')})" if others else f" (in {first})"
