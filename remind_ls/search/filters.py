"""Turn a query's filters into what the store can check."""

import math
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from typing import get_args

from remind_ls.store.search.places import Narrowing
from remind_ls.syntax.markdown.blocks import NodeType
from remind_ls.syntax.names import fold
from remind_ls.syntax.query.filters import Filter
from remind_ls.verbs.session import Session


def narrowing_of(session: Session, filters: Sequence[Filter], within: Collection[int] | None) -> Narrowing:
    """Any one of several paths or types will do, since a node has only one. All else must hold."""

    def given(name: str, negated: bool) -> list[str]:
        return [value for one in filters if (one.name, one.negated) == (name, negated) for value in one.values]

    files = None if within is None else set(within)
    if session.screen.hidden_file_ids() or any(one.name in ("path", "tag") for one in filters):
        paths = session.store.files.paths()
        files = set(paths if files is None else files) - set(session.screen.hidden_file_ids())
        if wanted := given("path", False):
            files = {file for file in files if _is_at(paths[file], wanted)}
        if unwanted := given("path", True):
            files = {file for file in files if not _is_at(paths[file], unwanted)}
        for one in filters:
            if one.name == "tag" and not one.negated:
                files &= tagged(session, one.values)
        files -= tagged(session, given("tag", True))
    types = frozenset(given("type", False) or get_args(NodeType)) - set(given("type", True))

    limits, (low, high) = session.workspace.settings.temperature, Narrowing().heat
    cold, hot = (math.log(max(limit, 1e-300)) - 1e-9 for limit in (limits.cold_threshold, limits.hot_threshold))
    states, other_states = given("is", False), given("is", True)
    low = hot if "hot" in states else cold if "cold" in other_states else low
    high = cold if "cold" in states else hot if "hot" in other_states else high
    if "pinned" in states and "pinned" in other_states:
        types = frozenset()
    return Narrowing(
        None if files is None else frozenset(files),
        None if len(types) == len(get_args(NodeType)) else types,
        "pinned" in states if "pinned" in states + other_states else None,
        (low, high),
    )


def tagged(session: Session, tags: Sequence[str]) -> set[int]:
    uses = session.store.places.tagged(fold(tag).strip("#/") for tag in tags)
    shown = {name for name in {name for _, name in uses} if session.screen.text(name) == name}
    return {file for file, name in uses if name in shown}


def _is_at(path: str, patterns: Sequence[str]) -> bool:
    """A pattern is a part of the path, or with `*` or `?` the whole of it. A leading slash ties it to the root."""
    path = "/" + fold(path)
    for pattern in (fold(one).replace("\\", "/") for one in patterns):
        is_rooted = pattern.startswith(("/", "./"))
        pattern = pattern.removeprefix(".") if is_rooted else pattern
        if "*" in pattern or "?" in pattern:
            if fnmatchcase(path, "*/" * (not is_rooted) + pattern.replace("[", "[[]").replace("**/", "*")):
                return True
        elif path.startswith(pattern) if is_rooted else pattern in path:
            return True
    return False
