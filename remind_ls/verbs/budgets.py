"""Keep a whole reply within a number of tokens, counted on what the caller will get."""

import json
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import islice
from typing import TypeVar

from remind_ls.verbs.results import Result
from remind_ls.verbs.session import Session

_Item = TypeVar("_Item")


def choose_budget(given: int | None, setting: int | None) -> int | None:
    return given if given and given > 0 else setting


def cost(session: Session, reply: Result) -> int:
    session.workspace.tokens.load()
    text = session.wording(reply) if session.wording else json.dumps(reply, ensure_ascii=False)
    return session.workspace.tokens.count(text)


def fit(
    session: Session,
    items: Iterable[_Item],
    budget: int | None,
    reply: Callable[[list[_Item]], Result],
    *,
    least: int = 0,
) -> list[_Item]:
    """The first items, as many as `reply` can hold within the budget, and never fewer than `least`."""
    if budget is None:
        return list(items)
    waiting = iter(items)
    taken = list(islice(waiting, least))
    fitting = len(taken)
    while more := list(islice(waiting, max(len(taken), 8))):
        taken += more
        if cost(session, reply(taken)) > budget:
            sizes = range(fitting + 1, len(taken))
            return taken[: fitting + bisect_right(sizes, budget, key=lambda size: cost(session, reply(taken[:size])))]
        fitting = len(taken)
    return taken
