"""Which paths `agents.exclude` covers, in the settings of a workspace and in those of its neighbours."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from remind_ls.syntax.conflict_copies import originals
from remind_ls.syntax.names import fold
from remind_ls.workspace.settings.config import Config
from remind_ls.workspace.settings.patterns import Patterns


class ExclusionRule(NamedTuple):
    """One list of patterns, and where it is matched from. A folder is written with a final slash."""

    patterns: Patterns
    way_down: str = ""
    """For a workspace above ours, the way from there to our root."""
    folder: str = ""
    """For a workspace inside ours, its folder."""

    def local(self, path: str) -> str:
        """The path as the rule's workspace names it. Empty if it lies outside that."""
        return self.way_down + path[len(self.folder) :] if path.startswith(self.folder) else ""


class Exclusions:
    def __init__(self, rules: tuple[ExclusionRule, ...]) -> None:
        self.rules = rules
        self._verdicts: dict[str, bool] = {}

    def covers(self, path: str) -> bool:
        """Whether a pattern matches the path, or that of which it is a copy."""
        if path not in self._verdicts:
            self._verdicts[path] = self.names(path) or self.original_of(path) is not None
        return self._verdicts[path]

    def names(self, path: str) -> bool:
        return any(_matches(rule.patterns, rule.local(path)) for rule in self.rules)

    def original_of(self, path: str) -> str | None:
        """The excluded path of which this one looks like a copy."""
        for rule in self.rules:
            for original in originals(rule.local(path)):
                ours = rule.folder + original.removeprefix(rule.way_down)
                if _matches(rule.patterns, original) and not self.releases(path, ours):
                    return ours
        return None

    def releases(self, path: str, origin: str) -> bool:
        """Whether a `!` pattern asks for this path, and not for the excluded one that it was copied or moved from."""
        return any(
            _matches(rule.patterns, rule.local(path)) and not _matches(rule.patterns, rule.local(origin))
            for rule in self._negations
        )

    @cached_property
    def _negations(self) -> list[ExclusionRule]:
        return [
            rule._replace(patterns=Patterns([line[1:] for line in rule.patterns.lines if line.startswith("!")]))
            for rule in self.rules
        ]


def rules_of(own: Config, neighbours: Iterable[Config]) -> Iterator[ExclusionRule]:
    yield from map(ExclusionRule, own.settings.agents.exclude)
    for config in neighbours:
        # Settings that cannot be read may exclude anything.
        lists = (everything(),) if config.privacy_errors else config.settings.agents.exclude
        for patterns in lists:
            yield from neighbour_rules(patterns, own, config)


def neighbour_rules(patterns: Patterns, own: Config, neighbour: Config) -> Iterator[ExclusionRule]:
    """A neighbour's patterns as they apply to our paths. Those above a main checkout hold in its worktrees too."""
    for root in (own.root, own.main_checkout):
        if root and neighbour.root in root.parents:
            yield ExclusionRule(patterns, way_down=root.relative_to(neighbour.root).as_posix() + "/")
    if own.root in neighbour.root.parents:
        yield ExclusionRule(patterns, folder=neighbour.root.relative_to(own.root).as_posix() + "/")


def pattern_for(path: str) -> str:
    """The pattern that matches this path alone."""
    escaped = "".join("\\" + character if character in "\\*?[]" else character for character in path)
    return "/" + (escaped[:-1] + "\\ " if escaped.endswith(" ") else escaped)


def _matches(patterns: Patterns, path: str) -> bool:
    return bool(path and patterns.verdict(fold(path)))


@cache
def everything() -> Patterns:
    return Patterns(["*"])
